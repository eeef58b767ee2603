//! Each way to take a closure.

use autotest::prelude::*;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::io;
use std::panic::UnwindSafe;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;
type LocalBoxFuture<T> = Pin<Box<dyn Future<Output = Option<T>>>>;

struct Socket;

struct Draft<'a>(&'a mut u8);

#[derive(Debug, Default)]
struct Called(u8);

// The law is vacuous unless each method is called.
#[autotest(cases = 50, steps = 30)]
#[never_panics]
impl Called {
    fn inline<F: FnOnce() -> T, T>(&mut self, make: F) -> T {
        make()
    }
    fn binder<F>(&mut self, test: F) -> bool
    where
        for<'a> F: Fn(&'a str, &mut [u8], Draft<'_>) -> bool + Send,
    {
        test("a", &mut [], Draft(&mut self.0))
    }
    fn open_error<T: Debug, E>(&mut self, mut work: impl FnMut() -> Result<T, E>) -> Option<E>
    where
        E: Error + Send + 'static,
    {
        work().err()
    }
    fn shown_error<E: Display>(&mut self, work: impl Fn(u8) -> Result<(), E>) {
        drop(work(1));
    }
    fn errors(&mut self, a: impl Fn() -> io::Result<u8>, b: impl Fn() -> Result<u8, Box<dyn Error>> + Send + Sync) {
        drop((a(), a(), b(), b()));
    }
    fn marked(&mut self, a: impl Fn() -> u8 + Copy + UnwindSafe, b: impl FnMut() -> Rc<u8> + Clone + Send + 'static) {
        drop((a, a(), b.clone()()));
    }
    fn lent<F: Fn(u8) -> u8 + ?Sized>(
        &mut self,
        a: &F,
        b: &mut impl FnMut(),
        c: &dyn Fn(&u8),
        d: &mut dyn FnMut() -> u8,
    ) {
        b();
        c(&a(d()));
    }
    fn borrowed_by_the_result<'a>(&'a mut self, f: &'a (dyn Fn(u8) -> u8 + Sync)) -> impl Iterator<Item = u8> + 'a {
        (0..3).map(f)
    }
    fn owned(
        &mut self,
        a: Box<dyn FnOnce(String) -> String + Send>,
        b: Arc<dyn Fn() + Send + Sync + 'static>,
        c: Rc<dyn Fn()>,
    ) {
        drop((a(String::new()), b(), c()));
    }
    #[allow(clippy::borrowed_box)]
    fn nested(
        &mut self,
        _: Option<Box<dyn Fn() -> u8>>,
        _: &[Box<dyn FnMut()>],
        a: &Box<dyn Fn()>,
        b: &'static dyn Fn(),
    ) {
        a();
        b();
    }
    fn named_twice<F: Fn() -> u8 + Send>(&mut self, a: F, b: F, _: Option<impl FnOnce(&u8)>) -> Vec<F> {
        vec![a, b]
    }
    fn unnamed_result(&mut self, f: impl Fn(u8) -> u8) -> impl Fn(u8) -> u8 {
        f
    }
    #[allow(elided_lifetimes_in_paths)]
    fn hidden_lifetimes(&mut self, a: impl Fn(&str) -> Cow<str>, b: impl Fn(&mut Draft, &mut Vec<&str>, &dyn Display)) {
        b(&mut Draft(&mut self.0), &mut vec![&*a("")], &1);
    }
    fn compared(&mut self, by: impl Fn(&Socket, &Socket) -> Option<Ordering>) {
        assert_eq!(by(&Socket, &Socket), Some(Ordering::Equal));
    }
    fn itself(&mut self, change: impl FnOnce(&mut Self, &mut Socket) -> Option<Self>) {
        let _ = change(self, &mut Socket);
    }
    async fn future<F, Fut, T, E>(&mut self, work: F) -> bool
    where
        F: Fn() -> Fut,
        Fut: Future<Output = Result<T, E>> + Send + 'static,
    {
        work().await.is_ok()
    }
    async fn async_closures(
        &mut self,
        a: impl AsyncFn(&str) -> u8,
        mut b: impl AsyncFnMut(&mut u8),
        c: impl AsyncFnOnce(),
    ) {
        self.0 = a("").await;
        b(&mut self.0).await;
        c().await;
    }
    async fn boxed_futures(
        &mut self,
        a: impl for<'a> Fn(&'a u8) -> BoxFuture<'a, u8>,
        b: &(dyn Fn(&u8) -> Pin<Box<dyn Future<Output = ()> + '_>> + Sync),
        c: Box<dyn Fn() -> LocalBoxFuture<u8>>,
    ) {
        b(&a(&self.0).await).await;
        let _ = c().await;
    }
    #[requires(test(&0) || !test(&0))]
    #[ensures(|_, new| new.0 == make(limit))]
    fn named_by_laws(&mut self, limit: u8, #[with(0..=limit)] make: impl Fn(u8) -> u8, test: &dyn Fn(&u8) -> bool) {
        let _ = test(&0);
        self.0 = make(limit);
        assert!(self.0 <= limit);
    }
}

