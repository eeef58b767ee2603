//! Laws under a dependency that fails, a caller that gives up and a process that dies.

mod builder;
mod cancellation;
mod crashes;
mod failures;
mod macros;
mod retries;
mod tasks;
