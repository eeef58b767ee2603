//! Code that asks the system for the time, for random numbers and for threads.
#![cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]

mod clock;
mod outside;
mod process;
mod races;
mod random;
mod statics;
mod threads;
mod waiting;
