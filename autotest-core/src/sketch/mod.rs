//! Rust code as data, from which a failure is written as a plain test: what the user wrote, and the values of a case.

mod code;
mod terms;

pub(crate) use code::Loans;
pub use code::{
    Assertion, Definition, FunctionSketch, LawSketch, Loan, ModelCall, ParameterSketch, Passing, Reach, Snippet,
};
pub use terms::Term;
pub(crate) use terms::{Aftermath, Callee, HandleTerm, Invocation, ModelResult};
