//! How the values of the standard library's types are written, and the probe that finds the way for a type.

use super::Tag;
use crate::draw::{Pen, Spell, Speller};
use crate::sketch::{Definition, Term};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Bound, Range, RangeInclusive};
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};
use std::time::Duration;

macro_rules! spell {
    ($([$($generics:tt)*] $type:ty: |$value:pat_param, $pen:pat_param| $term:expr;)*) => {$(
        impl<$($generics)*> Spell for $type {
            #[inline]
            fn spell(&self, $pen: &mut Pen) -> Term {
                let $value = self;
                $term
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty),*) => {$(spell! {
        [] $type: |number, _| literal(number);
        [] NonZero<$type>: |number, _| Term::Around("std::num::NonZero::new(", vec![literal(number)], ").unwrap()");
    })*};
}
integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

/// For the types whose `Debug` text is a literal.
fn literal(value: &dyn std::fmt::Debug) -> Term {
    Term::Literal(format!("{value:?}"))
}

fn float(name: &str, wide: f64, finite: Term) -> Term {
    match wide {
        f64::INFINITY => Term::of(format!("{name}::INFINITY")),
        f64::NEG_INFINITY => Term::of(format!("{name}::NEG_INFINITY")),
        _ if wide.is_nan() => Term::of(format!("{}{name}::NAN", if wide.is_sign_negative() { "-" } else { "" })),
        _ => finite,
    }
}

fn duration(duration: Duration) -> Term {
    Term::of(match (duration.as_secs(), duration.subsec_nanos()) {
        (seconds, 0) => format!("std::time::Duration::from_secs({seconds})"),
        (seconds, nanos) => format!("std::time::Duration::new({seconds}, {nanos})"),
    })
}

fn items<'a, T: Spell>(pen: &mut Pen, items: impl IntoIterator<Item = &'a T>) -> Vec<Term> {
    let mut terms = Vec::new();
    for item in items {
        terms.push(pen.term(item));
    }
    terms
}

/// A map has its values in the order of its keys, and not as they were drawn.
fn entries<'a, K: Spell, V: Spell>(pen: &mut Pen, entries: impl IntoIterator<Item = (&'a K, &'a V)>) -> Vec<Term> {
    let mut terms = Vec::new();
    pen.is_shuffled = true;
    for (key, value) in entries {
        terms.push(Term::Around("(", vec![pen.term(key), pen.term(value)], ")"));
    }
    terms
}

/// The entries of a hash table, in an order that is the same in each run.
fn table(mut entries: Vec<Term>) -> Term {
    entries.sort_by_cached_key(|entry| format!("{entry:?}"));
    Term::Around(Term::VEC, entries, "].into_iter().collect()")
}

/// A pointer that others share cannot be written alone.
fn shared(owners: usize, open: &'static str, value: Term) -> Term {
    if owners == 1 { value.inside(open) } else { Term::Unknown }
}

fn range(open: &'static str, ends: [Term; 2]) -> Term {
    let [start, end] = ends;
    let field = |name, term| Term::Around(name, vec![term], "");
    match (start, end) {
        (Term::Literal(start), Term::Literal(end)) => Term::of(format!("{start}{open}{end}")),
        (start, end) if open == "..=" => Term::Around("std::ops::RangeInclusive::new(", vec![start, end], ")"),
        (start, end) => Term::Around("std::ops::Range { ", vec![field("start: ", start), field("end: ", end)], " }"),
    }
}

