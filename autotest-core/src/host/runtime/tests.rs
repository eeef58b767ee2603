use super::*;
use crate::host::panics::{self, Caught};
use std::time::Duration;
use tokio::task::yield_now;
use tokio::time::sleep;

const SECOND: Duration = Duration::from_secs(1);

fn on_a_runtime(test: impl FnOnce(&Runtime)) {
    let runtime = Some(Rc::new(Runtime::new(false).unwrap()));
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
