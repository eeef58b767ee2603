//! The user's own types under the prelude's names, in a module that has no prelude.

#![no_implicit_prelude]

use ::autotest::prelude::*;
use ::std::{clone::Clone, cmp::PartialEq, default::Default, fmt::Debug};
use own::*;

mod own {
    pub(super) struct Vec<T>(pub(super) T);
    pub(super) struct Box<T: ?::std::marker::Sized>(pub(super) T);
    pub(super) struct String;
    pub(super) enum Option<T> {
        Some(T),
        None,
    }
    pub(super) type Result<T = ()> = ::std::result::Result<T, u8>;
    pub(super) use Option::{None, Some};
}

#[derive(Debug, Clone, Default, PartialEq, Generate)]
struct Count(#[with(0..9)] u8);

#[autotest]
#[invariant(|s| s.0 < 9, except(containers))]
impl Count {
    #[atomic]
    #[requires(allowed)]
    fn r#try(&mut self, r#type: u8, allowed: bool) -> Result {
        if r#type > 8 || !allowed {
            return Result::Err(r#type);
        }
        self.0 = r#type;
        Result::Ok(())
    }
    fn containers(&mut self, _: Vec<u8>, _: Option<u8>, _: &Box<str>, _: Box<u8>, _: String) -> Vec<(u8, u8)> {
        Vec((0, 0))
    }
    #[idempotent]
    fn clear(&mut self) -> Option<(u8, u8)> {
        if ::std::mem::take(&mut self.0) > 0 { Some((0, 0)) } else { None }
    }
}

/// The user's own macros under the names of attributes.
mod own_macros {
    use ::autotest::prelude::*;

    macro_rules! within {
        ($value:expr, $most:expr) => {
            $value <= $most
        };
    }
    macro_rules! idempotent {
        () => {
            3
        };
    }

    #[derive(::std::fmt::Debug, ::std::default::Default, ::std::cmp::PartialEq)]
    struct Dial(u8);

    #[autotest]
    #[invariant(|d| within!(d.0, 3))]
    impl Dial {
        #[idempotent]
        fn turn_up(&mut self) {
            self.0 = idempotent!();
        }
    }
}
