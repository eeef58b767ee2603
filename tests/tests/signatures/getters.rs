//! Methods that only `never_panics` calls.

use autotest::prelude::*;
use std::borrow::Cow;
use std::cell::{Ref, RefCell};
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::pin::Pin;
use std::rc::Rc;

#[derive(Debug, Default, Clone)]
struct Shelf<'a, T> {
    items: Vec<T>,
    name: Cow<'a, str>,
    note: RefCell<String>,
}

#[autotest(T = u8, cases = 50)]
#[never_panics]
impl<'a, T: Clone + Debug> Shelf<'a, T> {
    fn name(&self) -> &Cow<'a, str> {
        &self.name
    }

    fn longer<'b>(&'b self, other: &'b str) -> &'b str {
        if other.len() > self.name.len() { other } else { &self.name }
    }

    fn note(&self) -> Ref<'_, String> {
        self.note.borrow()
    }

    fn shorter(&self) -> (Shelf<'_, T>, usize) {
        (Shelf { items: Vec::new(), name: Cow::Borrowed(&self.name), note: RefCell::default() }, 0)
    }

    fn beside<'b>(self, text: &'b str) -> (&'b str, Self) {
        (text, self)
    }

    fn halves(&self) -> (&[T], &[T]) {
        self.items.split_at(0)
    }

    fn parts(self) -> (Vec<T>, Cow<'a, str>, Box<dyn Debug>) {
        (self.items, self.name, Box::new(()))
    }

    fn many(self) -> (u8, u8, u8, u8, u8, u8, u8, Option<Self>) {
        (0, 0, 0, 0, 0, 0, 0, None)
    }

    fn failing(self) -> Result<(), Box<dyn std::error::Error>> {
        Err(self.name.into())
    }

    fn lent_error(self, why: &str) -> Result<(), &str> {
        Err(why)
    }

    fn lookup(&self) -> impl Fn(usize) -> Option<T> + '_ {
        |at| self.items.get(at).cloned()
    }

    fn later(self) -> Pin<Box<dyn Future<Output = usize>>> {
        Box::pin(std::future::ready(self.items.len()))
    }

    fn pointer(&self) -> *const T {
        self.items.as_ptr()
    }

    fn fill(&self, into: &mut Vec<T>, _: Option<&mut String>, _: &dyn Debug) {
        into.clone_from(&self.items);
    }

    fn text(&self) -> usize
    where
        T: AsRef<str>,
    {
        self.items.iter().map(|item| item.as_ref().len()).sum()
    }

    fn shared(self: Rc<Self>) {}

    fn kept(&'a self) -> &'a str {
        &self.name
    }

    const fn size<const N: usize>(&self) -> usize {
        N
    }
}

#[autotest(T = u8)]
impl<T> fmt::Display for Shelf<'_, T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}

#[autotest(T = u8)]
impl<T> Hash for Shelf<'_, T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

#[autotest(T = u8)]
impl<T> IntoIterator for Shelf<'_, T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.into_iter()
    }
}

/// Reading what `wind` returns would leave it spent.
#[derive(Debug, Default)]
struct Countdown(u8);

#[autotest(cases = 50)]
#[never_panics(should_fail)]
impl Countdown {
    fn wind(self) -> Self {
        assert!(self.0 < 2);
        Self(self.0 + 1)
    }
}

impl Iterator for Countdown {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        self.0 = self.0.checked_sub(1)?;
        Some(self.0)
    }
}
