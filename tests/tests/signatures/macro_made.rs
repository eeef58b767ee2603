//! Blocks, and parts of blocks, that `macro_rules` writes.

use autotest::prelude::*;

macro_rules! counter {
    ($name:ident, $number:ty, $field:ident, $law:expr, $visibility:vis, $constant:item, $body:block, #[$attribute:meta]) => {
        #[derive(Debug, Default, Clone, PartialEq)]
        struct $name { $field: $number }

        #[autotest]
        #[invariant($law)]
        impl $name {
            $constant
            #[monotonic(|s| s.$field)]
            #[requires(|s| s.$field < by)]
            $visibility fn raise(&mut self, #[with(0..Self::MOST)] by: $number, _: Option<&$number>) {
                self.$field = by;
            }
            #[$attribute]
            $visibility fn reset(&mut self) {
                self.$field = Self::least();
            }
            fn least() -> $number $body
        }
    };
}

counter!(Small, u8, count, |s| s.count < 9, pub(crate), const MOST: u8 = 9;, { 0 }, #[idempotent]);
counter!(Large, i64, total, |s| s.total < 900, , const MOST: i64 = 900;, { -1 }, #[never_panics]);
