//! One case: a start, then calls, each shown to a law. It knows no law in particular.
//!
//! The [`runner`] has the [`drawer`] give each step, the [`executor`] take it and the [`judge`] show it to the law.

mod blocking;
mod built;
mod case;
mod crashes;
mod declaration;
mod drawer;
mod durability;
mod executor;
mod fork;
mod hazards;
mod instance;
mod interest;
mod judge;
mod knowledge;
mod law;
mod meetings;
mod noise;
mod orders;
mod overlap;
mod past;
mod restart;
mod runner;
mod sameness;
mod scope;
mod step;
mod story;
mod surroundings;
mod tally;
#[cfg(test)]
mod tests;
mod trial;
mod watch;

pub(crate) use built::{build_by, forget_plan};
pub(crate) use case::Case;
pub use declaration::Declaration;
pub(crate) use declaration::{About, Axis, Rule};
pub(crate) use fork::{Alteration, Fork};
pub(crate) use law::{Exposure, Judges, Law, Needs};
pub(crate) use noise::{NoiseLog, nothing_but_noise};
pub(crate) use orders::orders_in_real_time;
pub(crate) use overlap::Moment;
pub(crate) use past::{Earlier, Past};
pub(crate) use runner::Runner;
pub(crate) use sameness::{Difference, Sameness, Snapshot};
pub(crate) use scope::Scope;
pub(crate) use step::{Call, Record, Step, StepKind, StepResult};
pub(crate) use story::{Line, Schedule, Story};
pub(crate) use tally::Tally;
pub(crate) use trial::{Admission, Trial};
