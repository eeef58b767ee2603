//! Passes for strings and lists that serve as keys: what matters is which of them are equal, and not what they hold.

use super::Shrinker;
use crate::tape::order::{char_at_rank, compare_at, simplest};
use crate::tape::{Choice, Kind, children, digest, edit, subtree};

/// How many keys each one is compared with, and how many short ones are tried in its place.
const FEW: usize = 8;

/// The lists equal to the one at `at`, if that is the first of them and has items.
fn twins(tape: &[Choice], at: usize) -> Vec<usize> {
    if tape.get(at).is_none_or(|list| list.kind != Kind::List || list.len == 0) {
        return Vec::new();
    }
    let key = digest(subtree(tape, at));
    let is_equal = |&other: &usize| tape[other].len == tape[at].len && digest(subtree(tape, other)) == key;
    if (0..at).any(|earlier| is_equal(&earlier)) { Vec::new() } else { (at..tape.len()).filter(is_equal).collect() }
}

/// `tape` with the `items` for each of some `lists`, none of which holds another. The last ones go first, so none moves.
fn refilled<'a>(tape: &[Choice], lists: &[usize], items: &dyn Fn(usize) -> &'a [Choice]) -> Vec<Choice> {
    let mut edited = tape.to_vec();
    for at in (0..tape.len()).rev() {
        if lists.contains(&at) {
            edited = edit::refill(&edited, at, items(at));
        }
    }
    edited
}

impl Shrinker<'_> {
    fn refill_all(&mut self, lists: &[usize], items: &[Choice]) -> bool {
        self.adopt(&refilled(&self.best, lists, &|_| items))
    }

    /// Gives equal lists no item or one, which need only differ from the other keys.
    fn rename_key(&mut self, lists: &[usize]) -> bool {
        let first = self.best[lists[0] + 1];
        let keys = self.best.iter().filter(|choice| choice.kind == Kind::List).count();
        let nth = |rank| if first.kind == Kind::Char { char_at_rank(rank) } else { simplest(&first) + rank };
        let is_plain = matches!(first.kind, Kind::Char | Kind::Int) && keys > 1;
        let mut ranks = 0..if is_plain { (keys + 1 - lists.len()).min(FEW) as i128 } else { 0 };
        self.refill_all(lists, &[]) || ranks.any(|rank| self.refill_all(lists, &[Choice { value: nth(rank), ..first }]))
    }

    /// Takes one item out of each of some equal lists.
    fn shorten_key(&mut self, lists: &[usize]) -> bool {
        let key = subtree(&self.best, lists[0]).to_vec();
        (0..children(&key, Some(0)).len())
            .any(|child| self.refill_all(lists, &edit::remove(&key, Some(0), child..child + 1)[1..]))
    }

    /// Has equal lists trade places with simpler ones further on.
    fn swap_keys(&mut self, lists: &[usize]) -> bool {
        let (tape, a) = (self.best.clone(), lists[0]);
        let is_flat = |at: usize| children(&tape, Some(at)).len() == tape[at].len as usize;
        let is_partner = |&b: &usize| {
            tape[b].kind == Kind::List && is_flat(a) && is_flat(b) && compare_at(&tape, b, &tape, a).is_lt()
        };
        (a + 1..tape.len()).filter(is_partner).take(FEW).any(|b| {
            let (ours, theirs) = (&subtree(&tape, a)[1..], &subtree(&tape, b)[1..]);
            let both = [lists, &twins(&tape, b)].concat();
            self.adopt(&refilled(&tape, &both, &|at| if lists.contains(&at) { theirs } else { ours }))
        })
    }
}

/// Equal lists stay equal, and different ones stay different.
pub(super) fn lists(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        loop {
            let lists = twins(&shrinker.best, at);
            let adopted = !lists.is_empty()
                && (shrinker.rename_key(&lists)
                    || (lists.len() > 1 && shrinker.shorten_key(&lists))
                    || shrinker.swap_keys(&lists));
            if !adopted {
                break;
            }
        }
        let (lists, shrinks) = (twins(&shrinker.best, at), shrinker.shrinks);
        for offset in 1..=if lists.len() > 1 { shrinker.best[at].len as usize } else { 0 } {
            if shrinker.shrinks == shrinks && super::lower::is_reducible(&shrinker.best[at + offset]) {
                shrinker.lower(&lists.iter().map(|list| list + offset).collect::<Vec<_>>());
            }
        }
    });
}
