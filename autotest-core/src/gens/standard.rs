//! The standard library's other types: tuples, options, pointers, cells and ranges.
//!
//! Paths and socket addresses are left out on purpose, as they reach real files and hosts.

use super::{Form, Generate, Generator};
use crate::draw::Source;
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::cmp::{Ordering, Reverse};
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeInclusive};
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, SystemTime};

/// `None`, or what `some` draws.
pub(crate) fn optional<T>(source: &mut Source, some: impl FnOnce(&mut Source) -> T) -> Option<T> {
    source.variant(2, &[], &|position, _| position == 0, |source, position| (position == 1).then(|| some(source)))
}

impl<T: Generate> Generate for Option<T> {
    const FORM: Form = Form::Tree;

    fn generate(source: &mut Source) -> Self {
        optional(source, Source::any)
    }
}

impl<T: Generate, E: Generate> Generate for Result<T, E> {
    const FORM: Form = Form::Tree;

    fn generate(source: &mut Source) -> Self {
        let ends_within = |position, depth| if position == 0 { T::ends_within(depth) } else { E::ends_within(depth) };
        source.variant(
            2,
            &[],
            &ends_within,
            |source, position| if position == 0 { Ok(source.any()) } else { Err(source.any()) },
        )
    }

    fn ends_within(depth: u8) -> bool {
        T::ends_within(depth) || E::ends_within(depth)
    }
}

impl<T: Generate> Generate for Bound<T> {
    const FORM: Form = Form::Tree;

    fn generate(source: &mut Source) -> Self {
        source.variant(3, &[], &|position, _| position == 2, |source, position| match position {
            0 => Self::Included(source.any()),
            1 => Self::Excluded(source.any()),
            _ => Self::Unbounded,
        })
    }
}

/// Types that are made from one value of another.
macro_rules! converted {
    ($([$($generics:tt)*] $type:ty: $inner:ty => $convert:expr;)*) => {$(
        impl<$($generics)*> Generate for $type {
            const FORM: Form = Form::Tree;

            fn generate(source: &mut Source) -> Self {
                $convert(source.any::<$inner>())
            }

            fn ends_within(depth: u8) -> bool {
                <$inner>::ends_within(depth)
            }
        }
    )*};
}
converted! {
    [T: Generate] Box<T>: T => Box::new;
    [T: Generate] Rc<T>: T => Rc::new;
    [T: Generate] Arc<T>: T => Arc::new;
    [T: Generate] Cell<T>: T => Cell::new;
    [T: Generate] RefCell<T>: T => RefCell::new;
    [T: Generate] Mutex<T>: T => Mutex::new;
    [T: Generate] RwLock<T>: T => RwLock::new;
    [T: Generate] Reverse<T>: T => Reverse;
    [T: ?Sized + 'static] PhantomData<T>: () => |()| PhantomData;
    [T: ToOwned<Owned: Generate> + ?Sized] Cow<'static, T>: T::Owned => Cow::Owned;
    [T: Generate + PartialOrd] Range<T>: (T, T) => |(a, b)| if b < a { b..a } else { a..b };
    [T: Generate + PartialOrd] RangeInclusive<T>: (T, T) => |(a, b)| if b < a { b..=a } else { a..=b };
    [] Box<str>: String => Into::into;
    [] Rc<str>: String => Into::into;
    [] Arc<str>: String => Into::into;
    [] std::ffi::OsString: String => Into::into;
    [] &'static str: String => |text: String| &*text.leak();
    [T: Generate] &'static [T]: Vec<T> => |items: Vec<T>| &*items.leak();
    [T: Generate] &'static T: T => |value| &*Box::leak(Box::new(value));
    [] SystemTime: Duration => |since: Duration| SystemTime::UNIX_EPOCH + since.min(Duration::from_secs(1 << 37));
}

impl Generate for Ordering {
    const FORM: Form = Form::Scalar;

    fn generate(source: &mut Source) -> Self {
        [Self::Less, Self::Equal, Self::Greater][source.pick(3)]
    }
}

impl<T: Generate, const N: usize> Generate for [T; N] {
    const FORM: Form = Form::Fields;

    fn generate(source: &mut Source) -> Self {
        std::array::from_fn(|_| source.any())
    }

    fn ends_within(depth: u8) -> bool {
        N == 0 || T::ends_within(depth)
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt)*))*) => {$(
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<$($item: Generate),*> Generate for ($($item,)*) {
            const FORM: Form = Form::Fields;

            fn generate(source: &mut Source) -> Self {
                ($(source.any::<$item>(),)*)
            }

            fn ends_within(depth: u8) -> bool {
                true $(&& $item::ends_within(depth))*
            }
        }

        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<$($item: Generator),*> Generator for ($($item,)*) {
            type Value = ($($item::Value,)*);
            const FORM: Form = Form::Fields;
            const IS_TUPLE: bool = true;

            fn generate(&self, source: &mut Source) -> Self::Value {
                ($(source.draw(&self.$index),)*)
            }

            fn has_no_values(&self) -> bool {
                false $(|| self.$index.has_no_values())*
            }
        }
    )*};
}
tuples! {
    ()
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11)
}
