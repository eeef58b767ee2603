//! Values from proptest strategies, shrunk by the strategy's own value tree.
//!
//! A value tree proposes a simpler value, and is told whether that still fails. A value is therefore a seed and the
//! answers so far. autotest's shrinker only lowers numbers, so the record ends in a number that gives the next answer:
//! lowered to 0 it accepts the proposal, and lowered to 1, which leaves the value as it was, it rejects it. As 0 is
//! tried first, the tree hears the answers that proptest itself would give.
//!
//! | Recorded | Meaning |
//! |---|---|
//! | Room | How many more answers there may be. It makes a case with one more answer count as simpler. |
//! | Seed | What the tree grows from. |
//! | Answers | A group of words. Each has a leading 1, and then a bit for each answer. |
//! | Check | A hash of both. Answers that another pass has moved to another seed would give any value, so they are dropped. |
//! | Next | 0 or 1 as above. Any other number gives no answer. |

use super::aim;
use crate::draw::Source;
use crate::draw::Span;
use crate::gens::combinators::tree;
use crate::gens::{Form, Gen, Generator};
use crate::host::{Interruption, interrupt};
use crate::tape::hash;
use crate::tape::{Choice, Kind};
use ::proptest::strategy::{Strategy, ValueTree};
use ::proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// As many steps as proptest shrinks for by default.
const MOST_ANSWERS: usize = 1024;
const ANSWERS_IN_A_WORD: usize = 63;
const WORD: Span = Span::written(0, u64::MAX as i128);
const ACCEPT: u64 = 0;
const REJECT: u64 = 1;

/// A value from a proptest strategy. Needs the cargo feature `proptest`.
///
/// The strategy shrinks the value as it does under proptest. A token holds a seed, and is stale once the strategy, or
/// another release of proptest, makes another value of it.
pub fn proptest<S: Strategy>(strategy: S) -> Gen<impl Generator<Value = S::Value>> {
    tree(move |source| source.shaped(Form::Custom, |source| draw(source, &strategy)))
}

fn draw<S: Strategy>(source: &mut Source, strategy: &S) -> S::Value {
    let start = source.position();
    let (seed, mut answers, next) = read(source);
    if matches!(next, ACCEPT | REJECT) && answers.len() < MOST_ANSWERS {
        answers.push(next == ACCEPT);
    }
    // A strategy gives up only after very many tries, and proptest too ends the test then.
    let tree = strategy.new_tree(&mut runner(seed)).unwrap_or_else(|reason| {
        interrupt(Interruption::Misuse(format!("the strategy in `gens::proptest` gave no value: {reason}")))
    });
    let (value, is_finished) = walk(tree, &mut answers);
    source.rewind(start);
    write(source, seed, &answers, is_finished);
    value
}

fn read(source: &mut Source) -> (u64, Vec<bool>, u64) {
    let word = |source: &mut Source, fresh: u64| aim::integer(source, WORD, Some(fresh.into())) as u64;
    word(source, 0);
    let fresh_seed = if source.is_free() { source.chooser.rng.word() >> 32 } else { 0 };
    let seed = word(source, fresh_seed);
    let mut answers = Vec::new();
    source.shaped(Form::Fields, |source| {
        while source.is_following() {
            let bits = word(source, 0);
            answers.extend((0..bits.max(1).ilog2()).rev().map(|bit| bits >> bit & 1 == 1));
        }
    });
    if word(source, 0) != check(seed, &answers) || answers.len() > MOST_ANSWERS {
        answers.clear();
    }
    (seed, answers, word(source, u64::MAX))
}

/// Records everything but the next answer with a range of one value, so that the shrinker leaves it alone.
fn write(source: &mut Source, seed: u64, answers: &[bool], is_finished: bool) {
    let fixed = |value: u64| Choice::new(Kind::Int, value.into(), value.into(), value.into());
    let words = answers.chunks(ANSWERS_IN_A_WORD);
    let mut group = Choice::new(Kind::Group, 0, 0, 0);
    group.len = words.len() as u32;
    source.recorder.tape.extend([fixed((MOST_ANSWERS - answers.len()) as u64), fixed(seed), group]);
    source
        .recorder
        .tape
        .extend(words.map(|word| fixed(word.iter().fold(1, |bits, &answer| bits << 1 | u64::from(answer)))));
    source.record(fixed(check(seed, answers)));
    // The shrinker lowers equal numbers together, which is right only for values that are equal too.
    let undecided = i128::from(16 + (seed & 0xffff) * 16);
    source.record(if is_finished { fixed(2) } else { Choice::new(Kind::Int, undecided, 0, undecided) });
}

fn check(seed: u64, answers: &[bool]) -> u64 {
    answers.iter().fold(hash::combine(seed, 0), |hash, &answer| hash::combine(hash, answer.into())) >> 40
}

/// The last value that was accepted, and whether the tree has no more to propose. Drops the answers to no proposal.
fn walk<T: ValueTree>(mut tree: T, answers: &mut Vec<bool>) -> (T::Value, bool) {
    let mut value = tree.current();
    let mut proposes = answers.is_empty() || tree.simplify();
    for (given, &accepted) in answers.iter().enumerate() {
        if !proposes {
            // A fresh value is recorded as unfinished without asking the tree, so one answer stays to say otherwise.
            answers.truncate(given.max(1));
            return (value, true);
        }
        if accepted {
            value = tree.current();
        }
        proposes = if accepted { tree.simplify() } else { tree.complicate() };
    }
    (value, !proposes || answers.len() == MOST_ANSWERS)
}

fn runner(seed: u64) -> TestRunner {
    let high = hash::combine(hash::combine(seed, 1), 2);
    let bytes = (u128::from(high) << 64 | u128::from(hash::combine(high, seed))).to_le_bytes();
    // Whatever bears on a value is set here, or `PROPTEST_` variables would change what a token means. The default size
    // of a collection cannot be: a strategy reads it as it is built. The seal then finds the token stale.
    // `cases` is how often `prop_flat_map` draws its inner value again while it shrinks.
    let config = Config {
        cases: 32,
        max_local_rejects: 65_536,
        max_flat_map_regens: 1_000_000,
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::XorShift, &bytes))
}
