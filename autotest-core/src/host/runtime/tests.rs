use super::*;
use crate::host::panics::{self, Caught};
use crate::world::grace::{LateReply, with_long_grace};
use std::time::Duration;
use tokio::task::{spawn_blocking, yield_now};
use tokio::time::{sleep, timeout};

const SECOND: Duration = Duration::from_secs(1);

fn on_a_runtime(test: impl FnOnce(&Runtime)) {
    let runtime = Some(Rc::new(Runtime::new(Duration::ZERO).unwrap()));
    let _current = enter(&runtime);
    test(runtime.as_deref().unwrap());
}

async fn seven() -> u8 {
    yield_now().await;
    7
}

#[test]
fn a_future_can_be_run_while_the_runtime_is_driven() {
    on_a_runtime(|runtime| {
        let mut seen = Vec::new();
        runtime.run_until(Duration::ZERO, &mut |_| {
            seen.push(block_on(seven()));
            true
        });
        seen.push(block_on(async { block_on(seven()) }));
        seen.push(block_on(tokio::spawn(async { block_on(seven()) })).unwrap());
        assert_eq!(seen, [7; 3]);
    });
}

#[test]
fn one_that_needs_time_to_pass_there_is_stuck() {
    on_a_runtime(|_| {
        let outcome = panics::catch(|| block_on(async { block_on(sleep(SECOND)) }));
        assert!(matches!(outcome, Err(Caught::Interrupted(Interruption::Stuck))));
        assert_eq!(block_on(seven()), 7);
    });
}

#[test]
fn a_laws_future_leaves_the_pauses_and_the_cut_to_the_call() {
    on_a_runtime(|runtime| {
        block_on(sleep(SECOND));
        block_on(seven());
        assert_eq!(runtime.take_pauses().first(), Some(&Duration::ZERO));

        runtime.cut_short_at(2 * SECOND);
        block_on(seven());
        assert!(panics::catch(|| block_on(sleep(9 * SECOND))).is_err());
        assert_eq!(runtime.now(), 2 * SECOND);
    });
}

#[test]
fn without_a_world_time_passes_beside_a_job_that_waits() {
    on_a_runtime(|runtime| {
        let (request, inbox) = std::sync::mpsc::channel();
        let (reply, _) = with_long_grace(|| {
            block_on(async {
                let job = spawn_blocking(move || inbox.recv());
                sleep(SECOND).await;
                request.send(7).unwrap();
                job.await.unwrap()
            })
        });
        assert_eq!(reply, Ok(7));
        assert!((SECOND..SECOND + SECOND / 25).contains(&runtime.now()), "{:?}", runtime.now());
    });
}

#[test]
fn without_a_world_a_job_that_works_takes_no_time_and_is_learned_from() {
    on_a_runtime(|runtime| {
        let work = || std::thread::sleep(SECOND / 20);
        let (reply, late_reply) = with_long_grace(|| block_on(async { timeout(SECOND, spawn_blocking(work)).await }));
        assert!(reply.is_ok() && late_reply == LateReply::Shown);
        assert_eq!(runtime.now(), Duration::ZERO);
    });
}

#[test]
fn without_a_world_a_job_that_waits_for_ever_is_stuck() {
    on_a_runtime(|_| {
        let (_request, inbox) = std::sync::mpsc::channel::<()>();
        let outcome = panics::catch(|| block_on(spawn_blocking(move || inbox.recv())));
        assert!(matches!(outcome, Err(Caught::Interrupted(Interruption::Stuck))));
    });
}
