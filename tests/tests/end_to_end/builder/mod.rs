//! The builder offers every law and option that the attributes do.

mod event_laws;
mod golden;
mod misuse;
mod state_laws;
