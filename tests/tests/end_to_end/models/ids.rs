use super::DISAGREES;
use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy)]
struct Node(usize);

/// Neither can be cloned.
#[derive(Debug)]
struct Pin(usize);
#[derive(Debug)]
struct Mark(usize);

#[derive(Debug, Default)]
struct Forest {
    parents: Vec<Option<usize>>,
}

#[autotest(cases = 100, steps = 12)]
#[mirrors(Vec<usize>, name = "knows its depths")]
impl Forest {
    #[mirrors(|depths| depths[node])]
    fn depth(&self, node: Node) -> usize {
        std::iter::successors(Some(node.0), |&at| self.parents[at])
            .take(if planted("shallow") { 2 } else { 99 })
            .count()
    }

    #[mirrors(|depths| nodes.iter().map(|&node| depths[node]).sum())]
    fn total(&self, nodes: &[Node]) -> usize {
        nodes.iter().skip(planted("skips one").into()).map(|&node| self.depth(node)).sum()
    }

    #[mirrors(|depths| { depths.push(1); depths.len() - 1 })]
    fn root(&mut self) -> Node {
        self.parents.push(None);
        Node(self.parents.len() - 1)
    }

    #[mirrors(|depths| { depths.push(parent.map_or(1, |parent| depths[parent] + 1)); depths.len() - 1 })]
    fn add(&mut self, parent: Option<Node>) -> Node {
        self.parents.push(parent.map(|parent| parent.0));
        Node(self.parents.len() - 1)
    }

    #[mirrors(|_| Mark(node))]
    fn pin(&self, node: Node) -> Pin {
        Pin(if planted("pins the first") { 0 } else { node.0 })
    }

    #[mirrors(|depths| depths[pin.0])]
    fn pinned_depth(&self, pin: &Pin) -> usize {
        self.depth(Node(pin.0))
    }
}

#[test]
fn each_side_gets_its_own_id() {
    law!(forest_knows_its_depths).plant("shallow").fails(DISAGREES).says("Result 2 Model gave 3");
    law!(forest_knows_its_depths).plant("skips one").fails(DISAGREES).says("total([Node(0)])");
    law!(forest_knows_its_depths).plant("pins the first").fails(DISAGREES).says("pinned_depth(Pin(0))");
    law!(forest_knows_its_depths).passes().lacks("warning");
}

#[derive(Debug, Default)]
struct Cloakroom {
    coats: BTreeMap<u64, u8>,
    issued: u64,
}

#[derive(Debug, Default)]
struct Pegs(Vec<Option<u8>>);

#[derive(Debug)]
struct Receipt;

impl Pegs {
    fn hand_in(&mut self, coat: u8) -> u64 {
        self.0.push(Some(coat));
        self.0.len() as u64 - 1
    }

    fn collect(&mut self, ticket: u64) -> Option<u8> {
        self.0[ticket as usize].take()
    }

    fn receipt(&self) -> &str {
        "thank you"
    }
}

#[autotest(cases = 100, steps = 12)]
#[mirrors(Pegs, name = "hands in")]
impl Cloakroom {
    #[mirrors(id)]
    fn hand_in(&mut self, coat: u8) -> u64 {
        self.issued = if planted("reuses tickets") { self.coats.len() as u64 } else { self.issued } + 1;
        self.coats.insert(self.issued + 100, coat);
        self.issued + 100
    }

    fn receipt(&self) -> Receipt {
        Receipt
    }
}

#[autotest]
#[mirrors(Pegs, name = "collects")]
impl Cloakroom {
    fn collect(&mut self, ticket: u64) -> Option<u8> {
        self.coats.remove(&ticket)
    }
}

#[test]
fn a_number_that_is_an_id_comes_only_from_a_call_in_whichever_block() {
    for law in [law!(cloakroom_hands_in), law!(cloakroom_collects)] {
        let report = law.plant("reuses tickets").fails(DISAGREES);
        report.calls(&["hand_in(0)", "collect(101)", "hand_in(0)", "collect(101)"]);
    }
}

#[test]
fn a_result_that_is_never_given_back_is_named() {
    law!(cloakroom_hands_in).passes().says("the result of `receipt` is not judged").lacks("`hand_in` is not judged");
}

/// It uses a key again, so only it can say which key an item gets.
#[derive(Debug, Default)]
struct Lockers(Vec<Option<u8>>);

#[autotest(cases = 100, steps = 12)]
#[mirrors(BTreeMap<usize, u8>, name = "is a map")]
impl Lockers {
    #[mirrors(|map, key| assert!(map.insert(*key, item).is_none(), "the key is in use"))]
    fn store(&mut self, item: u8) -> usize {
        assert!(self.0.len() < 2 || !planted("two lockers"), "all are taken");
        let free = self.0.iter().rposition(|slot| slot.is_none() || planted("evicts")).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(free + 1), None);
        self.0[free] = Some(item);
        free
    }

    #[mirrors(|map| map.remove(&key))]
    fn fetch(&mut self, key: usize) -> Option<u8> {
        self.0.get_mut(key)?.take()
    }
}

#[test]
fn the_model_may_be_shown_the_result() {
    law!(lockers_is_a_map).plant("evicts").fails(DISAGREES).calls(&["store(0)", "store(0)"]).says("the key is in use");
    law!(lockers_is_a_map).plant("two lockers").fails(DISAGREES).says("`store` panicked").says("all are taken");
}
