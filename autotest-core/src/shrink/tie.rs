//! Shrinks a case whose arguments must equal numbers in the state, such as a balance or a code that it was sent.

use super::{Shrinker, delete, lower};
use crate::tape::Kind;
use crate::trial::Trial;

/// Every call of a tied case is watched, which a long one cannot afford.
const MOST_CALLS: usize = 100;

/// Deletes and lowers, while each number that came from the state is read from it anew.
pub(super) fn to_state(shrinker: &mut Shrinker<'_>) {
    if !(2..=MOST_CALLS).contains(&shrinker.count(None)) || !shrinker.best.iter().any(lower::is_reducible) {
        return;
    }
    shrinker.is_tying = true;
    let stop = shrinker.subject.run(&mut Trial::of(&shrinker.script(&shrinker.best))).err();
    let tied = &shrinker.subject.source().tape;
    let has_ties =
        tied.iter().any(|choice| choice.kind == Kind::Int && choice.name != 0 && lower::is_reducible(choice));
    if has_ties && shrinker.same_failure(stop).is_some() && tied.len() == shrinker.best.len() {
        shrinker.best.clone_from(tied);
        // What was in vain without ties may work with them.
        let tried = std::mem::take(&mut shrinker.tried);
        delete::runs(shrinker);
        lower::each(shrinker);
        shrinker.tried = tried;
        shrinker.best.iter_mut().filter(|choice| choice.kind == Kind::Int).for_each(|choice| choice.name = 0);
    }
    shrinker.is_tying = false;
}
