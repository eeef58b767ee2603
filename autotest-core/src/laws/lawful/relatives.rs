//! Other ways to what may be the same value. Equal values that differ inside are rare by chance.

use crate::host::panics;
use crate::run::{Call, Case, Fork, Record};
use crate::tape::order::{float, float_bits};
use crate::tape::{Choice, Kind, end_of};

/// A change to the calls that made a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Same,
    Reversed,
    LastTwoSwapped,
    OtherCase,
    OtherZero,
    Doubled,
}

impl Way {
    pub(super) const ALL: [Self; 6] =
        [Self::Same, Self::Reversed, Self::LastTwoSwapped, Self::OtherCase, Self::OtherZero, Self::Doubled];

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Same => "from the same calls, made again",
            Self::Reversed => "from the same start, with the calls in reverse order",
            Self::LastTwoSwapped => "from the same calls, with the last two swapped",
            Self::OtherCase => "from the same calls, with their letters in the other case",
            Self::OtherZero => "from the same calls, with the other sign for each zero",
            Self::Doubled => "from the same calls, with each integer doubled",
        }
    }

    fn alter(self, choice: &Choice) -> Option<i128> {
        let value = match (self, choice.kind) {
            (Self::OtherCase, Kind::Char) => {
                let char = char::from_u32(choice.value as u32)?;
                (if char.is_lowercase() { char.to_uppercase().next() } else { char.to_lowercase().next() })? as i128
            }
            (Self::OtherZero, Kind::Float) if float(choice.value) == 0.0 => {
                return Some(float_bits(-float(choice.value)));
            }
            (Self::Doubled, Kind::Int) => choice.value.checked_mul(2)?,
            _ => return None,
        };
        Some(value).filter(|&value| value != choice.value && (choice.low..=choice.high).contains(&value))
    }

    /// The value that this way leads to, if it is another way at all and the type allows it. `calls` begin with a start.
    pub(super) fn follow(self, case: &Case, calls: &[Call]) -> Option<Fork> {
        let (mut calls, mut altered) = (calls.to_vec(), None);
        match (self, calls.len()) {
            (Self::Same, _) => {}
            (Self::Reversed, 3..) => calls[1..].reverse(),
            (Self::LastTwoSwapped, count @ 4..) => calls.swap(count - 1, count - 2),
            (Self::Reversed | Self::LastTwoSwapped, _) => return None,
            _ => {
                let tape = case.tape();
                for at in calls.first()?.at..end_of(tape, calls.last()?.at) {
                    if let Some(value) = self.alter(&tape[at]) {
                        altered.get_or_insert_with(|| tape.to_vec())[at].value = value;
                    }
                }
                altered.as_ref()?;
            }
        }
        let tape = altered.as_deref().unwrap_or(case.tape());
        // A panic on the way is for a case of its own to find, which can show the calls.
        let made = panics::catch(|| {
            let mut fork = case.past().rebuild(0).ok()?;
            for call in &calls {
                fork.improvise(call, tape).ok()?;
                if fork.instance.slot.is_empty() {
                    return None;
                }
            }
            Some(fork)
        });
        made.ok().flatten()
    }
}

/// The calls since the present value was started. `first_fresh` is the operation that stands for the first start.
pub(super) fn lineage(case: &Case, first_fresh: usize, since: usize) -> Vec<Call> {
    let call = |entry: &Record| match entry {
        Record::Start(call) => Some(Call { operation: first_fresh + call.operation, ..call.clone() }),
        Record::Call(call) => Some(call.clone()),
        _ => None,
    };
    case.history[since..].iter().filter_map(call).collect()
}
