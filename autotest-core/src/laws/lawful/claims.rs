//! The traits that a type is said to keep the laws of, and those laws.

use super::standing::Standing;
use crate::plan::cast;
use crate::tape::hash;
use std::any::Any;
use std::cmp::Ordering::{self, Equal, Greater};
use std::hash::{Hash, Hasher};

type Values<const N: usize> = [Box<dyn Any>; N];
type Relation<T> = fn(&dyn Any, &dyn Any) -> T;

/// What is broken, in terms of the values `a`, `b` and `c`.
pub(super) type Broken = Option<String>;

/// Each trait brings the laws of those that it builds on.
#[derive(Clone, Copy, Default)]
pub struct Claims {
    /// `==` and `!=`.
    equality: Option<Relation<[bool; 2]>>,
    is_reflexive: bool,
    /// `partial_cmp`, and `<`, `<=`, `>` and `>=`.
    order: Option<Relation<(Option<Ordering>, [bool; 4])>>,
    total_order: Option<Relation<Ordering>>,
    /// `min` and `max`, which take their arguments.
    extremes: Option<fn(Values<4>) -> Values<2>>,
    hash: Option<fn(&dyn Any) -> u64>,
    /// A clone of the first value, and a clone of the second that `clone_from` has made one too.
    pub(super) clones: Option<Relation<Values<2>>>,
}

/// Tells `write(b"ab")` from two writes, as any `Hasher` may.
struct Exacting(u64);

impl Hasher for Exacting {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = hash::combine(self.0, hash::of_bytes(bytes));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Claims {
    pub fn partial_eq<T: PartialEq + 'static>(self) -> Self {
        Self { equality: Some(|a, b| [cast::<T>(a) == cast::<T>(b), cast::<T>(a) != cast::<T>(b)]), ..self }
    }

    pub fn eq<T: Eq + 'static>(self) -> Self {
        Self { is_reflexive: true, ..self.partial_eq::<T>() }
    }

    pub fn partial_ord<T: PartialOrd + 'static>(self) -> Self {
        let order: Relation<_> = |a, b| {
            let (a, b) = (cast::<T>(a), cast::<T>(b));
            (a.partial_cmp(b), [a < b, a <= b, a > b, a >= b])
        };
        Self { order: Some(order), ..self.partial_eq::<T>() }
    }

    pub fn ord<T: Ord + 'static>(self) -> Self {
        Self {
            total_order: Some(|a, b| cast::<T>(a).cmp(cast(b))),
            extremes: Some(|values| {
                let [a, b, c, d] = values.map(|value| *value.downcast::<T>().expect("it is a clone of the state"));
                [Box::new(a.min(b)), Box::new(c.max(d))]
            }),
            ..self.eq::<T>().partial_ord::<T>()
        }
    }

    pub fn hash<T: Hash + PartialEq + 'static>(self) -> Self {
        let hash = |value: &dyn Any| {
            let mut hasher = Exacting(0);
            cast::<T>(value).hash(&mut hasher);
            hasher.finish()
        };
        Self { hash: Some(hash), ..self.partial_eq::<T>() }
    }

    pub fn clone_of<T: Clone + 'static>(self) -> Self {
        let clones: Relation<Values<2>> = |a, b| {
            let mut overwritten = cast::<T>(b).clone();
            overwritten.clone_from(cast(a));
            [Box::new(cast::<T>(a).clone()), Box::new(overwritten)]
        };
        Self { clones: Some(clones), ..self }
    }

    pub(super) fn standing(&self, a: &dyn Any, b: &dyn Any) -> Standing {
        Standing {
            is_equal: self.equality.is_some_and(|equality| equality(a, b)[0]),
            order: self.order.and_then(|order| order(a, b).0),
        }
    }

    pub(super) fn of_one(&self, a: &dyn Any) -> Broken {
        if self.is_reflexive && !self.standing(a, a).is_equal {
            return Some("`a == a` is false".to_owned());
        }
        self.of_two(a, a).map(|broken| format!("{broken}, where `b` is `a` itself"))
    }

    /// What `a` and `b` break, taken in this order.
    pub(super) fn of_two(&self, a: &dyn Any, b: &dyn Any) -> Broken {
        let equality = self.equality?;
        let [equal, unequal] = equality(a, b);
        if equal == unequal {
            return Some(format!("`a == b` and `a != b` are both {equal}"));
        }
        if equal && !equality(b, a)[0] {
            return Some("`a == b`, but `b != a`".to_owned());
        }
        if equal && self.hash.is_some_and(|hash| hash(a) != hash(b)) {
            return Some("`a == b`, but their hashes differ".to_owned());
        }
        self.of_order(a, b, equal)
    }

    fn of_order(&self, a: &dyn Any, b: &dyn Any, equal: bool) -> Broken {
        let order = self.order?;
        let (forth, operators) = order(a, b);
        let but = |what: String| Some(format!("`a.partial_cmp(&b)` is {forth:?}, but {what}"));
        if let Some(total) = self.total_order.map(|cmp| cmp(a, b)).filter(|&total| Some(total) != forth) {
            return but(format!("`a.cmp(&b)` is {total:?}"));
        }
        if equal != (forth == Some(Equal)) {
            return but(format!("`a == b` is {equal}"));
        }
        let back = order(b, a).0;
        if back != forth.map(Ordering::reverse) {
            return but(format!("`b.partial_cmp(&a)` is {back:?}"));
        }
        let expected = [Ordering::is_lt, Ordering::is_le, Ordering::is_gt, Ordering::is_ge];
        let wrong = (0..4).find(|&at| operators[at] != forth.is_some_and(expected[at]))?;
        but(format!("`a {} b` is {}", ["<", "<=", ">", ">="][wrong], operators[wrong]))
    }

    pub(super) fn of_extremes(&self, a: &dyn Any, b: &dyn Any, clone: fn(&dyn Any) -> Box<dyn Any>) -> Broken {
        let (cmp, extremes) = (self.total_order?, self.extremes?);
        let copies = [a, b, a, b].map(clone);
        // A faulty clone is for `Clone` to answer for.
        if cmp(&*copies[0], a) != Equal || cmp(&*copies[1], b) != Equal {
            return None;
        }
        let ([min, max], (lesser, greater)) = (extremes(copies), if cmp(a, b) == Greater { (b, a) } else { (a, b) });
        let wrong = [
            (cmp(&*min, lesser), "`a.min(b)` is not the lesser"),
            (cmp(&*max, greater), "`a.max(b)` is not the greater"),
        ];
        wrong.iter().find(|wrong| wrong.0 != Equal).map(|wrong| format!("{} of the two", wrong.1))
    }
}
