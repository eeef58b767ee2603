//! Runs a scenario on shuttle's locks and threads, under each of two schedulers.

pub use shuttle::future::block_on;
pub use shuttle::{sync, thread};
pub use shuttle_tokio::sync as async_sync;

use autotest_benchmark::SEED_VARIABLE;
use shuttle::Runner;
use shuttle::scheduler::PctScheduler;

const ITERATIONS: usize = 10_000;
/// The least at which PCT can find every one of the races.
const DEPTH: usize = 3;

fn seed() -> u64 {
    std::env::var(SEED_VARIABLE).map_or(0, |seed| seed.parse().expect("a seed is a number"))
}

pub fn at_random(scenario: fn()) {
    shuttle::check_random_with_seed(scenario, seed(), ITERATIONS);
}

pub fn by_priority(scenario: fn()) {
    Runner::new(PctScheduler::new_from_seed(seed(), DEPTH, ITERATIONS), Default::default()).run(scenario);
}

macro_rules! scenario {
    ($($body:tt)*) => {
        fn scenario() {
            use crate::tool::thread;
            $($body)*
        }

        #[test]
        fn by_shuttle_random() {
            crate::tool::at_random(scenario);
        }

        #[test]
        fn by_shuttle_pct() {
            crate::tool::by_priority(scenario);
        }
    };
}
pub(crate) use scenario;
