//! Values are dropped when they were. This file is also run in edition 2021, whose rules differ.

use autotest::prelude::*;
use std::cell::RefCell;

thread_local!(static EVENTS: RefCell<Vec<String>> = RefCell::default());

fn log(event: &str) -> bool {
    EVENTS.with_borrow_mut(|events| events.push(event.to_owned()));
    true
}

struct Loud(&'static str);

fn loud(name: &'static str) -> Loud {
    log(&format!("made {name}"));
    Loud(name)
}

impl Loud {
    fn holds(&self) -> bool {
        log(self.0)
    }

    fn child(&self) -> Option<Loud> {
        (self.0 != "last").then(|| loud("child"))
    }
}

impl Drop for Loud {
    fn drop(&mut self) {
        log(&format!("dropped {}", self.0));
    }
}

struct Holder<'a> {
    held: &'a Loud,
}

struct Wrapper<'a>(&'a Loud);

/// A test that runs the body as written and with points, and compares what happened.
macro_rules! same_events {
    ($(fn $name:ident() $(-> $output:ty)? { $($body:tt)* })*) => {$(
        #[test]
        fn $name() {
            fn written() $(-> $output)? { $($body)* }
            #[interruptible]
            fn rewritten() $(-> $output)? { $($body)* }
            let events = |run: fn() $(-> $output)?| (run(), EVENTS.take());
            assert_eq!(events(rewritten), events(written));
        }
    )*};
}

same_events! {
    fn a_temporary_lives_to_the_end_of_its_statement() {
        let _sum = u8::from(loud("a").holds()) + u8::from(loud("b").holds());
        let _ = loud("ignored");
        loud("unused");
        log("end");
    }

    fn the_temporaries_of_a_tail() -> bool {
        let _local = loud("local");
        let _inner = u8::from({ let _nested = loud("nested"); loud("inner tail").holds() }) + u8::from(log("after"));
        loud("tail").holds()
    }

    fn the_temporaries_of_a_scrutinee() {
        match loud("matched").child() {
            Some(child) if loud("guard").holds() => child.holds(),
            _ => loud("arm").holds(),
        };
        if let Some(_child) = loud("last").child() {
            log("then");
        } else if let Some(Loud(_)) = loud("second").child() {
            log("else");
        }
        for _item in loud("iterated").child().iter() {
            log("turn");
        }
    }

    fn the_temporaries_of_a_condition() {
        let mut names = ["last", "first"].to_vec();
        while let Some(ref _child) = loud(names.pop().unwrap()).child() {
            log("turn");
        }
        if loud("left").holds() && (!loud("middle").holds() || loud("right").holds()) {
            log("then");
        }
    }

    fn the_temporaries_of_a_closure() {
        let check = |argument: Loud| loud("temporary").holds() == argument.holds();
        check(loud("argument"));
    }

    fn a_let_extends_what_it_borrows() {
        let plain = &loud("plain");
        let optional = &Some(loud("optional"));
        let field = &loud("field").0;
        let holder = Holder { held: &loud("held") };
        let wrapper = Wrapper(&loud("wrapped"));
        let pair = (&loud("left"), [&loud("right")]);
        let chosen = if log("choice") { log("then"); &loud("chosen") } else { plain };
        let matched = match log("arm") { true => &loud("matched"), false => plain };
        let cast = &loud("cast") as &dyn std::any::Any;
        for kept in [optional.as_ref().unwrap(), holder.held, wrapper.0, pair.0, pair.1[0], chosen, matched] {
            kept.holds();
        }
        log(if cast.is::<Loud>() { field } else { "other" });
    }

    fn an_assignment_evaluates_its_right_side_first() {
        let mut slots = [loud("old")];
        slots[usize::from(!loud("index").holds())] = loud("new");
        let (first, second);
        (first, second) = (loud("first"), loud("second"));
        first.holds();
        second.holds();
        slots[0].holds();
    }

    fn early_exits_drop_in_order() -> Option<bool> {
        let _outer = loud("outer");
        let found = 'search: {
            let _inner = loud("inner");
            if log("test") { break 'search loud("broken").child() }
            None
        };
        let Some(_child) = found else { return Some(log("none")) };
        Some(loud("last").child()?.holds())
    }
}
