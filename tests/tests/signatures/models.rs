//! Shapes of methods and models that `mirrors` must take. Each law passes only if its results were judged alike.

#![allow(clippy::unnecessary_wraps, clippy::unused_async)]

use autotest::prelude::*;
use std::borrow::Cow;
use std::cell::{Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::rc::Rc;

type Outcome<T> = Result<T, Full>;
type Pair = (u8, Option<String>);

#[derive(Debug)]
pub struct Full;

#[derive(Debug, Default)]
pub struct Words<'a>(Vec<&'a str>);

#[autotest(cases = 20, steps = 8)]
#[mirrors(Vec<&'a str>)]
impl<'a> Words<'a> {
    pub fn push(&mut self, word: &'a str) {
        self.0.push(word);
    }

    pub fn first(&self) -> Option<&'a str> {
        self.0.first().copied()
    }

    pub fn join(&self, separator: &str) -> Cow<'_, str> {
        self.0.join(separator).into()
    }

    #[mirrors(|words| words.iter().map(|word| word.len()).collect())]
    pub fn lengths(&self) -> BTreeSet<usize> {
        self.0.iter().map(|word| word.len()).collect()
    }

    #[mirrors(Vec::len)]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    #[cfg(any())]
    pub fn gone(&self) -> Gone {}
}

#[derive(Debug, Default)]
pub struct Names(RefCell<HashMap<u8, String>>);

#[autotest(cases = 50, steps = 8)]
#[mirrors(BTreeMap<u8, String>)]
impl Names {
    #[mirrors(|| BTreeMap::new())]
    pub fn limited(most: u8) -> Outcome<Self> {
        if most > 0 { Ok(Self::default()) } else { Err(Full) }
    }

    pub fn insert(&self, key: u8, name: String) -> Option<String> {
        self.0.borrow_mut().insert(key, name)
    }

    pub fn get(&self, key: &u8) -> Option<Ref<'_, String>> {
        Ref::filter_map(self.0.borrow(), |names| names.get(key)).ok()
    }

    #[mirrors(|names| names.get(&key))]
    pub fn shared(&self, key: u8) -> Option<Rc<str>> {
        self.0.borrow().get(&key).map(|name| name.as_str().into())
    }

    #[mirrors(|names| Ok::<_, ()>((key, names.get(&key))))]
    pub fn pair(&self, key: u8) -> Outcome<Pair> {
        Ok((key, self.0.borrow().get(&key).cloned()))
    }

    #[mirrors(unordered)]
    pub fn iter(&self) -> Box<dyn Iterator<Item = (u8, String)>> {
        Box::new(self.0.borrow().clone().into_iter())
    }

    #[mirrors(|names| names.extend(entries.into_iter().map(|(key, name)| (key, name.to_string()))))]
    pub fn load(&mut self, entries: impl IntoIterator<Item = (u8, char)>) {
        self.0.get_mut().extend(entries.into_iter().map(|(key, name)| (key, name.to_string())));
    }

    #[mirrors(async |names| names.len())]
    pub async fn size(&self) -> usize {
        self.0.borrow().len()
    }

    #[mirrors(unordered)]
    pub fn into_values(self) -> Vec<String> {
        self.0.into_inner().into_values().collect()
    }
}

#[derive(Debug, Default, Clone)]
pub struct Queue(Vec<u8>);

#[autotest(cases = 50, steps = 8)]
#[mirrors(VecDeque<u8>)]
impl Queue {
    #[mirrors(|queue| { queue.push_back(item); })]
    pub fn add(&mut self, item: u8) -> &mut Self {
        self.0.push(item);
        self
    }

    #[mirrors(|queue| { let back = queue.split_off(queue.len() / 2); (std::mem::take(queue), back) })]
    pub fn halves(mut self) -> (Self, Self) {
        let back = self.0.split_off(self.0.len() / 2);
        (self, Self(back))
    }

    #[mirrors(|queue| queue.pop_front().map(|item| (item, ())))]
    pub fn uncons(&self) -> Option<(u8, Self)> {
        self.0.split_first().map(|(first, rest)| (*first, Self(rest.to_vec())))
    }

    #[mirrors(|queue| queue.make_contiguous().chunks(2))]
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = Vec<&u8>> {
        self.0.chunks(2).map(|pair| pair.iter().collect())
    }

    pub fn contains(&self, #[with(0..2)] item: &u8) -> bool {
        self.0.contains(item)
    }
}

#[autotest]
#[mirrors(VecDeque<u8>)]
impl std::ops::Index<usize> for Queue {
    type Output = u8;

    fn index(&self, at: usize) -> &Self::Output {
        &self.0[at]
    }
}

#[autotest]
#[mirrors(VecDeque<u8>)]
impl Extend<u8> for Queue {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, items: I) {
        self.0.extend(items);
    }
}

#[autotest]
#[mirrors(VecDeque<u8>)]
impl From<Vec<u8>> for Queue {
    fn from(items: Vec<u8>) -> Self {
        Self(items)
    }
}

#[autotest]
#[mirrors(VecDeque<u8>)]
impl Clone for Twin {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

#[derive(Debug)]
pub struct Twin(VecDeque<u8>);

#[autotest(cases = 20, steps = 8, start = || Twin(VecDeque::new()))]
#[mirrors(VecDeque<u8>)]
impl Twin {
    pub fn push_front(&mut self, item: u8) {
        self.0.push_front(item);
    }

    pub fn back(&self) -> Option<&u8> {
        self.0.back()
    }
}

/// It has no operations, so its state need not change.
#[derive(Debug)]
pub struct Text(Box<[char]>);

#[autotest(cases = 20, steps = 8)]
#[mirrors(String)]
impl Text {
    #[mirrors(String::from)]
    pub fn new(text: &str) -> Self {
        Self(text.chars().collect())
    }

    pub fn chars(&self) -> impl DoubleEndedIterator<Item = &char> {
        self.0.iter()
    }
}

#[derive(Debug, Default)]
pub struct Tickets(u32);

#[derive(Debug, Default)]
pub struct Stubs(Vec<bool>);

impl Stubs {
    fn issue(&mut self) -> (usize, bool) {
        self.0.push(true);
        (self.0.len() - 1, self.0.len() == 1)
    }

    fn is_first(&self, stub: &usize) -> bool {
        *stub == 0
    }
}

/// The model's method takes the model's type of number, so those numbers are ids.
#[autotest(cases = 20, steps = 8)]
#[mirrors(Stubs)]
impl Tickets {
    pub fn is_first(&self, ticket: &u32) -> bool {
        *ticket == 10
    }

    pub fn issue(&mut self) -> (u32, bool) {
        self.0 += 10;
        (self.0, self.0 == 10)
    }
}
