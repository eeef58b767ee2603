//! The values that an argument may take, as each peer draws them.

use chaos_theory::{Source, make};
use proptest::strategy::Strategy;
use quickcheck::Gen;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

pub trait Domain<T> {
    fn proptest(self) -> impl Strategy<Value = T>;
    fn quickcheck(self, source: &mut Gen) -> T;
    fn chaos_theory(self, source: &mut Source, label: &str) -> T;
}

/// Every value of a type, from the tool's own generator for it.
pub struct Any<T>(pub PhantomData<T>);

impl<T: proptest::arbitrary::Arbitrary + quickcheck::Arbitrary + chaos_theory::Arbitrary> Domain<T> for Any<T> {
    fn proptest(self) -> impl Strategy<Value = T> {
        proptest::arbitrary::any::<T>()
    }

    fn quickcheck(self, source: &mut Gen) -> T {
        quickcheck::Arbitrary::arbitrary(source)
    }

    fn chaos_theory(self, source: &mut Source, label: &str) -> T {
        source.any(label)
    }
}

macro_rules! integer_ranges {
    ($($integer:ty),*) => {$(
        impl Domain<$integer> for RangeInclusive<$integer> {
            fn proptest(self) -> impl Strategy<Value = $integer> {
                self
            }

            /// quickcheck has no ranges. A remainder keeps its leaning towards zero, or else the range's start.
            fn quickcheck(self, source: &mut Gen) -> $integer {
                let (start, end) = (*self.start() as i128, *self.end() as i128);
                let number = i128::from(<u64 as quickcheck::Arbitrary>::arbitrary(source));
                let offset = if self.contains(&0) { number - start } else { number };
                (start + offset % (end - start + 1)) as $integer
            }

            fn chaos_theory(self, source: &mut Source, label: &str) -> $integer {
                source.any_of(label, make::int_in(self))
            }
        }
    )*};
}
integer_ranges!(i8, i16, i32, i64, u8, u32, usize);
