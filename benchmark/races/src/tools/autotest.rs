//! autotest runs on the ordinary locks, and needs no scenario.

pub use shuttle_tokio::sync as async_sync;
pub use std::sync;

macro_rules! scenario {
    ($($body:tt)*) => {};
}
pub(crate) use scenario;
