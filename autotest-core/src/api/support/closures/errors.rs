//! The errors that closures give where the type has no `Generate`, or is left open.

use crate::draw::Source;
use crate::gens::{Form, Generate};
use std::fmt;
use std::io::{self, ErrorKind};

/// Those that code tells apart. Tokens hold their positions.
const KINDS: [ErrorKind; 10] = [
    ErrorKind::Other,
    ErrorKind::Interrupted,
    ErrorKind::TimedOut,
    ErrorKind::WouldBlock,
    ErrorKind::NotFound,
    ErrorKind::PermissionDenied,
    ErrorKind::AlreadyExists,
    ErrorKind::ConnectionRefused,
    ErrorKind::ConnectionReset,
    ErrorKind::UnexpectedEof,
];

pub(super) fn io_error(source: &mut Source) -> io::Error {
    KINDS[source.pick(KINDS.len())].into()
}

/// Stands in for an `E: Error`, and fills a type that takes any error.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SomeError(usize);

impl Generate for SomeError {
    const FORM: Form = Form::Scalar;

    fn generate(source: &mut Source) -> Self {
        Self(source.pick(4))
    }
}

impl fmt::Display for SomeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "error {}", self.0)
    }
}

impl std::error::Error for SomeError {}
