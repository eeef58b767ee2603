//! Laws under calls that overlap.

mod deadlocks;
mod linearizable;
mod other_laws;
mod results;
mod tasks;
