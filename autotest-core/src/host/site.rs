//! Places in the user's source.

use std::path::PathBuf;

/// Expansions build it as a literal, so equal ones need not have one address.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Site {
    /// The bare name of the enclosing function.
    pub function: &'static str,
    /// As `file!()` gives it.
    pub file: &'static str,
    /// The line of the statement, the call, the `.await`, or the name of a `may_fail` function.
    pub line: u32,
    /// Whether it is in the input of a macro. Tokens count the turns of such places apart.
    pub is_in_macro: bool,
}

impl Site {
    pub(crate) const fn new(function: &'static str, file: &'static str, line: u32) -> Self {
        Self { function, file, line, is_in_macro: false }
    }
}

/// Where the file is that the compiler gave this name.
pub(crate) fn source_file(name: &str) -> Option<PathBuf> {
    // The compiler names files from the root of the workspace, and tests run in their package's folder.
    std::env::current_dir().ok()?.ancestors().map(|root| root.join(name)).find(|path| path.is_file())
}
