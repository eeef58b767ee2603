//! One case: a start, then calls, each shown to a law. It knows no law in particular.

mod built;
mod case;
mod compare;
mod declaration;
mod hazards;
mod history;
mod instance;
mod law;
mod orders;
mod overlap;
mod recall;
mod runner;
mod scope;
mod story;
mod tally;
mod verdict;
mod watch;

pub(crate) use built::{build_slots_by, forget_plan, keep_alive};
pub(crate) use case::Case;
pub(crate) use compare::{Difference, Snapshot};
pub use declaration::Declaration;
pub(crate) use declaration::{About, Axis, Rule};
pub(crate) use history::{Call, Entry};
pub(crate) use instance::Instance;
pub(crate) use law::{Exposure, Judges, Law};
pub(crate) use orders::orders;
pub(crate) use overlap::Moment;
pub(crate) use runner::{Runner, Trial};
pub(crate) use scope::Scope;
pub(crate) use story::{Line, Schedule, Story};
pub(crate) use tally::Tally;
pub use verdict::Verdict;
pub(crate) use verdict::{Exhibit, Failure, FailureKind, Stop, Vacancy};
