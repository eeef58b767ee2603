//! Where the points are.

// Clippy is shown the bodies without their points.
#![cfg(not(clippy))]

use crate::stage::{assert_trace, finish, note, sites, trace};
use autotest::prelude::*;

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        note("unlock");
    }
}

fn lock() -> Result<Guard, ()> {
    note("lock");
    Ok(Guard)
}

impl Guard {
    fn is_open(&self) -> bool {
        note("read") == 1
    }
}

fn store(_: impl Sized) {
    note("store");
}

#[test]
fn one_point_stands_between_two_statements() {
    assert_trace!(". a . b .", note("a"); let _b = note("b"););
    assert_trace!(". a . b . .", { note("a"); } loop { note("b"); if true { break } continue });
}

#[test]
fn a_point_stands_between_a_read_and_its_write() {
    assert_trace!(". load . store .", store(note("load") + 1));
    assert_trace!(". load . store .", store(&note("load")));
    assert_trace!(". load . . store .", store(format!("{}", note("load"))));
    assert_trace!(
        ". . lock . read . unlock . store .",
        store({
            let guard = lock().unwrap();
            guard.is_open()
        })
    );
}

#[test]
fn a_point_follows_a_lock_while_it_is_held() {
    assert_trace!(". lock . read unlock .", lock().unwrap().is_open(););
    assert_trace!(". lock . unlock . a .", { let _guard = lock(); } note("a"););
}

#[test]
fn a_point_stands_between_an_unlock_and_the_next_condition() {
    assert_trace!(". lock . read . unlock . a .", let _both = lock().unwrap().is_open() && note("a") == 0;);
    assert_trace!(
        ". lock . read unlock . lock . a . unlock",
        if !lock().unwrap().is_open() {
            note("never");
        } else if let Ok(_guard) = lock() {
            note("a");
        } else {
            note("b");
        }
    );
}

#[test]
fn a_spinning_loop_has_a_point_in_each_turn() {
    #[interruptible(crate = crate::stage)]
    fn spin(mut turns: impl Iterator<Item = u32>) {
        while turns.next().is_some() {}
    }
    assert!(trace(|| spin(["a", "b"].into_iter().map(note))).starts_with(". a . . . b ."));
}

#[test]
fn closures_and_arms_have_points() {
    assert_trace!(". . a . .", Some(1).map(|_| note("a")).unwrap(););
    assert_trace!(
        ". a . b .",
        match note("a") {
            1 => store_nothing("b"),
            _ => unreachable!(),
        }
    );
    fn store_nothing(word: &str) {
        note(word);
    }
}

#[test]
fn each_await_may_suspend() {
    async fn fetch(word: &str) -> u32 {
        note(word)
    }
    #[interruptible(crate = crate::stage)]
    async fn body() {
        store(fetch("a").await);
        async { fetch("b").await }.await;
    }
    assert_eq!(trace(|| finish(body())), ". ~ a . store . ~ . ~ b . .");
}

#[test]
fn nested_items_have_none() {
    assert_trace!(". a b .", fn nested() { note("a"); note("b"); } nested(););
}

#[test]
fn a_site_names_the_function_and_the_users_line() {
    const FIRST: u32 = line!();
    #[interruptible(crate = crate::stage)]
    #[rustfmt::skip]
    fn r#move() {
        note("a");
        store(
            note("b"),
        );
    }
    let sites = sites(r#move);
    assert!(sites.iter().all(|site| (site.function, site.file) == ("move", file!())));
    assert_eq!(Vec::from_iter(sites.iter().map(|site| site.line - FIRST)), [4, 5, 6, 5]);
}

#[test]
fn rewriting_twice_adds_nothing() {
    struct Twice;
    #[interruptible(crate = crate::stage)]
    impl Twice {
        #[interruptible(crate = crate::stage)]
        fn run() -> u32 {
            note("a")
        }
    }
    assert_eq!(trace(Twice::run), ". a .");
}

#[test]
fn traits_and_modules_take_the_attribute() {
    #[interruptible(crate = crate::stage)]
    trait Greets {
        fn word() -> &'static str;
        fn greet() -> u32 {
            note(Self::word())
        }
    }
    #[interruptible(crate = crate::stage)]
    mod inner {
        pub struct Host;
        impl Host {
            pub fn name() -> &'static str {
                "host"
            }
        }
    }
    impl Greets for inner::Host {
        fn word() -> &'static str {
            Self::name()
        }
    }
    assert_eq!(trace(<inner::Host as Greets>::greet), ". . . host .");
}

#[test]
fn async_trait_adds_no_points_in_either_order() {
    #[async_trait::async_trait]
    trait Job {
        async fn run(&self, word: String) -> u32;
    }
    struct Above;
    #[interruptible(crate = crate::stage)]
    #[async_trait::async_trait]
    impl Job for Above {
        async fn run(&self, word: String) -> u32 {
            note(&word)
        }
    }
    struct Below;
    #[async_trait::async_trait]
    #[interruptible(crate = crate::stage)]
    impl Job for Below {
        async fn run(&self, word: String) -> u32 {
            note(&word)
        }
    }
    for job in [&Above as &dyn Job, &Below] {
        assert_eq!(trace(|| finish(job.run("a".to_owned()))), ". a .");
    }
}
