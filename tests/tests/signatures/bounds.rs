//! Generic blocks and methods, whose bounds may or may not hold for the types under test.

use autotest::prelude::*;
use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::fmt::{Debug, Display};

#[derive(Debug, Default)]
struct Plain;

#[derive(Debug, Default)]
struct Unmet<T>(Vec<T>, u8);

#[autotest(T = Plain)]
impl<T: Default> Unmet<T> {
    #[monotonic(|s| s.0.len())]
    fn grow(&mut self) {
        self.0.push(T::default());
    }
    fn repeat(&mut self)
    where
        T: Clone,
    {
        self.0.extend_from_within(..);
    }
    fn sort(&mut self)
    where
        T: Ord,
        for<'a> &'a T: Display,
    {
        self.0.sort();
    }
    fn nested(&mut self, _: T::Item)
    where
        T: Iterator,
        T::Item: Debug,
    {
    }
    fn sent(&mut self, _: impl Into<std::rc::Rc<u8>> + Send) {}
    fn unsized_target(&mut self, _: impl Borrow<std::ffi::CStr>, _: impl AsRef<std::path::Path>) {}
    fn not_inferred<A: Into<B>, B: Display>(&mut self, _: A) {}
    fn endless<A: Into<Vec<A>>>(&mut self, _: A) {}
    fn in_function<A: Into<u8>>(&mut self, _: A, _: fn(A), _: Box<dyn Fn(&A) -> T>) {}
    fn sized<const N: usize>(&mut self, _: [u8; N]) {}
}

#[derive(Debug, Default, Clone, PartialEq)]
struct Set<K: Ord>(BTreeSet<K>, usize);

#[autotest(K = u8)]
#[invariant(|s| s.0.len() == s.1, name = "a_borrowed_key_is_called", only(insert, remove), should_fail)]
#[invariant(|s| s.0.len() <= s.1, name = "every_method_is_called")]
impl<K: Ord> Set<K> {
    fn insert(&mut self, key: impl Into<K> + Copy)
    where
        K: Debug,
    {
        self.1 += usize::from(self.0.insert(key.into()));
    }
    fn remove<Q: ?Sized + Ord>(&mut self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.0.remove(key)
    }
    fn count<I: IntoIterator<Item = S>, S: AsRef<str>>(&mut self, words: I, more: impl Iterator<Item = impl Into<u8>>) {
        self.1 += words.into_iter().count() + more.count();
    }
}

trait Store: Default {
    type Id: Debug + Ord;
}

impl Store for Plain {
    type Id = u16;
}

#[derive(Debug, Default)]
struct Service<R: Store, const N: usize>(BTreeSet<R::Id>);

#[autotest(R = Plain, N = 3)]
#[invariant(|s| s.0.len() <= N)]
impl<R, const N: usize> Service<R, N>
where
    R: Store,
{
    #[ensures(|_, new, result| result.is_some() || new.0.contains(&id))]
    fn admit(&mut self, id: R::Id) -> Option<R::Id> {
        if self.0.len() == N {
            return Some(id);
        }
        let _ = self.0.insert(id);
        None
    }
}

#[derive(Debug, Default)]
struct Split<T>(Vec<T>);

#[autotest(T = u8)]
impl<T> Split<T> {}

#[autotest(T = &str)]
impl<T: Clone> Split<T> {}

#[test]
#[should_panic(expected = "blocks disagree")]
fn generic_blocks_that_disagree_are_an_error() {
    use autotest::__support::{Declaration, test};
    test("", || Declaration::never_panics().simulate(false).test(std::any::TypeId::of::<Split<u8>>()));
}

#[ensures(|result| result.len() == N, N = 2, T = u8)]
fn filled<T: Default, const N: usize>(_seed: u8) -> Vec<T> {
    (0..N).map(|_| T::default()).collect()
}
