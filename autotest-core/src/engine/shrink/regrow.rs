//! Builds other trees from the nodes of a small recursive value, as no single edit may lead to a simpler one that fails.

use super::Shrinker;
use crate::tape::order::compare_at;
use crate::tape::{Choice, Kind, digest, edit, end_of, subtree};

const MOST_NODES: usize = 13;
const MOST_TREES: usize = 400;
/// A tree may leave out this many nodes: a branch and a leaf.
const SPARE_NODES: usize = 2;

/// One variant of a recursive value, with the simplest choice standing in for each of its branches.
struct Node {
    choices: Vec<Choice>,
    branches: Vec<usize>,
    digest: u64,
}

impl Node {
    fn at(tape: &[Choice], at: usize) -> Self {
        let (mut choices, mut branches) = (subtree(tape, at).to_vec(), Vec::new());
        while let Some(branch) =
            (branches.last().unwrap_or(&0) + 1..choices.len()).find(|&inner| choices[inner].is_alike(&tape[at]))
        {
            choices = edit::replace(&choices, branch, &[Choice::new(Kind::Variant, 0, 0, 0)]);
            branches.push(branch);
        }
        Self { digest: digest(&choices), choices, branches }
    }
}

pub(super) fn trees(shrinker: &mut Shrinker<'_>) {
    let mut covered = 0;
    shrinker.each_position(|shrinker, root| {
        if root < covered || shrinker.best[root].kind != Kind::Variant {
            return;
        }
        let (tape, mut nodes) = (shrinker.best.clone(), Vec::new());
        for at in (root..end_of(&tape, root)).filter(|&at| tape[at].is_alike(&tape[root])).take(MOST_NODES + 1) {
            nodes.push(Node::at(&tape, at));
        }
        if !(3..=MOST_NODES).contains(&nodes.len()) {
            return;
        }
        covered = end_of(&tape, root);
        nodes.sort_by(|a, b| compare_at(&a.choices, 0, &b.choices, 0));
        let mut trees = 0..MOST_TREES;
        arrange(&nodes, &mut Vec::new(), 1, &mut |order| {
            let tree = assemble(&nodes, &mut order.iter());
            trees.next().is_none()
                || (compare_at(&tree, 0, &tape, root).is_lt() && shrinker.adopt(&edit::replace(&tape, root, &tree)))
        });
    });
}

/// Offers each preorder of nodes that begins with `order` and fills its `open` branches, until `is_done`.
fn arrange(nodes: &[Node], order: &mut Vec<usize>, open: usize, is_done: &mut dyn FnMut(&[usize]) -> bool) -> bool {
    if open == 0 || order.len() + open > nodes.len() {
        return open == 0 && order.len() + SPARE_NODES >= nodes.len() && is_done(order);
    }
    let mut last_tried = None;
    for (index, node) in nodes.iter().enumerate() {
        let key = Some(node.digest);
        if !order.contains(&index) && key != last_tried {
            last_tried = key;
            order.push(index);
            if arrange(nodes, order, open - 1 + node.branches.len(), is_done) {
                return true;
            }
            order.pop();
        }
    }
    false
}

fn assemble(nodes: &[Node], order: &mut std::slice::Iter<'_, usize>) -> Vec<Choice> {
    let Some(node) = order.next().map(|&index| &nodes[index]) else { return Vec::new() };
    let mut tree = node.choices.clone();
    for branch in &node.branches {
        tree = edit::replace(&tree, branch + tree.len() - node.choices.len(), &assemble(nodes, order));
    }
    tree
}
