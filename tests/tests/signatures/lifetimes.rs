//! Borrowed arguments and results.

use autotest::prelude::*;
use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::{self, Display};
use std::pin::Pin;
use std::sync::Arc;

#[derive(Debug, Default, Clone)]
struct Words<'a>(Vec<&'a str>);

struct View<'a>(&'a [&'a str]);
type Anything = dyn Display;
macro_rules! borrowed {
    ($lifetime:lifetime) => { &$lifetime str };
}

#[autotest]
impl<'a> Words<'a> {
    #[monotonic(|s| s.0.len(), strict)]
    fn push(&mut self, word: &'a str) {
        self.0.push(word);
    }
    #[never_panics]
    fn push_longer<'b: 'a>(&mut self, word: &'b str) {
        self.0.push(word);
    }
    #[never_panics]
    fn tied<'b>(&mut self, word: &'b str, into: &mut Vec<&'b str>, cell: Cell<&'b str>) {
        into.extend([word, cell.get()]);
    }
    #[never_panics]
    fn covariant<'b>(self: &'b mut Self, _: &'b [&'b str], _: Cow<'b, str>, _: Option<&'b mut u8>) -> &'b [&'b str] {
        &self.0
    }
    #[never_panics]
    fn shown(&mut self, #[with(gens::of(0..9).map(|n| Box::new(n) as Box<dyn Display>))] _shown: &dyn Display) {}
    #[never_panics]
    fn saved(&mut self, #[with(["a.txt"])] _path: &std::path::Path, #[with([None, Some("a")])] _mode: Option<&str>) {}
    fn self_tied<'b>(&'b mut self, _: &mut Vec<&'b str>) {}
    fn for_ever(&'a mut self) {}
    fn view(&mut self) -> View<'_> {
        View(&self.0)
    }
    fn views(&mut self) -> Result<(View<'_>, u8), &str> {
        self.0.first().map(|_| (View(&self.0), 0)).ok_or("empty")
    }
    #[allow(elided_lifetimes_in_paths, unknown_lints, mismatched_lifetime_syntaxes)]
    fn hidden(&mut self, _: View, _: &mut fmt::Formatter) -> Vec<(View, u8)> {
        vec![(View(&self.0), 0)]
    }
    fn parsed(text: &str) -> Words<'_> {
        Words(text.split(' ').collect())
    }
    fn callback<'b>(&'b mut self, _: fn(&'a str), _: Box<dyn for<'c> Fn(&'c str, &u8) + 'a>) -> fn(&'b str) {
        |_| {}
    }
    fn by_macro<'b>(&mut self, text: borrowed!('b)) -> borrowed!('b) {
        text
    }
    fn unsized_alias(&mut self, _: &Anything, _: Arc<Anything>, _: &(dyn Display + Send), _: *const u8) {}
    fn pinned(self: Pin<&mut Self>) {}
    fn shared(self: &Arc<Self>) {}
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn wide(&mut self) {}
    #[cfg_attr(true, cfg(false))]
    fn absent(&mut self, _: Missing) {}
    extern "C" fn foreign(&mut self, #[cfg(false)] _: Missing) {}
}
