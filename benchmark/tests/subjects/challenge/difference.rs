//! Two positive numbers, the first at least 10, must not lie a given distance apart.

macro_rules! problem {
    ($name:ident, $forbidden:pat) => {
        mod $name {
            use crate::challenge::{bounded::Number, peers};
            use chaos_theory::make::int_in;

            const MOST: u32 = i32::MAX as u32;
            type Positive = Number<1, MOST>;

            fn holds(&(first, second): &(i32, i32)) -> bool {
                first < 10 || !matches!(first.abs_diff(second), $forbidden)
            }

            #[autotest::property]
            fn by_autotest(#[with(1..=i32::MAX)] first: i32, #[with(1..=i32::MAX)] second: i32) -> bool {
                crate::readings::verdict(holds(&(first, second)))
            }

            #[test]
            fn by_proptest() {
                peers::by_proptest((1..=i32::MAX, 1..=i32::MAX), holds);
            }

            #[test]
            fn by_quickcheck() {
                let property: fn(Positive, Positive) -> bool =
                    |first, second| peers::judge((first.0 as i32, second.0 as i32), holds);
                peers::by_quickcheck(property);
            }

            #[test]
            fn by_chaos_theory() {
                peers::by_chaos_theory(
                    |source| (source.any_of("first", int_in(1..)), source.any_of("second", int_in(1..))),
                    holds,
                );
            }
        }
    };
}

problem!(zero, 0);
problem!(small, 1..=4);
problem!(one, 1);
