//! Tokens with faults and schedules in them are damaged at random, and must still decode and run without harm.

use super::faults::{choose, fault};
use super::support::{Attempt, Site, pause, point, task};
use crate::draw::effects::awaited;
use crate::draw::{Input, Mode, Profile, Rng};
use crate::plan::{Answer, Cancellation, Operation, Plan, Reply, Role, Stop, Traits, cast};
use crate::run::{Declaration, Runner, Story, Trial};
use crate::tape::{Choice, Kind, edit, subtree, token};
use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

const SITE: &Site = &Site::new("work", file!(), line!());

fn work(count: &AtomicU32) -> Answer {
    let attempt = Attempt::begin(SITE, false);
    point(SITE);
    count.fetch_add(choose(0..9) + u32::from(fault("odd")), SeqCst);
    if attempt.fails() || attempt.loses_reply() { Answer::Err } else { Answer::Done }
}

async fn work_later(count: &AtomicU32) -> Answer {
    pause(SITE).await;
    work(count)
}

fn runner() -> Runner {
    let mut plan = Plan::new(TypeId::of::<AtomicU32>(), "Counter");
    plan.traits = Traits::of::<AtomicU32>(Some(Traits::shower::<AtomicU32>()), None, None);
    plan.start_as(Operation::fixed("start", AtomicU32::default));
    plan.overlaps(3);
    plan.is_shared_by_threads::<AtomicU32>();
    plan.add(
        Operation::new("now", Role::Method, |_, _| Some(()), None, |slot, (), _| work(slot.get())).on_threads::<()>(),
    );
    let later =
        Operation::new("later", Role::Method, |_, _| Some(()), None, |slot, (), _| awaited(work_later(slot.get())));
    let later = later.as_task::<()>(|state, (), _| task(async { Reply::new(work_later(cast(state)).await, None) }));
    plan.add(later.cancellable(Cancellation::OfMethod));
    plan.add(Operation::new("boot", Role::Restart, |_, _| Some(()), None, |_, (), _| Answer::Done));
    Runner::new(Arc::new(plan.finished()), Arc::new(Declaration::never_panics()), Arc::default(), Arc::default())
        .unwrap()
}

fn damaged(tape: &[Choice], rng: &mut Rng) -> Vec<Choice> {
    let (at, other) = (rng.below(tape.len()), rng.below(tape.len()));
    let is_root = edit::parent(tape, at).is_none();
    match rng.below(4) {
        0 if tape[at].kind.is_leaf() => edit::set(tape, [(at, rng.one_of([-1, 0, 1, 5, 7, 8, 1 << 40, i128::MIN]))]),
        1 if at > 0 => edit::replace(tape, at, &[]),
        2 => edit::replace(tape, at, &subtree(tape, at).repeat(2)),
        _ if !is_root || tape[other].kind == Kind::Call => edit::replace(tape, at, subtree(tape, other)),
        _ => tape.to_vec(),
    }
}

#[test]
fn a_damaged_token_runs_or_is_stale() {
    let (mut runner, mut rng, mut endings) = (runner(), Rng::new(1), [0; 2]);
    let mut run = |input: &Input| {
        let verdict = runner.run(&mut Trial { input, story: Some(&mut Story::default()), gate: None });
        (verdict.err().map(|stop| *stop), runner.source().tape().to_vec())
    };
    let count = std::env::var("AUTOTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(150);
    for seed in 0..count {
        let mut profile = Profile { calls: 4, ..Profile::default() };
        (profile.stats.has_attempts, profile.stats.has_choices) = (true, true);
        let (_, mut tape) = run(&Input { tape: None, mode: Mode::Search, seed, profile, world: None });
        for round in 0..4 {
            let decoded = token::decode(&token::encode(0, &tape).unwrap()).unwrap().tape;
            match run(&Input::following(&decoded, Mode::Token)).0 {
                None => endings[0] += 1,
                Some(Stop::Stale(_)) if round > 0 => endings[1] += 1,
                Some(stop) => panic!("seed {seed}, round {round}: {stop:?}"),
            }
            tape = damaged(&tape, &mut rng);
        }
    }
    assert!(endings[0] > count && endings[1] > count / 10, "{endings:?}");
}
