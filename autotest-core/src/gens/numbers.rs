//! Numbers, characters and durations, whole or in ranges.

use super::{Form, Gen, Generate, Generator, combinators::tree};
use crate::draw::Source;
use crate::draw::{Mismatch, Span};
use crate::host::discard;
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::time::Duration;

pub(super) const EMPTY_RANGE: &str = "the range or list to draw from was empty";

/// A type whose ranges are generators.
pub trait Ranged: Copy + PartialOrd {
    const FORM: Form = Form::Scalar;
    const IS_BYTE: bool = false;

    /// The value just below this one, which is not the least.
    fn before(self) -> Self;
    fn between(source: &mut Source, low: Self, high: Self) -> Self;
}

/// An integer type, whose open-ended ranges are generators too.
pub trait Integer: Ranged {
    const LEAST: Self;
    fn at_least(source: &mut Source, low: Self) -> Self;
    fn at_most(source: &mut Source, high: Self) -> Self;
}

macro_rules! integers {
    ($($type:ty: $span:expr),*) => {$(
        impl Generate for $type {
            const FORM: Form = Form::Scalar;
            const IS_BYTE: bool = <Self as Ranged>::IS_BYTE;

            fn generate(source: &mut Source) -> Self {
                source.integer(&const { $span }) as Self
            }
        }

        impl Ranged for $type {
            const IS_BYTE: bool = Self::MIN == 0 && Self::BITS == 8;

            fn before(self) -> Self {
                self - 1
            }

            fn between(source: &mut Source, low: Self, high: Self) -> Self {
                source.integer(&Span::written(low as i128, high as i128)) as Self
            }
        }

        impl Integer for $type {
            const LEAST: Self = Self::MIN;

            fn at_least(source: &mut Source, low: Self) -> Self {
                source.integer(&$span.starting_at(low as i128)) as Self
            }

            fn at_most(source: &mut Source, high: Self) -> Self {
                source.integer(&$span.ending_at(high as i128)) as Self
            }
        }
    )*};
    ($($type:ty),*) => {
        integers!($($type: Span::of_type(<$type>::MIN as i128, <$type>::MAX as i128, <$type>::BITS)),*);
    };
}
integers!(u8, u16, u32, u64, i8, i16, i32, i64, i128, isize);
integers!(usize: Span::of_size());

/// A choice holds an `i128`, so the top half of `u128` wraps around to the negative numbers.
impl Generate for u128 {
    const FORM: Form = Form::Scalar;

    fn generate(source: &mut Source) -> Self {
        source.integer(&Span::with_ordinary(i128::MIN, i128::MAX, 0, u64::MAX.into())) as Self
    }
}

impl Ranged for u128 {
    fn before(self) -> Self {
        self - 1
    }

    fn between(source: &mut Source, low: Self, high: Self) -> Self {
        if let Ok(high) = i128::try_from(high) {
            return i128::between(source, low as i128, high) as Self;
        }
        if low > i128::MAX as Self {
            return i128::between(source, low as i128, high as i128) as Self;
        }
        // As choices the range is two stretches, with a gap around zero.
        let at = source.position();
        let drawn = i128::between(source, i128::MIN, i128::MAX) as Self;
        if (low..=high).contains(&drawn) {
            return drawn;
        }
        source.note(Mismatch::OutOfRange);
        let value = if drawn < low { low + drawn % (high - low + 1) } else { high - !drawn % (high - low + 1) };
        // The tape holds the value itself, or a token would mean another once the range is widened.
        source.amend(at, value as i128);
        value
    }
}

impl Integer for u128 {
    const LEAST: Self = 0;

    fn at_least(source: &mut Source, low: Self) -> Self {
        let Ok(low) = i128::try_from(low) else { return Self::between(source, low, Self::MAX) };
        source.integer(&Span::with_ordinary(0, i128::MAX, 0, u64::MAX.into()).starting_at(low)) as Self
    }

    fn at_most(source: &mut Source, high: Self) -> Self {
        Self::between(source, 0, high)
    }
}

macro_rules! non_zero {
    ($($type:ty),*) => {$(
        impl Generate for NonZero<$type> {
            const FORM: Form = Form::Scalar;

            fn generate(source: &mut Source) -> Self {
                Self::new(<$type>::generate(source)).unwrap_or(const { Self::new(1).unwrap() })
            }
        }
    )*};
}
non_zero!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! wrappers {
    ($($wrapper:ident),*) => {$(
        impl<T: Generate> Generate for $wrapper<T> {
            const FORM: Form = Form::Tree;

            fn generate(source: &mut Source) -> Self {
                Self(source.any())
            }
        }
    )*};
}
wrappers!(Wrapping, Saturating);

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Generate for $type {
            const FORM: Form = Form::Scalar;

            fn generate(source: &mut Source) -> Self {
                source.float(Self::MIN.into(), Self::MAX.into(), false) as Self
            }
        }

        impl Ranged for $type {
            fn before(self) -> Self {
                self.next_down()
            }

            fn between(source: &mut Source, low: Self, high: Self) -> Self {
                let finite = |bound: Self| bound.clamp(Self::MIN, Self::MAX).into();
                source.float(finite(low), finite(high), true) as Self
            }
        }
    )*};
}
floats!(f32, f64);

