//! Arguments: their words in a report, and the seal that ties a token to their meaning.

use super::{Frame, Misfit, Mode, Source};
use crate::debug_text::{self, Formatter};
use crate::hash;
use crate::tape::Seal;

/// An argument as a report shows it.
#[derive(Debug, Clone)]
pub(crate) struct Argument {
    pub name: &'static str,
    pub text: String,
    /// Its position on the tape.
    pub at: usize,
}

/// What is known of the arguments of the call being drawn.
#[derive(Default)]
pub(crate) struct Spoken {
    pub arguments: Vec<Argument>,
    /// The argument came through code of the user's that may change what its choices mean.
    custom: bool,
    /// The argument came from the code under test, whose edits must not make a token stale.
    pub made_by_code: bool,
    /// The argument holds a hash table, whose order differs from run to run.
    pub unordered: bool,
    values: u64,
    names: Vec<u32>,
}

impl Source {
    /// Draws one argument of a call. `None` means that the call cannot be made now.
    #[doc(hidden)]
    #[inline(always)]
    pub fn argument<T>(
        &mut self,
        name: &'static str,
        debug: Option<Formatter<T>>,
        draw: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let at = self.tape.len();
        if self.building == 0 {
            self.value_start = at;
        }
        self.subject = name;
        let value = draw(self);
        if let (Some(_), Some(value)) = (&self.spoken, &value) {
            self.speak(name, at, debug.map(|debug| debug_text::safely(&|out| debug(value, out), false)));
        }
        value
    }

    fn speak(&mut self, name: &'static str, at: usize, text: Option<String>) {
        let Some(spoken) = &mut self.spoken else { return };
        if let Some(text) = text.as_deref().filter(|_| spoken.custom && !spoken.made_by_code) {
            spoken.values = hash::combine(spoken.values, hash::of_bytes(debug_text::sorted(text).as_bytes()));
        }
        spoken.custom = false;
        if self.building == 0 {
            let text = text.map(|text| if spoken.unordered { debug_text::sorted(&text) } else { text });
            spoken.arguments.push(Argument { name, text: text.unwrap_or_else(|| format!("<{name}>")), at });
            spoken.names.push(hash::name(name));
            (spoken.made_by_code, spoken.unordered) = (false, false);
        }
    }

    /// Notes the order in which a derived value draws its fields.
    #[doc(hidden)]
    pub fn fields(&mut self, names: &[u32]) {
        if let Some(spoken) = &mut self.spoken {
            spoken.names.extend_from_slice(names);
        }
    }

    pub(crate) fn mark_custom(&mut self) {
        if let Some(spoken) = &mut self.spoken {
            spoken.custom = true;
        }
    }

    /// Seals the call that `frame` opened, checks it against the `followed` one, and gives its arguments.
    pub(crate) fn seal(&mut self, frame: Frame, followed: Seal) -> Vec<Argument> {
        let Some(spoken) = self.spoken.as_deref_mut().map(std::mem::take) else { return Vec::new() };
        let mut seal = Seal::NONE;
        if spoken.values != 0 {
            seal.values = (spoken.values as u16).max(1);
        }
        if spoken.names.len() > 1 {
            let names = || spoken.names.iter().map(|&name| u64::from(name));
            seal.name_set = (names().fold(0, u64::wrapping_add) as u8).max(1);
            seal.name_order = names().fold(0, hash::combine) as u8;
        }
        self.tape[frame.at].seal = seal;
        if self.mode == Mode::Token {
            if followed.values != 0 && followed.values != seal.values {
                self.note(Misfit::OtherValue);
            }
            // New names in the old places are a renaming, and harmless. The old names in new places are not.
            if followed.name_set == seal.name_set && followed.name_order != seal.name_order {
                self.note(Misfit::OtherOrder);
            }
        }
        spoken.arguments
    }
}

impl Misfit {
    /// Completes "call 3 of the token …".
    pub(crate) fn cause(self) -> &'static str {
        match self {
            Self::Shape => "now takes other arguments",
            Self::OutOfRange => "has a value that its range now rules out",
            Self::UnknownName => "names a method or an enum variant that is gone",
            Self::NoHandle => "uses a value that the earlier call no longer returns",
            Self::OtherValue => "has a custom generator that now gives another value",
            Self::OtherOrder => "now takes its arguments, or their fields, in another order",
        }
    }
}
