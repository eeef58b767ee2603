//! Types, coercions and borrows are inferred as they were. This file is also run in edition 2021.

use autotest::prelude::*;
use std::fmt::Debug;
use std::ops::Not;
use std::sync::Mutex;

fn length(text: &str) -> usize {
    text.len()
}

fn apply(function: impl Fn(&str) -> &str) -> usize {
    function(" a ").len()
}

fn give_up() -> ! {
    panic!("gave up")
}

#[interruptible]
#[test]
fn expected_types_reach_through_calls() {
    type Measure = Box<dyn Fn(&str) -> usize>;
    fn boxed() -> Result<Measure, ()> {
        Ok(Box::new(length))
    }
    let functions: [Measure; 2] = [Box::new(|text| text.len() + 1), boxed().unwrap()];
    let shown: Option<Mutex<Box<dyn Debug>>> = Some(Mutex::new(Box::new(1)));
    let parsed = u8::max("7".parse().unwrap(), Default::default());
    assert!(functions[0]("a") == 2 && shown.is_some() && parsed == 7);
}

#[interruptible]
#[test]
fn a_borrowed_result_is_still_dereferenced() {
    fn count(items: &Vec<u8>) -> usize {
        items.capacity()
    }
    let shared = Mutex::new(Vec::new());
    let counted = count(&shared.lock().unwrap()) + count(&Box::default()) + length(&String::with_capacity(1));
    let typed: (&Vec<u8>, u8) = (&shared.lock().unwrap(), 0);
    assert_eq!(counted, typed.0.len());
}

#[interruptible]
#[test]
fn an_operator_may_change_the_type() {
    struct Closed;
    impl Not for Closed {
        type Output = bool;
        fn not(self) -> bool {
            true
        }
    }
    let door = || Closed;
    let opened: (bool, i8) = (!door(), -[1_i8].first().unwrap());
    assert_eq!(opened, (true, -1));
}

#[interruptible]
#[test]
fn a_closure_takes_its_signature_from_its_callee() {
    macro_rules! same {
        ($closure:expr) => {
            $closure
        };
    }
    let from_block = apply({
        let mark = char::from(32);
        move |text| text.trim_matches(mark)
    });
    let pointer: fn(u8) -> u8 = |number| number.pow(2);
    let from_macro = apply(same!(|text| text.trim_start()));
    assert_eq!((from_block, from_macro, pointer(3)), (1, 2, 9));
}

#[interruptible]
#[test]
fn borrows_have_two_phases_and_places_stay_places() {
    fn first(items: &mut [usize]) -> &mut usize {
        &mut items[0]
    }
    let mut items = vec![0];
    items.push(items.len());
    items.extend(vec![items.len()]);
    items.push(if items.is_empty() { 0 } else { items.len() });
    *first(&mut items) += items.len();
    items.as_mut_slice()[1] = 9;
    assert_eq!(items, [4, 9, 2, 3]);
}

#[interruptible]
#[test]
fn constants_are_still_promoted() {
    fn keep<T: ?Sized>(_: &'static T) {}
    keep(&Some(1));
    keep(&size_of::<u8>());
    keep(&[std::ptr::null::<u8>()]);
    keep(&const { u8::pow(2, 2) });
    keep(&[0; usize::pow(2, 2)]);
}

#[interruptible]
#[test]
#[expect(clippy::diverging_sub_expression)]
fn a_call_that_never_returns_fits_anywhere() {
    let known = std::hint::black_box(Some(1));
    let Some(first) = known else { give_up() };
    let Some(second) = known else {
        give_up();
    };
    let third = match known {
        None => give_up(),
        Some(0) => {
            give_up();
        }
        Some(number) => number + 1,
    };
    let fourth = known.unwrap_or_else(|| give_up());
    let holds = first == second || give_up();
    assert!(holds && third > fourth);
}

#[interruptible]
fn _diverging(impossible: fn() -> std::convert::Infallible, is_first: bool) -> ! {
    if is_first {
        match impossible() {}
    }
    give_up()
}

#[interruptible]
fn _opaque(items: &[u8]) -> impl Iterator<Item = impl Debug> + '_ {
    items.iter().map(|item| item.pow(2))
}

#[interruptible]
#[test]
fn branches_are_coerced_and_reborrowed() {
    let text = || String::from("ab");
    let total = length(&if text().is_empty() { text() } else { text().repeat(2) });
    let shown = [Box::new(1) as Box<dyn Debug>, Box::new("two")];
    let (mut first, mut second) = (0, 0);
    let (left, right) = (&mut first, &mut second);
    let raise = |count: &mut usize| *count += total;
    raise(if text().is_empty() { right } else { left });
    raise(left);
    assert_eq!((first, second, shown.len()), (8, 0, 2));
}
