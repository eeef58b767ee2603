//! Types with state: what their calls are, and how a case of calls is run past a law.

pub(crate) mod built;
mod case;
mod compare;
mod lens;
mod operation;
mod picker;
mod plan;
mod runner;
mod tally;
mod watch;
mod world;

pub(crate) use case::{Case, Past};
pub(crate) use compare::{Audit, Difference, Snapshot};
pub use lens::{Lens, Traits};
pub(crate) use lens::{Part, Whole};
pub(crate) use operation::Arguments;
pub use operation::{Answer, Context, Operation, Role};
pub use plan::{Event, Events, Plan, Settings};
pub(crate) use runner::{Runner, Sprint};
pub(crate) use world::World;
