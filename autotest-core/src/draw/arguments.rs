//! Arguments: their words in a report, and the seal that ties a token to their meaning.

use super::{Frame, Mismatch, Mode, Pen, Source, Speller};
use crate::host::debug_text::{self, Formatter};
use crate::sketch::Term;
use crate::tape::{Seal, hash};
use std::fmt::Debug;
use std::sync::Arc;

/// A closure, with its position on the tape. Its text tells of its calls so far.
type Told = (usize, Arc<dyn Debug + Send + Sync>);

/// An argument as a report shows it.
#[derive(Debug, Clone)]
pub(crate) struct Argument {
    pub name: &'static str,
    pub text: String,
    pub term: Term,
    /// Its position on the tape.
    pub at: usize,
    /// The closures that it is or holds, until the case has ended.
    closures: Vec<Told>,
}

impl Argument {
    fn show_closures(&mut self) {
        let texts = Vec::from_iter(self.closures.iter().map(|(_, closure)| format!("{closure:?}"))).join(", ");
        match self.closures.first() {
            Some((at, _)) if *at == self.at => self.text = texts,
            Some(_) => self.text = format!("<{}: {texts}>", self.name),
            None => {}
        }
    }

    /// Has its text say what its closures have answered.
    pub(crate) fn end_case(&mut self) {
        self.show_closures();
        self.closures.clear();
    }
}

/// What is known of the arguments of the call being drawn.
#[derive(Default)]
pub(crate) struct Wording {
    arguments: Vec<Argument>,
    closures: Vec<Told>,
    /// The argument came through code of the user's that may change what its choices mean.
    custom: bool,
    /// The argument came from the code under test, whose edits must not make a token stale.
    made_by_code: bool,
    /// The argument holds a hash table, whose order differs from run to run.
    unordered: bool,
    values: u64,
    names: Vec<u32>,
    pub(super) pen: Pen,
}

impl Source {
    /// Draws one argument of a call. `None` means that the call cannot be made now.
    #[doc(hidden)]
    pub fn argument<T>(
        &mut self,
        name: &'static str,
        debug: Option<Formatter<T>>,
        spell: Speller<T>,
        draw: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let at = self.recorder.tape.len();
        if self.recorder.building == 0 {
            self.recorder.value_start = at;
        }
        self.chooser.subject = name;
        let value = if self.key.is_kept {
            let (mut draw, mut value) = (Some(draw), None);
            self.keyed(name, &mut |source| value = draw.take().and_then(|draw| draw(source)));
            value
        } else {
            draw(self)
        };
        if let (Some(_), Some(value)) = (&self.recorder.wording, &value) {
            let text = debug.map(|debug| debug_text::safely(&|out| debug(value, out), false));
            self.speak(name, at, text, &|pen| spell(value, pen));
        }
        value
    }

    /// The name of the parameter or the field that is being drawn.
    pub(crate) fn argument_name(&self) -> &'static str {
        self.chooser.subject
    }

    /// Notes that the argument being drawn is or holds a closure, whose choices begin `at` this position.
    pub(crate) fn tell_of_closure(&mut self, at: usize, closure: Arc<dyn Debug + Send + Sync>) {
        if let (0, Some(wording)) = (self.recorder.building, &mut self.recorder.wording) {
            wording.closures.push((at, closure));
        }
    }

    /// Has the seal guard the value that has just been drawn, if a custom generator helped to make it.
    pub(crate) fn seal_text(&mut self, text: Option<&str>) {
        let Some(wording) = &mut self.recorder.wording else { return };
        if let Some(text) = text.filter(|_| wording.custom && !wording.made_by_code) {
            wording.values = hash::combine(wording.values, hash::of_bytes(debug_text::sorted(text).as_bytes()));
        }
        wording.custom = false;
    }

    fn speak(&mut self, name: &'static str, at: usize, text: Option<String>, spell: &dyn Fn(&mut Pen) -> Term) {
        self.seal_text(text.as_deref());
        let Some(wording) = &mut self.recorder.wording else { return };
        let term = wording.pen.finish(spell, self.recorder.building > 0);
        if self.recorder.building == 0 {
            let text = text.map(|text| if wording.unordered { debug_text::sorted(&text) } else { text });
            let closures = Vec::from_iter(wording.closures.drain(..).filter(|_| text.is_none()));
            let mut argument = Argument { name, text: text.unwrap_or_else(|| format!("<{name}>")), term, at, closures };
            argument.show_closures();
            wording.arguments.push(argument);
            wording.names.push(hash::name(name));
            (wording.made_by_code, wording.unordered) = (false, false);
        }
    }

    /// Notes the order in which a derived value draws its fields.
    #[doc(hidden)]
    pub fn fields(&mut self, names: &[u32]) {
        if let Some(wording) = &mut self.recorder.wording {
            wording.names.extend_from_slice(names);
        }
    }

    /// Notes that the argument being drawn came from the code under test.
    pub(crate) fn mark_made_by_code(&mut self) {
        if let Some(wording) = &mut self.recorder.wording {
            wording.made_by_code = true;
        }
    }

    /// Notes that it shows its entries in no fixed order.
    pub(crate) fn mark_unordered(&mut self) {
        if let Some(wording) = &mut self.recorder.wording {
            wording.unordered = true;
        }
    }

    pub(crate) fn mark_custom(&mut self) {
        if let Some(wording) = &mut self.recorder.wording {
            wording.custom = true;
            wording.pen.is_shuffled = true;
        }
    }

    /// Seals the call that `frame` opened, checks it against the `followed` one, and gives its arguments.
    pub(crate) fn seal(&mut self, frame: Frame, followed: Seal) -> Vec<Argument> {
        let Some(wording) = self.recorder.wording.as_deref_mut().map(std::mem::take) else { return Vec::new() };
        let mut seal = Seal::NONE;
        if wording.values != 0 {
            seal.values = (wording.values as u16).max(1);
        }
        if wording.names.len() > 1 {
            let names = || wording.names.iter().map(|&name| u64::from(name));
            seal.name_set = (names().fold(0, u64::wrapping_add) as u8).max(1);
            seal.name_order = names().fold(0, hash::combine) as u8;
        }
        self.recorder.tape[frame.at].seal = seal;
        if self.cursor.mode == Mode::Token {
            if followed.values != 0 && followed.values != seal.values {
                self.note(Mismatch::OtherValue);
            }
            // New names in the old places are a renaming, and harmless. The old names in new places are not.
            if followed.name_set == seal.name_set && followed.name_order != seal.name_order {
                self.note(Mismatch::OtherOrder);
            }
        }
        wording.arguments
    }
}
