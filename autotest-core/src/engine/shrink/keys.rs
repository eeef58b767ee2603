//! A pass for strings and lists that serve as keys: what matters is which of them are equal, and not what they hold.

use super::Shrinker;
use crate::tape::order::{char_at_rank, simplest};
use crate::tape::{Choice, Kind, digest, edit, subtree};

/// How many short keys are tried in the place of each.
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

/// Gives equal lists no item or one, which need only differ from the other keys.
pub(super) fn lists(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        let lists = twins(&shrinker.best, at);
        if lists.is_empty() {
            return;
        }
        let (tape, first) = (shrinker.best.clone(), shrinker.best[at + 1]);
        // The last ones go first, so none moves.
        let mut refill = |items: &[Choice]| {
            shrinker.adopt(&lists.iter().rev().fold(tape.clone(), |tape, &list| edit::refill(&tape, list, items)))
        };
        let keys = tape.iter().filter(|choice| choice.kind == Kind::List).count();
        let nth = |rank| if first.kind == Kind::Char { char_at_rank(rank) } else { simplest(&first) + rank };
        let is_plain = matches!(first.kind, Kind::Char | Kind::Int) && keys > 1;
        let mut ranks = 0..if is_plain { (keys + 1).saturating_sub(lists.len()).min(FEW) as i128 } else { 0 };
        let _ = refill(&[]) || ranks.any(|rank| refill(&[Choice { value: nth(rank), ..first }]));
    });
}
