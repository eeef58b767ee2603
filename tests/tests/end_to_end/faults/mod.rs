//! Laws under a dependency that fails, a caller that gives up and a process that dies.

mod builder;
mod cancellation;
mod crashes;
mod failures;
mod lost_replies;
mod macros;
mod named_futures;
mod other_blocks;
mod places;
mod restarts;
mod retries;
mod tasks;
mod unwinding;
