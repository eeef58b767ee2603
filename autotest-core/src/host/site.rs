//! Places in the user's source.

/// Expansions build it as a literal, so equal ones need not have one address.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Site {
    /// The bare name of the enclosing function.
    pub function: &'static str,
    /// As `file!()` gives it.
    pub file: &'static str,
    /// The line of the statement, the call, the `.await`, or the name of a `may_fail` function.
    pub line: u32,
}
