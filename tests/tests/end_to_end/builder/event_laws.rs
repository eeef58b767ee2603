//! Laws about events and time.

use crate::harness::Checked;
use autotest::prelude::*;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A letter for what happened, and the number of the parcel that it happened to.
type Event = (char, u8);

fn event(letter: char) -> impl Fn(&Event) -> Option<u8> + Copy {
    move |event| (event.0 == letter).then_some(event.1)
}

/// Each call records these letters for one parcel.
fn recording(letters: &'static str) -> AutoTest<Vec<Event>> {
    let test = AutoTest::new(Vec::new).events(|log: &Vec<Event>| log).steps(1).cases(50);
    test.operation("send", 0..=2_u8, move |log, parcel| log.extend(letters.chars().map(|letter| (letter, parcel))))
}

#[test]
fn never() {
    let law = |letters| recording(letters).never("no_b", |event: &Event| event.0 == 'b').check();
    law("a").unwrap();
    law("ab").fails("Absence failed.").calls(&["send(0)"]);
    law("").fails("Vacancy failed.");
}

#[test]
fn never_after() {
    let law =
        |letters| recording(letters).never_after("b_first", event('a'), event('b')).unless(event('a'), event('c'));
    law("ba").run();
    law("acb").run();
    law("cab").check().fails("Absence failed.").calls(&["send(0)"]);
    law("a").check().fails("Vacancy failed.");
}

#[test]
fn never_without() {
    let law = |letters| recording(letters).never_without("a_first", event('a'), event('b')).check();
    law("abb").unwrap();
    law("ba").fails("Absence failed.").calls(&["send(0)"]);
    law("a").fails("Vacancy failed.");
}

#[test]
fn eventually() {
    let law = |letters| recording(letters).eventually("answered", event('a'), event('b'));
    law("ab").run();
    law("a").settle(|log| log.extend((0..=2).map(|parcel| ('b', parcel)))).run();
    law("ba").check().fails("Liveness failed.").calls(&["send(0)"]);
    law("a").settle(|log| log.push(('b', 0))).check().fails("Liveness failed.").calls(&["send(1)"]);
    law("b").check().fails("Vacancy failed.");
}

/// Answers each call after that many milliseconds, on tokio's clock.
fn answering_after(delay: u64) -> AutoTest<Arc<Mutex<Vec<Event>>>> {
    let test = AutoTest::new(Arc::<Mutex<Vec<Event>>>::default).tokio().steps(3).cases(50);
    test.copied_events(|log| log.lock().unwrap().clone()).operation("send", (), move |log, ()| {
        let (log, parcel) = (log.clone(), u8::try_from(log.lock().unwrap().len()).unwrap());
        log.lock().unwrap().push(('a', parcel));
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_millis(delay)).await;
            log.lock().unwrap().push(('b', parcel));
        });
    })
}

#[test]
fn within_on_tokio() {
    let law = |delay| answering_after(delay).within("prompt", Duration::from_secs(1), event('a'), event('b')).check();
    law(1000).unwrap();
    law(1001).fails("Temporal failed.").calls(&["send()"]);
}

#[test]
fn horizon() {
    let law = || answering_after(7_200_000).eventually("answered", event('a'), event('b'));
    law().horizon(Duration::from_secs(7200)).run();
    law().check().fails("Liveness failed.").calls(&["send()"]);
}

#[test]
fn within_on_a_clock() {
    let law = |delay| {
        let test = AutoTest::new(|| (Duration::ZERO, vec![('a', 0_u8)])).events(|(_, log)| log).steps(3).cases(50);
        test.clock(move |(now, log), by| {
            *now += by;
            log.extend((*now >= Duration::from_millis(delay)).then_some(('b', 0)));
        })
        .within("prompt", Duration::from_secs(1), event('a'), event('b'))
        .check()
    };
    law(1000).unwrap();
    law(1001).fails("Temporal failed.").calls(&[]);
}
