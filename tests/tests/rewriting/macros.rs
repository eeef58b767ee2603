//! Points inside macros.

// Clippy is shown the bodies without their points.
#![cfg(not(clippy))]

use crate::stage::{assert_trace, finish, note, sendable, sites, trace};
use autotest::prelude::*;
use futures::future::{FutureExt, pending, ready};
use futures::select_biased;
use std::fmt::Write;
use std::panic::catch_unwind;

async fn fetch(word: &str) -> u32 {
    note(word)
}

#[test]
fn the_arguments_of_stds_macros_have_points() {
    assert_trace!(". a . b .", let _list = vec![note("a"), note("b")];);
    assert_trace!(". a . b .", let _list = std::vec![note("a"); note("b") as usize];);
    assert_trace!(". a . b .", let _text = format!("{} {b}", note("a"), b = note("b")););
    assert_trace!(". . a .", let _ = write!(String::new(), "{}", note("a")););
    assert_trace!(". a . b .", assert_eq!(note("a"), note("b")););
    assert_trace!(". a . b .", assert!(matches!(note("a"), 0 | 1 if note("b") == 1),););
}

#[test]
fn other_macros_have_none() {
    macro_rules! both {
        ($first:expr, $second:expr) => {
            ($first, $second)
        };
    }
    assert_trace!(". a b", let _pair = both!(note("a"), note("b")););
}

#[test]
fn a_site_says_whether_it_is_in_a_macro() {
    #[interruptible(crate = crate::stage)]
    fn body() {
        assert_eq!(note("a"), 1);
        note("b");
    }
    assert_eq!(Vec::from_iter(sites(body).iter().map(|site| site.is_in_macro)), [false, true, false, false]);
}

#[test]
fn an_assertion_says_what_it_did() {
    macro_rules! assert_same_message {
        ($($body:tt)*) => {{
            fn written() { $($body)* }
            #[interruptible]
            fn rewritten() { $($body)* }
            let message = |body: fn()| *catch_unwind(body).unwrap_err().downcast::<&str>().unwrap();
            assert_eq!(message(rewritten), message(written));
        }};
    }
    assert_same_message!(assert!(!u32::is_power_of_two(note("{a}")) && [1].iter().any(|&one| one > 0)););
    assert_same_message!(assert!(matches!(Some(note("a")), Some(0) | None)););
    assert_same_message!(assert!(note("a") == 0,););
    assert_same_message!(assert!(note("a") == 0, "its own words"););
}

#[test]
fn select_has_points_in_its_futures_and_handlers() {
    #[interruptible(crate = crate::stage)]
    async fn of_tokio() -> u32 {
        tokio::select! {
            biased;
            () = pending(), if note("if") == 1 => 0,
            1..=2 = fetch("a") => { fetch("b").await }
            else => note("never"),
        }
    }
    assert_eq!(trace(|| finish(sendable(of_tokio()))), ". ~ if . . . a . ~ b .");

    #[interruptible(crate = crate::stage)]
    async fn of_futures() {
        let mut never = pending::<()>();
        select_biased! {
            () = never => {},
            _ = ready(()).fuse() => _ = fetch("a").await,
            complete => return,
        }
        note("b");
    }
    assert_eq!(trace(|| finish(of_futures())), ". . ~ . . . ~ a . . b .");
}

#[test]
fn join_has_points_in_its_futures() {
    #[interruptible(crate = crate::stage)]
    async fn body() -> Result<u32, ()> {
        tokio::join!(fetch("a"), async { fetch("b").await });
        let Ok((first,)) = futures::try_join!(ready(Ok::<_, ()>(1))) else { return Err(()) };
        Ok(first)
    }
    assert_eq!(trace(|| finish(body())), ". ~ . a . ~ b . . ~ . .");
}

#[test]
fn values_keep_their_types_and_lifetimes() {
    macro_rules! doubled {
        ($sum:expr) => {
            #[interruptible]
            fn doubled() -> Vec<Box<dyn Fn(&str) -> u32>> {
                let future = std::pin::pin!(fetch("a"));
                assert_eq!(finish(future) * $sum, 2);
                vec![Box::new(|word| word.len() as u32), Box::new(note)]
            }
        };
    }
    doubled!(note("a") + 1);
    assert_eq!(doubled()[0]("abc"), 3);
}
