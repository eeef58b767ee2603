//! Shrinks a case whose arguments must equal numbers in the state, such as a balance or a code that it was sent.

use super::{Shrinker, delete, failing, lower};
use crate::tape::{Choice, Kind};

/// Every call of a tied case is watched, which a long one cannot afford.
const MOST_CALLS: usize = 100;

/// Deletes and lowers, while each number that came from the state is read from it anew.
pub(super) fn to_state(shrinker: &mut Shrinker<'_>) {
    if !(2..=MOST_CALLS).contains(&shrinker.count(None)) || !shrinker.best.iter().any(lower::is_reducible) {
        return;
    }
    shrinker.is_tying = true;
    let input = shrinker.input(&shrinker.best);
    let is_tied = |choice: &Choice| choice.kind == Kind::Int && choice.name != 0 && lower::is_reducible(choice);
    if let Some((_, tied)) = failing(shrinker.target.run(&input, None), shrinker.bug)
        && tied.iter().any(is_tied)
        && tied.len() == shrinker.best.len()
    {
        shrinker.best = tied;
        // What was in vain without ties may work with them.
        let tried = std::mem::take(&mut shrinker.tried);
        delete::runs(shrinker);
        lower::each(shrinker);
        shrinker.tried = tried;
        shrinker.best.iter_mut().filter(|choice| choice.kind == Kind::Int).for_each(|choice| choice.name = 0);
    }
    shrinker.is_tying = false;
}
