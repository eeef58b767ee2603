//! Search and shrinking on plain closures, with no types, laws or macros.

use super::{Bug, Gate, Limits, Outcome, Run, Search, Shrinker, Target};
use crate::draw::{Constants, Feedback, Input, Mode, Source};
use crate::gens;
use crate::tape::order::is_simpler;
use crate::tape::{Choice, Kind, hash};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A target whose calls are a closure over a number. It gives the next number, or `None` to fail.
struct Closure<C> {
    source: Source,
    feedback: Feedback,
    operations: usize,
    runs: usize,
    call: C,
}

fn target<C: FnMut(&mut Source, usize, u64) -> Option<u64>>(operations: usize, call: C) -> Closure<C> {
    Closure { source: Source::new(Arc::default()), feedback: Feedback::default(), operations, runs: 0, call }
}

impl<C: FnMut(&mut Source, usize, u64) -> Option<u64>> Target for Closure<C> {
    fn run(&mut self, input: &Input, mut gate: Option<Gate<'_>>) -> Run<'_> {
        let (source, mut state, mut outcome) = (&mut self.source, 0, Outcome::Passed);
        let mut unfollowed = 0..input.profile.calls + usize::from(input.tape.is_none());
        source.begin(input, false);
        self.feedback.clear();
        for position in 0.. {
            if !source.is_following() && unfollowed.next().is_none() {
                break;
            }
            let fallback = source.chooser.rng.below(self.operations);
            let (frame, operation) = source.open_variant(Kind::Call, self.operations, &[], fallback);
            let next = (self.call)(source, operation, state);
            source.close(frame);
            if gate.as_mut().is_some_and(|gate| !gate(position, source.tape())) {
                outcome = Outcome::Gated;
                break;
            }
            let Some(next) = next else {
                outcome = Outcome::Failed(Bug::default());
                break;
            };
            (state, source.handles.position.0) = (next, position);
            if input.is_watched() {
                source.observe(&state.to_string(), "", operation, &mut self.feedback);
            }
        }
        self.runs += usize::from(outcome != Outcome::Gated);
        Run { outcome, tape: source.tape(), feedback: &self.feedback }
    }

    fn constants(&self) -> &Constants {
        &self.source.chooser.constants
    }
}

/// The first failing tape of a search.
fn found(
    target: &mut Closure<impl FnMut(&mut Source, usize, u64) -> Option<u64>>,
    seed: u64,
    steps: usize,
) -> Option<Vec<Choice>> {
    let mut search = Search::new(seed, Limits { cases: 1000, steps, extremes: true });
    while search.fresh < 1000 {
        let input = search.propose(target.constants(), false);
        let run = target.run(&input, None);
        search.learn(&input, &run);
        if run.outcome != Outcome::Passed {
            return Some(run.tape.to_vec());
        }
    }
    None
}

fn shrunk(target: &mut dyn Target, tape: Vec<Choice>) -> Vec<Choice> {
    let mut shrinker = Shrinker::new(target, tape, Bug::default());
    shrinker.shrink();
    shrinker.best
}

fn numbers(tape: &[Choice]) -> Vec<i128> {
    tape.iter().filter_map(Choice::number).collect()
}

#[test]
fn a_seed_fixes_the_search_on_every_platform() {
    let first_failure = |seed| {
        let mut target = target(1, |source, _, _| (source.draw(0..1_000_000_u32) % 97 != 41).then_some(0));
        numbers(&found(&mut target, seed, 0).unwrap())
    };
    assert_eq!(first_failure(1), first_failure(1));
    assert_ne!(first_failure(1), first_failure(2));
    assert_eq!(crate::draw::Rng::new(0).word(), 0x5317_5d61_490b_23df);
}

#[test]
fn a_target_that_holds_is_not_blamed() {
    assert_eq!(found(&mut target(2, |source, _, state| Some(state + source.draw(0..9))), 1, 8), None);
}

#[test]
fn new_states_lead_the_search_where_chance_would_not_go() {
    // One wrong digit of eight starts the lock again, so chance opens it once in 6^8 tries.
    let code = [3, 1, 4, 1, 5, 0, 2, 5];
    let opened = (0..10).filter(|&seed| {
        let mut lock = target(1, |source, _, right| match source.draw(0..6) == code[right as usize] {
            true => Some(right + 1).filter(|&right| right < 8),
            false => Some(0),
        });
        found(&mut lock, seed, 16).is_some_and(|tape| numbers(&shrunk(&mut lock, tape)) == code)
    });
    assert!(opened.count() >= 8);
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

#[test]
fn shrinking_ends_at_a_simpler_case_that_still_fails() {
    for seed in 0..20 {
        // The verdict follows no pattern, so adopted cases change shape in every way.
        let mut target = target(6, |source, operation, state| {
            let state = hash::combine(state ^ seed, hash::of_bytes(arguments(source, operation).as_bytes()));
            (source.position() <= 24 || !state.is_multiple_of(5)).then_some(state)
        });
        let first = found(&mut target, seed, 20).unwrap();
        let best = shrunk(&mut target, first.clone());
        assert!(is_simpler(&best, &first) && !is_simpler(&first, &best), "seed {seed}");
        let again = target.run(&Input::following(&best, Mode::Shrink), None);
        assert_eq!((again.outcome, again.tape), (Outcome::Failed(Bug::default()), &*best), "seed {seed}");
    }
}

/// What a failing list of numbers shrinks to, and in how many runs.
fn shrunk_list(list: &[i32], fails: fn(&[i32]) -> bool) -> (Vec<i128>, usize) {
    let mut target = target(1, |source, _, _| (!fails(&source.any::<Vec<i32>>())).then_some(0));
    let holding = |kind, count: usize| Choice { len: count as u32, ..Choice::new(kind, 0, 0, 0) };
    let mut tape = vec![holding(Kind::Call, list.len() + 1), holding(Kind::List, list.len())];
    tape.extend(list.iter().map(|&number| Choice::new(Kind::Int, number.into(), 0, 0)));
    let tape = target.run(&Input::following(&tape, Mode::Shrink), None).tape.to_vec();
    (numbers(&shrunk(&mut target, tape)), target.runs)
}

#[test]
fn two_numbers_do_not_take_turns_to_go_down_by_one() {
    let (smallest, runs) = shrunk_list(
        &[20_000, -20_000],
        |numbers| matches!(numbers, [a, b] if *a >= 10 && matches!(a.checked_add(*b), Some(-1 | 0))),
    );
    assert_eq!(smallest, [10, -10]);
    assert!(runs < 1000, "{runs} runs");
}

#[test]
fn a_long_list_shrinks_in_few_runs() {
    let list = Vec::from_iter((0..3000).map(|at| at % 7));
    let (smallest, runs) = shrunk_list(&list, |numbers| numbers.len() > 2000 && numbers[1000] != 0);
    assert_eq!(smallest, Vec::from_iter((0..2001).map(|at| i128::from(at == 1000))));
    assert!(runs < 500, "{runs} runs");
}

#[test]
fn a_threshold_is_not_searched_for_periods() {
    let (smallest, runs) = shrunk_list(&[30_000], |numbers| numbers.iter().any(|&number| number >= 20_000));
    assert_eq!(smallest, [20_000]);
    assert!(runs < 200, "{runs} runs");
}

#[test]
fn any_modest_period_is_found() {
    let (smallest, _) = shrunk_list(&[613 * 41 + 500], |numbers| matches!(numbers, [number] if number % 613 == 500));
    assert_eq!(smallest, [500]);
}
