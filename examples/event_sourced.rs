//! An event-sourced workshop with a waiting list, and a bug that needs someone to leave that list.
//!
//! Run it with `cargo test --example event_sourced -- --nocapture`.

use autotest::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Generate)]
pub struct Guest(#[with(1..=6)] u8);

#[derive(Debug, Clone, Copy, Generate)]
pub enum Command {
    Join(Guest),
    Leave(Guest),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    Seated(Guest),
    Waitlisted(Guest),
    Left(Guest),
}

#[derive(Debug, PartialEq)]
pub enum Rejected {
    AlreadyJoined,
    NotJoined,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Workshop {
    seats: usize,
    seated: Vec<Guest>,
    waiting: Vec<Guest>,
}

impl Workshop {
    pub fn with_seats(seats: usize) -> Self {
        Self { seats, seated: Vec::new(), waiting: Vec::new() }
    }

    /// The bug: whoever leaves makes room for the next in line, even if they had no seat.
    pub fn decide(&self, command: Command) -> Result<Vec<Event>, Rejected> {
        match command {
            Command::Join(guest) if self.knows(guest) => Err(Rejected::AlreadyJoined),
            Command::Join(guest) if self.seated.len() < self.seats => Ok(vec![Event::Seated(guest)]),
            Command::Join(guest) => Ok(vec![Event::Waitlisted(guest)]),
            Command::Leave(guest) if self.knows(guest) => {
                let next = self.waiting.iter().copied().find(|&other| other != guest);
                Ok([Event::Left(guest)].into_iter().chain(next.map(Event::Seated)).collect())
            }
            Command::Leave(_) => Err(Rejected::NotJoined),
        }
    }

    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Waitlisted(guest) => self.waiting.push(guest),
            Event::Seated(guest) => {
                self.waiting.retain(|&other| other != guest);
                self.seated.push(guest);
            }
            Event::Left(guest) => {
                self.waiting.retain(|&other| other != guest);
                self.seated.retain(|&other| other != guest);
            }
        }
    }

    fn knows(&self, guest: Guest) -> bool {
        self.seated.contains(&guest) || self.waiting.contains(&guest)
    }
}

fn main() {
    println!("This example is its tests: cargo test --example event_sourced -- --nocapture");
}

#[cfg(test)]
mod laws {
    use super::Event::{Left, Seated, Waitlisted};
    use super::*;

    /// The aggregate with its log, so that `apply` sees only what `decide` chose.
    #[derive(Debug, Clone, PartialEq)]
    struct Stream {
        workshop: Workshop,
        log: Vec<Event>,
    }

    #[autotest(events = |s| &s.log)]
    #[invariant(|s| s.workshop.waiting.is_empty() || s.workshop.seated.len() >= s.workshop.seats, name = "wastes_no_seat")]
    #[never(Seated(guest) => Waitlisted(guest), unless = Left(guest), name = "takes_no_seat_away")]
    #[invariant(|s| s.workshop.seated.len() <= s.workshop.seats, name = "is_never_overbooked", should_fail)]
    impl Stream {
        fn new(#[with(1..=3)] seats: usize) -> Self {
            Self { workshop: Workshop::with_seats(seats), log: Vec::new() }
        }

        #[idempotent]
        fn handle(&mut self, command: Command) -> Result<(), Rejected> {
            for event in self.workshop.decide(command)? {
                self.workshop.apply(event);
                self.log.push(event);
            }
            Ok(())
        }
    }
}
