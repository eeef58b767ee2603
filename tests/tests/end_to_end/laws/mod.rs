//! Each law catches its bug in the smallest case, passes correct code, and refuses to pass untried.

mod absence;
mod atomic;
mod confluent;
mod conserves;
mod ensures;
mod eventually;
mod evidence;
mod functions;
mod idempotent;
mod invariant;
mod monotonic;
mod never_panics;
mod other_values;
mod stand_ins;
mod transitions;
mod vacancy;
