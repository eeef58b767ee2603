//! Arguments without `Generate`: built by their constructors or returned by earlier calls, also inside containers.

use autotest::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Even(u8);

#[autotest]
impl Even {
    fn new(number: u8) -> Option<Self> {
        number.is_multiple_of(2).then_some(Self(number))
    }
}

#[derive(Debug, Default)]
struct Parity(u8);

#[autotest]
#[invariant(|s| s.0.is_multiple_of(2))]
impl Parity {
    fn set(&mut self, evens: &BTreeSet<Even>) {
        self.0 = evens.first().map_or(0, |even| even.0);
    }
    fn map(&mut self, evens: HashMap<u8, Even>) {
        self.0 = evens.values().fold(0, |all, even| all ^ even.0);
    }
    fn array(&mut self, [first, second]: [Even; 2], shared: Arc<Even>, (third, _): &(Even, bool)) {
        self.0 = first.0 ^ second.0 ^ shared.0 ^ third.0;
    }
}

#[derive(Debug)]
struct Pinned<'a>(&'a Even);

#[autotest]
#[invariant(|s| s.0.0.is_multiple_of(2))]
impl<'a> Pinned<'a> {
    fn new(even: &'a Even) -> Self {
        Self(even)
    }
    fn pick(&mut self, evens: Vec<&'a Even>, pair: &'a (Even, bool), _: &'a str) {
        self.0 = evens.first().copied().unwrap_or(&pair.0);
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Ticket(usize);

#[derive(Debug, Clone, Copy, PartialEq)]
struct Seat(usize);

#[derive(Debug, Default)]
struct Desk {
    issued: usize,
    used: usize,
}

#[autotest]
#[invariant(|s| s.used <= s.issued, name = "returned_parts_are_offered")]
#[invariant(|s| s.used < 2, name = "returned_parts_are_replayed", should_fail)]
impl Desk {
    fn issue(&mut self) -> (Ticket, Ticket, String) {
        self.issued += 2;
        (Ticket(self.issued - 1), Ticket(self.issued), String::new())
    }
    fn book(&mut self, #[with(0..3)] count: usize) -> Result<Vec<Seat>, ()> {
        self.issued += count;
        if count == 0 { Err(()) } else { Ok((self.issued - count..self.issued).map(Seat).collect()) }
    }
    fn enter(&mut self, ticket: Ticket) {
        self.used = ticket.0;
    }
    fn sit(&mut self, seat: &Seat) {
        self.used = seat.0;
    }
}
