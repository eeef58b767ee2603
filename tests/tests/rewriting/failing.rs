//! `#[may_fail]` on plain functions.

use crate::stage::Fate::{Fails, LosesReply, Succeeds};
use crate::stage::{fated, note, sites, trace};
use autotest::prelude::*;
use std::io;

#[derive(Debug, PartialEq)]
enum Error {
    Down(&'static str),
    Missing(usize),
}

type StoreResult<T> = Result<T, Error>;
type Reply = Result<(), Error>;

#[derive(Debug, PartialEq)]
struct SearchResult;

struct Store {
    name: &'static str,
    rows: Vec<String>,
}

#[may_fail(Error::Down(self.name), crate = crate::stage)]
impl Store {
    fn new() -> Self {
        Self { name: "main", rows: vec!["first".to_owned()] }
    }

    fn push(&mut self, row: String) -> StoreResult<usize> {
        if row.is_empty() {
            return Ok(0);
        }
        self.rows.push(row);
        Ok(self.rows.len())
    }

    fn get(&self, at: usize) -> Result<&str, Error> {
        Ok(self.rows.get(at).ok_or(Error::Missing(at))?)
    }

    #[may_fail(Error::Missing(at), crate = crate::stage)]
    fn get_mut(&mut self, at: usize) -> Result<&mut String, Error> {
        self.rows.get_mut(at).ok_or(Error::Missing(at))
    }

    #[may_fail(Error::Missing(row.len()), cleanly, crate = crate::stage)]
    fn append(&mut self, row: String) -> Reply {
        self.rows.push(row);
        Ok(())
    }

    fn search(&self) -> SearchResult {
        SearchResult
    }
}

#[test]
fn a_call_fails_before_its_body_or_after_it() {
    for (fate, result, rows) in
        [(Succeeds, Ok(2), 2), (Fails, Err(Error::Down("main")), 1), (LosesReply, Err(Error::Down("main")), 2)]
    {
        let mut store = Store::new();
        assert_eq!((fated(fate, || store.push("a".to_owned())), store.rows.len()), (result, rows));
    }
}

#[test]
fn an_early_reply_can_be_lost_but_an_error_cannot() {
    let mut store = Store::new();
    assert_eq!(fated(LosesReply, || store.push(String::new())), Err(Error::Down("main")));
    assert_eq!(fated(LosesReply, || store.get(7)), Err(Error::Missing(7)));
    assert_eq!(trace(|| store.get_mut(7)), "begin");
}

#[test]
fn a_method_overrides_its_block() {
    let mut store = Store::new();
    assert_eq!(trace(|| store.get_mut(0)), "begin reply");
    assert_eq!(fated(Fails, || store.append("abc".to_owned())), Err(Error::Missing(3)));
    assert_eq!(fated(LosesReply, || store.append("abc".to_owned())), Ok(()));
    assert_eq!(fated(Fails, || store.search()), SearchResult);
}

#[test]
fn the_error_is_evaluated_only_for_a_fault() {
    #[may_fail(note("error"), crate = crate::stage)]
    fn work() -> Result<u32, u32> {
        let inner = || {
            if note("body") == 1 {
                return 2;
            }
            3
        };
        Ok(inner())
    }
    assert_eq!(trace(work), "begin body reply");
    assert_eq!(trace(|| fated(Fails, work)), "begin error");
    assert_eq!(trace(|| fated(LosesReply, work)), "begin body reply error");
}

#[test]
fn the_site_is_the_functions_own_line() {
    #[may_fail((), crate = crate::stage)]
    #[track_caller]
    fn located() -> Result<u32, ()> {
        Ok(std::panic::Location::caller().line())
    }
    let [site] = sites(|| assert_eq!(located(), Ok(line!())))[..] else { panic!("one attempt was made") };
    assert_eq!((site.function, site.line), ("located", line!() - 4));
}

#[test]
#[cfg(not(clippy))]
fn the_added_code_has_no_points_in_either_order() {
    #[may_fail((), crate = crate::stage)]
    #[interruptible(crate = crate::stage)]
    fn above() -> Result<u32, ()> {
        Ok(note("a"))
    }
    #[interruptible(crate = crate::stage)]
    #[may_fail((), crate = crate::stage)]
    fn below() -> Result<u32, ()> {
        Ok(note("a"))
    }
    assert_eq!([trace(above), trace(below)], ["begin . a . reply"; 2]);
}

#[may_fail(io::ErrorKind::TimedOut.into())]
fn _narrowed(mut bytes: &mut [u8]) -> io::Result<&mut [u8]> {
    bytes = &mut bytes[1..];
    Ok(bytes)
}

#[may_fail("down".into())]
fn _opaque<T: Clone>(item: T) -> Result<impl Iterator<Item = T>, Box<dyn std::error::Error>> {
    Ok(std::iter::repeat_n(item, "2".parse()?))
}

#[may_fail(std::fmt::Error)]
fn _unwritten() -> std::fmt::Result {
    todo!()
}

#[may_fail(())]
fn _only_returns(mut count: u8) -> Result<Box<dyn std::fmt::Debug>, ()> {
    loop {
        count += 1;
        if count > 3 {
            return Ok(Box::new(count));
        }
    }
}
