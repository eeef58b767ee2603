//! Keeps the text of the user's files from the compiler's lexer.
//!
//! That lexer would read it by this crate's edition, and what it objects to fails the build, as its errors cannot be
//! caught. proc-macro2 has a lexer of its own, whose errors are values.

use proc_macro2::{TokenStream, fallback};
use std::sync::{Mutex, PoisonError};

/// Runs one expansion. The choice of lexer is the whole process's, and an editor may expand on several threads.
pub(crate) fn alone<T>(expand: impl FnOnce() -> T) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    expand()
}

/// Runs `read` on proc-macro2's own tokens, so it must touch none of the compiler's. What it gives loses its spans.
pub(crate) fn apart_from_the_compiler(read: impl FnOnce() -> TokenStream) -> TokenStream {
    struct Restore;
    impl Drop for Restore {
        fn drop(&mut self) {
            fallback::unforce();
        }
    }
    let text = {
        let _restore = Restore;
        fallback::force();
        read().to_string()
    };
    text.parse().unwrap_or_default()
}
