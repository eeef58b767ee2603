//! One race to a file. The driver reads its title from the first line, and counts its attributes and its scenario.

mod async_compute;
mod check_then_act;
mod lock_order;
mod lock_upgrade;
mod long_body;
mod lost_update;
mod lost_wake_up;
mod three_calls;
mod torn_snapshot;
mod two_switches;