/// Any `f32` or `f64`, NaN and the infinities included. Other generators give finite floats only.
pub fn any_float<T: Generate + From<f32>>() -> Gen<impl Generator<Value = T>> {
    tree(|source| {
        source.variant(2, &[], &|_, _| true, |source, position| match position {
            0 => source.any(),
            _ => [f32::INFINITY, f32::NEG_INFINITY, f32::NAN][source.pick(3)].into(),
        })
    })
}

impl Generate for bool {
    const FORM: Form = Form::Scalar;

    fn generate(source: &mut Source) -> Self {
        source.boolean()
    }
}

impl Generate for char {
    const FORM: Form = Form::Scalar;

    fn generate(source: &mut Source) -> Self {
        source.character('\0', char::MAX)
    }
}

impl Ranged for char {
    fn before(self) -> Self {
        char::from_u32(self as u32 - 1).unwrap_or('\u{d7ff}')
    }

    fn between(source: &mut Source, low: Self, high: Self) -> Self {
        source.character(low, high)
    }
}

const NANOS: u128 = 1_000_000_000;

/// Whole seconds and a fraction, so that the numbers in the code can stand for seconds.
impl Generate for Duration {
    const FORM: Form = Form::Fields;

    fn generate(source: &mut Source) -> Self {
        let seconds = u64::generate(source);
        Self::new(seconds, fraction(source))
    }
}

/// Nanoseconds: none, whole milliseconds, or any.
pub(super) fn fraction(source: &mut Source) -> u32 {
    source.variant(3, &[], &|_, _| true, |source, position| match position {
        0 => 0,
        1 => u32::between(source, 0, 999) * 1_000_000,
        _ => u32::between(source, 0, NANOS as u32 - 1),
    })
}

impl Ranged for Duration {
    const FORM: Form = Form::Fields;

    fn before(self) -> Self {
        self - Self::from_nanos(1)
    }

    fn between(source: &mut Source, low: Self, high: Self) -> Self {
        let seconds = u64::between(source, low.as_secs(), high.as_secs());
        let least = if seconds == low.as_secs() { low.subsec_nanos() } else { 0 };
        let most = if seconds == high.as_secs() { high.subsec_nanos() } else { NANOS as u32 - 1 };
        let millis = least.div_ceil(1_000_000)..=most / 1_000_000;
        let at = source.position();
        let nanos = source.variant(2, &[], &|_, _| true, |source, position| {
            if position == 0 && !millis.is_empty() {
                return source.draw(millis) * 1_000_000;
            }
            if position == 0 {
                // The tape must name the unit that was used, or a wider range would read nanoseconds as milliseconds.
                source.note(Mismatch::OutOfRange);
                source.amend(at, 1);
            }
            u32::between(source, least, most)
        });
        Self::new(seconds, nanos)
    }
}

macro_rules! ranges {
    ($($range:ident<$bound:ident>: |$it:ident, $source:ident| $empty:expr => $draw:expr;)*) => {$(
        impl<T: $bound> Generator for $range<T> {
            type Value = T;
            const FORM: Form = <T as Ranged>::FORM;
            const IS_BYTE: bool = <T as Ranged>::IS_BYTE;

            fn generate(&self, $source: &mut Source) -> T {
                if self.has_no_values() {
                    discard(EMPTY_RANGE);
                }
                let $it = self;
                $draw
            }

            #[allow(clippy::neg_cmp_op_on_partial_ord, unused_variables, reason = "a NaN bound makes a range empty")]
            fn has_no_values(&self) -> bool {
                let $it = self;
                $empty
            }
        }
    )*};
}
ranges! {
    Range<Ranged>: |range, source| !(range.start < range.end) => T::between(source, range.start, range.end.before());
    RangeInclusive<Ranged>: |range, source| !(*range.start() <= *range.end()) => T::between(source, *range.start(), *range.end());
    RangeFrom<Integer>: |range, source| false => T::at_least(source, range.start);
    RangeTo<Integer>: |range, source| range.end == T::LEAST => T::at_most(source, range.end.before());
    RangeToInclusive<Integer>: |range, source| false => T::at_most(source, range.end);
}
