//! The passes against a verdict that follows no pattern, so that adopted cases change shape in every way.

use super::Shrinker;
use crate::source::{Mode, Source};
use crate::tape::{Kind, order::is_simpler};
use crate::trial::{Failure, Script, Stop, Subject, Trial, Vacancy, Verdict};
use crate::{gens, hash};
use std::collections::BTreeMap;
use std::sync::Arc;

struct Capricious {
    source: Source,
    salt: u64,
}

fn tree(source: &mut Source, least: i64) -> String {
    let node = |source: &mut Source| {
        let key = source.draw(least..);
        format!("({key} {} {})", tree(source, key), tree(source, key))
    };
    gens::optional(source, node).unwrap_or_default()
}

fn arguments(source: &mut Source, operation: usize) -> String {
    match operation {
        0 => format!("{:?}", source.any::<(i128, u128, f64, char, usize)>()),
        1 => format!("{:?}", source.any::<(Vec<Vec<i16>>, String)>()),
        2 => format!("{:?}", source.any::<BTreeMap<Option<u8>, Result<f32, [bool; 2]>>>()),
        3 => format!("{:?}", source.draw(gens::of(1..=4_usize).flat_map(|length| gens::vec(-9..=-3, length..=length)))),
        4 => format!("{:?}", source.wait(&[])),
        _ => tree(source, i64::MIN),
    }
}

impl Subject for Capricious {
    fn run(&mut self, trial: &mut Trial<'_>) -> Verdict {
        let (source, mut state) = (&mut self.source, self.salt);
        source.begin(trial.script, false);
        let mut unfollowed = 0..=trial.script.calls;
        for position in 0.. {
            if !source.is_following() && (!source.is_searching() || unfollowed.next().is_none()) {
                break;
            }
            let fallback = source.dice.below(6);
            let (frame, operation) = source.open_variant(Kind::Call, 6, &[], fallback);
            state = hash::combine(state, hash::of_bytes(arguments(source, operation).as_bytes()));
            source.close(frame);
            if !trial.admits(position, &source.tape) {
                return Err(Box::new(Stop::Gated));
            }
            if source.tape.len() > 24 && state.is_multiple_of(5) {
                return Failure::of_law(String::new()).raise();
            }
        }
        Ok(())
    }

    fn source(&self) -> &Source {
        &self.source
    }

    fn vacancy(&self) -> Option<Vacancy> {
        None
    }

    fn summary(&self) -> String {
        String::new()
    }

    fn steps(&self) -> Option<usize> {
        Some(20)
    }
}

#[test]
fn shrinking_ends_at_a_simpler_case_that_still_fails() {
    let mut shrunk = 0;
    for seed in 0..30 {
        let mut subject = Capricious { source: Source::new(Arc::default()), salt: seed };
        let script = Script { seed, calls: 20, size: 4, ..Script::following(&[], Mode::Search) };
        let Err(Stop::Failed(failure)) = subject.run(&mut Trial::of(&script)).map_err(|stop| *stop) else { continue };
        let found = subject.source.tape.clone();
        let mut shrinker = Shrinker::new(&mut subject, found.clone(), failure, true);
        shrinker.shrink();
        let best = shrinker.best;
        assert!(is_simpler(&best, &found) && !is_simpler(&found, &best), "seed {seed}");
        let again = subject.run(&mut Trial::of(&Script::following(&best, Mode::Shrink)));
        assert!(matches!(again.map_err(|stop| *stop), Err(Stop::Failed(_))), "seed {seed}");
        assert_eq!(subject.source.tape, best, "seed {seed}");
        shrunk += 1;
    }
    assert!(shrunk >= 20, "only {shrunk} seeds gave a failing case");
}
