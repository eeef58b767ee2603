//! The attributes of [autotest](https://docs.rs/autotest), which documents and re-exports them.
//!
//! `parse` turns the user's tokens into checked declarations, and `expand` turns those into calls of the engine.
//! `rewrite` puts points and faults into the bodies of functions.

mod expand;
mod parse;
mod rewrite;

use parse::lexer::alone;
use parse::tokens::compile_error;
use proc_macro::TokenStream;

macro_rules! attributes {
    ($($name:ident)*) => {$(
        #[allow(missing_docs, reason = "the facade has the manual")]
        #[proc_macro_attribute]
        pub fn $name(arguments: TokenStream, item: TokenStream) -> TokenStream {
            alone(|| expand::attribute(stringify!($name), arguments.into(), item.into()).into())
        }
    )*};
}
attributes! {
    autotest property requires replay
    invariant transitions ensures never_panics idempotent monotonic conserves atomic never within eventually confluent
    linearizable mirrors lawful
}

#[allow(missing_docs, reason = "the facade has the manual")]
#[proc_macro_attribute]
pub fn interruptible(arguments: TokenStream, item: TokenStream) -> TokenStream {
    alone(|| rewrite::interruptible_attribute(arguments.into(), item.into()).into())
}

#[allow(missing_docs, reason = "the facade has the manual")]
#[proc_macro_attribute]
pub fn may_fail(arguments: TokenStream, item: TokenStream) -> TokenStream {
    alone(|| rewrite::may_fail_attribute(arguments.into(), item.into()).into())
}

#[allow(missing_docs, reason = "the facade exports it as `may_fail` where the engine is off")]
#[proc_macro_attribute]
pub fn may_fail_without_engine(arguments: TokenStream, item: TokenStream) -> TokenStream {
    alone(|| rewrite::may_fail_attribute_without_engine(arguments.into(), item.into()).into())
}

#[allow(missing_docs, reason = "the facade has the manual")]
#[proc_macro_derive(Generate, attributes(with, autotest))]
pub fn generate(item: TokenStream) -> TokenStream {
    alone(|| syn::parse(item).and_then(|item| expand::derive(&item)).unwrap_or_else(compile_error).into())
}

#[doc(hidden)]
#[proc_macro]
pub fn helper_constants(input: TokenStream) -> TokenStream {
    alone(|| syn::parse_macro_input!(input with expand::helper_constants).into())
}
