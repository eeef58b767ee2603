//! Ways to run a law and read what it says.

mod child;
mod printed;

pub use child::{Child, planted};
pub use printed::{Checked, Printed, failure_of};

/// The test of a law in the current module, ready to run in a child process.
macro_rules! law {
    ($test:ident) => {
        $crate::harness::Child::new(module_path!(), stringify!($test))
    };
}
