//! Draws one answer of a closure, in a form that any thread can make a value of as often as it likes.

use crate::draw::{Input, Mode, Source, effects};
use crate::host::{Skip, debug_text, discard};
use crate::plan::Shower;
use crate::tape::{Choice, subtree};
use std::any::{Any, TypeId};
use std::sync::Arc;

const TIED: &str = "its closure's answers are not `Clone + Send + Sync`, so their `#[with]` cannot read the state or \
                    another argument";

/// Makes one value anew for each call.
pub(super) type Mould = Arc<dyn Fn() -> Box<dyn Any> + Send + Sync>;

/// Turns a value into the mould of its clones.
pub type Moulder = fn(Box<dyn Any>) -> Mould;

type DrawAny<'a> = Box<dyn Fn(&mut Source) -> Option<Box<dyn Any>> + 'a>;

/// Draws a value from some choices, at any time.
pub(super) type Remaker = Arc<dyn Fn(&[Choice], Mode) -> Box<dyn Any> + Send + Sync>;

type DrawAnyTime = Arc<dyn Fn(&mut Source) -> Option<Box<dyn Any>> + Send + Sync>;

/// The traits that a type of answer has turned out to have.
pub struct AnswerTraits {
    pub(super) show: Option<Shower>,
    pub(super) mould: Option<Moulder>,
    pub(super) is_result: bool,
}

/// Where the answers of one type come from.
pub struct Supplier<'a> {
    id: TypeId,
    draw: DrawAny<'a>,
    /// Absent where drawing needs the state or an earlier argument.
    draw_later: Option<DrawAnyTime>,
    mould: Option<Moulder>,
    pub(super) show: Option<Shower>,
    pub(super) is_result: bool,
    /// The user has named their generator.
    pub(super) is_chosen: bool,
}

/// The values to leave in a `&mut` input, or the name of its type if nothing makes any.
pub type Replacements = Result<Supplier<'static>, &'static str>;

pub(super) fn mould_of<T: Clone + Send + Sync + 'static>(value: T) -> Mould {
    Arc::new(move || Box::new(value.clone()))
}

pub(super) fn text_of(value: &dyn Any, show: Option<Shower>) -> String {
    let text = show.map(|show| debug_text::safely(&|out| show(value, out), false));
    text.map_or("_".to_owned(), |text| debug_text::without_backtraces(&text))
}

impl<'a> Supplier<'a> {
    pub fn new<T: 'static>(traits: AnswerTraits, draw: fn(&mut Source) -> Option<T>) -> Self {
        let later: DrawAnyTime = Arc::new(move |source| Some(Box::new(draw(source)?)));
        Self { draw_later: Some(later), ..Self::tied(traits, draw) }
    }

    /// One that can draw only while the call's arguments are drawn.
    pub fn tied<T: 'static>(traits: AnswerTraits, draw: impl Fn(&mut Source) -> Option<T> + 'a) -> Self {
        let AnswerTraits { show, mould, is_result } = traits;
        let draw: DrawAny<'a> = Box::new(move |source| Some(Box::new(draw(source)?)));
        Self { id: TypeId::of::<T>(), draw, draw_later: None, mould, show, is_result, is_chosen: false }
    }

    pub fn chosen(self) -> Self {
        Self { is_chosen: true, ..self }
    }

    pub(super) fn gives<T: 'static>(&self) -> bool {
        self.id == TypeId::of::<T>()
    }

    pub(super) fn remaker(&self, source: &Source) -> Option<Remaker> {
        let (draw, builder) = (self.draw_later.clone()?, source.builder);
        Some(Arc::new(move |choices, mode| {
            // A constructor that runs here is no part of the call.
            let _no_effects = effects::enter(None);
            let mut source = Source::new(Arc::default());
            source.builder = builder;
            source.begin(&Input::following(choices, mode), false);
            draw(&mut source).unwrap_or_else(|| discard("an answer of a closure could not be made a second time"))
        }))
    }

    /// Gives the text too, if that `is_wanted`.
    pub(super) fn draw(&self, source: &mut Source, is_wanted: bool) -> Option<(Mould, String)> {
        let at = source.position();
        let value = if self.mould.is_some() { (self.draw)(source) } else { self.draw_without_handles(source) }?;
        let text = if is_wanted { text_of(&*value, self.show) } else { String::new() };
        source.seal_text(self.show.map(|_| &*text));
        if let Some(mould) = self.mould {
            return Some((mould(value), text));
        }
        let Some(remake) = self.remaker(source) else {
            source.skip = Skip::Because(TIED);
            return None;
        };
        let choices = subtree(source.tape(), at).to_vec();
        Some((Arc::new(move || remake(&choices, Mode::Again)), text))
    }

    /// What an earlier call returned could not be made again from choices.
    fn draw_without_handles(&self, source: &mut Source) -> Option<Box<dyn Any>> {
        let handles = std::mem::take(&mut source.handles);
        let value = source.attempt(&self.draw);
        source.handles = handles;
        value?
    }
}
