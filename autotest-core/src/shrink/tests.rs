//! The passes against verdicts that are hard on them.

use super::Shrinker;
use crate::source::{Mode, Source};
use crate::tape::{Choice, Kind, order::is_simpler};
use crate::trial::{Failure, Script, Stop, Subject, Trial, Vacancy, Verdict};
use crate::{gens, hash};
use std::collections::BTreeMap;
use std::sync::Arc;

struct Played<P> {
    source: Source,
    play: P,
}

fn played<P: FnMut(&mut Source, &mut Trial<'_>) -> Verdict>(play: P) -> Played<P> {
    Played { source: Source::new(Arc::default()), play }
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

/// A verdict that follows no pattern, so that adopted cases change shape in every way.
fn capricious(source: &mut Source, trial: &mut Trial<'_>, mut state: u64) -> Verdict {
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

impl<P: FnMut(&mut Source, &mut Trial<'_>) -> Verdict> Subject for Played<P> {
    fn run(&mut self, trial: &mut Trial<'_>) -> Verdict {
        self.source.begin(trial.script, false);
        (self.play)(&mut self.source, trial)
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
        let mut subject = played(|source, trial| capricious(source, trial, seed));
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

/// What a failing list of numbers shrinks to, and in how many runs.
fn shrunk(numbers: &[i32], fails: fn(&[i32]) -> bool) -> (Vec<i128>, usize) {
    let mut runs = 0;
    let mut subject = played(|source, _| {
        let (frame, _) = source.open_variant(Kind::Call, 1, &[], 0);
        let numbers = source.any::<Vec<i32>>();
        source.close(frame);
        runs += 1;
        if fails(&numbers) { Failure::of_law(String::new()).raise() } else { Ok(()) }
    });
    let holding = |kind, count: usize| Choice { len: count as u32, ..Choice::new(kind, 0, 0, 0) };
    let mut tape = vec![holding(Kind::Call, numbers.len() + 1), holding(Kind::List, numbers.len())];
    tape.extend(numbers.iter().map(|&number| Choice::new(Kind::Int, number.into(), 0, 0)));
    assert!(subject.run(&mut Trial::of(&Script::following(&tape, Mode::Shrink))).is_err());
    let found = subject.source.tape.clone();
    let mut shrinker = Shrinker::new(&mut subject, found, Failure::of_law(String::new()), true);
    shrinker.shrink();
    let smallest = shrinker.best.iter().filter_map(Choice::number).collect();
    (smallest, runs)
}

#[test]
fn two_numbers_do_not_take_turns_to_go_down_by_one() {
    let (smallest, runs) = shrunk(
        &[20_000, -20_000],
        |numbers| matches!(numbers, [a, b] if *a >= 10 && matches!(a.checked_add(*b), Some(-1 | 0))),
    );
    assert_eq!(smallest, [10, -10]);
    assert!(runs < 1000, "{runs} runs");
}

#[test]
fn a_long_list_becomes_its_sum() {
    let (smallest, runs) =
        shrunk(&[7; 300], |numbers| numbers.iter().map(|&number| i64::from(number)).sum::<i64>() == 2100);
    assert_eq!(smallest, [2100]);
    assert!(runs < 1000, "{runs} runs");
}