#[derive(Debug, Default)]
struct LeftOut(u8);

#[autotest(cases = 5, concurrent = 2)]
impl LeftOut {
    #[never_panics]
    fn on_threads(&self, make: &dyn Fn() -> Rc<u8>) {
        drop(make());
    }
    fn unmade(&mut self, _: impl Fn() -> Socket, _: Box<dyn Fn() -> Result<u8, Socket> + Send>) {}
    fn borrows(&mut self, _: impl Fn(&str) -> &str, _: Box<dyn Fn(&str) -> &str>) {}
    fn open_input<A>(&mut self, _: impl Fn(A)) {}
    fn unmet<T: Iterator>(&mut self, _: impl Fn() -> T) {}
    fn other_bound(&mut self, _: impl Fn() + Debug) {}
    fn curried<F: Fn() -> G, G: Fn()>(&mut self, _: F) {}
    fn open_future<F: Fn() -> Fut, Fut: Future>(&mut self, _: F) {}
    fn cloned_in_a_list<F: Fn() + Clone>(&mut self, _: Vec<F>, _: Option<&dyn Fn()>) {}
    fn unsent<F: Fn() -> T, T: Into<Rc<u8>> + Send>(&mut self, _: F) {}
}

#[derive(Generate)]
struct Hook {
    change: Box<dyn Fn(&mut u8) -> u8>,
}

#[derive(Generate)]
struct GenericHook<T>(Box<dyn Fn(&mut T) -> T>);

#[property(should_fail)]
fn a_field_is_made_up(hook: Hook) -> bool {
    (hook.change)(&mut 0) == 0
}

#[idempotent(T = u8, cases = 20)]
#[never_panics(T = u8, cases = 20)]
fn filtered<T, F: FnMut(&T) -> bool>(items: Vec<T>, keeps: F) -> Vec<T> {
    items.into_iter().filter(keeps).collect()
}

#[derive(Debug, Default, Clone)]
struct Stack<T>(Vec<T>);

#[autotest(T = u8, cases = 20)]
#[never_panics]
impl<T> Stack<T> {
    fn from_fn(#[with(0..4)] length: usize, make: impl FnMut(usize) -> T) -> Self {
        Self((0..length).map(make).collect())
    }
    fn map<U>(self, change: impl FnMut(T) -> U) -> Stack<U> {
        Stack(self.0.into_iter().map(change).collect())
    }
    fn fold<A>(&self, first: A, add: impl FnMut(A, &T) -> A) -> A {
        self.0.iter().fold(first, add)
    }
    fn sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        self.0.sort_by_key(key);
    }
    fn last_or_push(&mut self, make: impl FnOnce() -> T) -> &mut T {
        if self.0.is_empty() {
            self.0.push(make());
        }
        &mut self.0[0]
    }
}
