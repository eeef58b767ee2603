//! Laws under calls that overlap.

mod deadlocks;
mod linearizable;
mod one_key;
mod other_laws;
mod results;
mod tasks;
