//! The ways to write a law: where it stands, what its closures give, and the shapes of its patterns.

use Event::{Closed, Noted, Opened, Reset};
use autotest::{autotest, conserves, eventually, invariant, never, transitions};

#[derive(Debug, Clone, PartialEq)]
enum Event {
    Opened { id: u8, by: String },
    Closed(u8, Option<i8>),
    Noted(&'static str),
    Reset,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Desk {
    name: String,
    log: Vec<Event>,
}

#[invariant(Self::is_named)]
#[autotest(events = |s| &s.log)]
#[never(Closed(id, _), before = Opened { id, .. })]
#[never(Closed(10.., None | Some(..0)))]
#[never(Noted("lost") | Closed(200, _))]
#[never(Opened { id, by } if *id > 3 && by.is_empty())]
#[eventually(Event::Opened { id, .. } => Closed(id, _))]
#[transitions(|s| (s.log.is_empty(), s.name.as_str()), (true, "") => (false, _))]
impl Desk {
    fn is_named(&self) -> bool {
        self.name.len() < 99
    }

    #[conserves(|s| &s.name)]
    #[conserves(|s: &Self| s.name.as_str())]
    #[conserves(|s| (s.name.chars().next(), s.name.get(..1)))]
    #[cfg_attr(test, ensures(|_, new| new.log.last() == Some(&Closed(id, None)) && new.log.contains(&Opened { id, by: by.to_owned() })))]
    #[cfg_attr(any(), conserves(|s| s.missing))]
    fn serve(&mut self, #[cfg_attr(test, with(0..=3))] id: u8, by: &str) {
        self.log.extend([Opened { id, by: by.to_owned() }, Closed(id, None)]);
    }

    fn reset(&mut self) {
        self.log.extend([Noted("reset"), Reset]);
    }
}

#[autotest]
#[invariant(|s| s.log.len().is_multiple_of(2))]
impl Desk {}

#[autotest]
#[invariant(|s| s.log.len() != 1)]
impl Desk {}