spell! {
    [] (): |_, _| Term::of("()");
    [] bool: |flag, _| literal(flag);
    [] char: |char, _| literal(char);
    [] f32: |number, _| float("f32", f64::from(*number), literal(number));
    [] f64: |number, _| float("f64", *number, literal(number));
    [] Duration: |time, _| duration(*time);
    [] Ordering: |order, _| Term::of(format!("std::cmp::Ordering::{order:?}"));
    [] String: |text, _| Term::String(text.clone());
    [] &'static str: |text, _| literal(text);
    [] Box<str>: |text, _| literal(text).inside("Box::<str>::from(");
    [] Rc<str>: |text, _| literal(text).inside("std::rc::Rc::<str>::from(");
    [] Arc<str>: |text, _| literal(text).inside("std::sync::Arc::<str>::from(");
    [] Cow<'static, str>: |text, _| Term::String(text.to_string()).inside("std::borrow::Cow::Owned(");
    [T: ?Sized + 'static] PhantomData<T>: |_, _| Term::of("std::marker::PhantomData");
    [T: Spell] Option<T>: |option, pen| Term::optional(items(pen, option).pop());
    [T: Spell, E: Spell] Result<T, E>: |result, pen| match result {
        Ok(value) => pen.term(value).inside("Ok("),
        Err(error) => pen.term(error).inside("Err("),
    };
    [T: Spell] Bound<T>: |bound, pen| match bound {
        Bound::Included(value) => pen.term(value).inside("std::ops::Bound::Included("),
        Bound::Excluded(value) => pen.term(value).inside("std::ops::Bound::Excluded("),
        Bound::Unbounded => Term::of("std::ops::Bound::Unbounded"),
    };
    [T: Spell] Range<T>: |it, pen| range("..", [pen.term(&it.start), pen.term(&it.end)]);
    [T: Spell] RangeInclusive<T>: |it, pen| range("..=", [pen.term(it.start()), pen.term(it.end())]);
    [T: Spell] Box<T>: |value, pen| pen.term(&**value).inside(Term::BOX);
    [T: Spell] Rc<T>: |value, pen| shared(Rc::strong_count(value), RC, pen.term(&**value));
    [T: Spell] Arc<T>: |value, pen| shared(Arc::strong_count(value), ARC, pen.term(&**value));
    [T: Spell + Copy] Cell<T>: |cell, pen| pen.term(&cell.get()).inside("std::cell::Cell::new(");
    [T: Spell] RefCell<T>: |cell, pen| cell.try_borrow().map_or(Term::Unknown, |it| pen.term(&*it).inside("std::cell::RefCell::new("));
    [T: Spell] Mutex<T>: |lock, pen| lock.try_lock().map_or(Term::Unknown, |it| pen.term(&*it).inside("std::sync::Mutex::new("));
    [T: Spell] RwLock<T>: |lock, pen| lock.try_read().map_or(Term::Unknown, |it| pen.term(&*it).inside("std::sync::RwLock::new("));
    [T: Spell] Reverse<T>: |value, pen| pen.term(&value.0).inside("std::cmp::Reverse(");
    [T: Spell] Wrapping<T>: |value, pen| pen.term(&value.0).inside("std::num::Wrapping(");
    [T: Spell] Saturating<T>: |value, pen| pen.term(&value.0).inside("std::num::Saturating(");
    [T: Spell, const N: usize] [T; N]: |all, pen| Term::Around("[", items(pen, all), "]");
    [T: Spell] Vec<T>: |all, pen| Term::Around(Term::VEC, items(pen, all), "]");
    [T: Spell] Box<[T]>: |all, pen| Term::Around(Term::VEC, items(pen, all), "].into_boxed_slice()");
    [T: Spell] std::vec::IntoIter<T>: |all, pen| Term::Around(Term::VEC, items(pen, all.as_slice()), "].into_iter()");
    [T: Spell] VecDeque<T>: |all, pen| Term::Around("std::collections::VecDeque::from([", items(pen, all), "])");
    [T: Spell] LinkedList<T>: |all, pen| Term::Around("std::collections::LinkedList::from([", items(pen, all), "])");
    [T: Spell] BTreeSet<T>: |all, pen| Term::Around("std::collections::BTreeSet::from([", items(pen, all), "])");
    [K: Spell, V: Spell] BTreeMap<K, V>: |all, pen| Term::Around("std::collections::BTreeMap::from([", entries(pen, all), "])");
    [T: Spell, H: 'static] HashSet<T, H>: |all, pen| table(items(pen, all));
    [K: Spell, V: Spell, H: 'static] HashMap<K, V, H>: |all, pen| table(entries(pen, all));
}

macro_rules! tuples {
    ($($close:literal ($($item:ident $at:tt)*))*) => {$(spell! {
        [$($item: Spell),*] ($($item,)*): |tuple, pen| Term::Around("(", vec![$(pen.term(&tuple.$at)),*], $close);
    })*};
}
tuples! {
    ",)" (A 0)
    ")" (A 0 B 1)
    ")" (A 0 B 1 C 2)
    ")" (A 0 B 1 C 2 D 3)
    ")" (A 0 B 1 C 2 D 3 E 4)
    ")" (A 0 B 1 C 2 D 3 E 4 F 5)
}

const RC: &str = "std::rc::Rc::new(";
const ARC: &str = "std::sync::Arc::new(";

/// A struct, or a variant of an enum.
pub fn derived(
    definition: &'static Definition,
    type_name: &'static str,
    variant: &'static str,
    fields: &[(&'static str, Term)],
) -> Term {
    Term::Derived(definition, type_name, variant, fields.to_vec())
}

fn opaque<T: 'static>(pen: &mut Pen) -> Term {
    pen.opaque::<T>().unwrap_or_default()
}

impl<T: Spell> Tag<T> {
    #[inline(always)]
    pub fn speller(self) -> Speller<T> {
        |value, pen| pen.term(value)
    }
}

/// The usual containers of values that only the code under test can make.
pub trait OfOpaque<T> {
    fn speller(self) -> Speller<T>;
}

macro_rules! of_opaque {
    ($($tag:ty, $type:ty: |$value:pat_param, $pen:ident| $term:expr;)*) => {$(
        impl<T: 'static> OfOpaque<$type> for $tag {
            #[inline(always)]
            fn speller(self) -> Speller<$type> {
                |$value, $pen| $pen.opaque::<$type>().unwrap_or_else(|| $term)
            }
        }
    )*};
}
// Lookup tries a tag itself, then a reference to it, and then a mutable one.
of_opaque! {
    Tag<Box<T>>, Box<T>: |_, pen| opaque::<T>(pen).inside(Term::BOX);
    Tag<Rc<T>>, Rc<T>: |value, pen| shared(Rc::strong_count(value), RC, opaque::<T>(pen));
    Tag<Arc<T>>, Arc<T>: |value, pen| shared(Arc::strong_count(value), ARC, opaque::<T>(pen));
    Tag<Vec<T>>, Vec<T>: |all, pen| Term::Around(Term::VEC, all.iter().map(|_| opaque::<T>(pen)).collect(), "]");
    Tag<Option<Box<T>>>, Option<Box<T>>: |it, pen| Term::optional(it.as_ref().map(|_| opaque::<T>(pen).inside(Term::BOX)));
    &Tag<Option<T>>, Option<T>: |it, pen| Term::optional(it.as_ref().map(|_| opaque::<T>(pen)));
    &mut Tag<T>, T: |_, pen| opaque::<T>(pen);
}

macro_rules! facts {
    ($($fact:ident: [$($bound:tt)*];)*) => {
        $(impl<T: $($bound)*> Tag<T> {
            pub const $fact: bool = true;
        })*

        /// What holds of a type that fails the bound. Unlike the other probes, these become no machine code.
        pub trait Untrue {
            $(const $fact: bool = false;)*
        }
    };
}
facts! {
    IS_COPY: [Copy];
    IS_CLONE: [Clone];
    IS_ITERATOR: [Iterator];
    IS_FUTURE: [IntoFuture];
    IS_COMPARABLE: [PartialEq + std::fmt::Debug];
}

impl<T: ?Sized> Untrue for Tag<T> {}

/// The compiler's name for what a function returns.
pub fn result_name<R>(_: impl FnOnce() -> R) -> &'static str {
    std::any::type_name::<R>()
}
