//! What `#[autotest(…)]` says of a method.

use super::attributes::Helper;
use proc_macro2::{Ident, Span};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Error, Result, Token};

/// The part that a method plays, where its signature does not say.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Marker {
    Skip,
    Operation,
    Clock,
    Restart,
}

pub(super) const MARKERS: [(&str, Marker); 4] =
    [("skip", Marker::Skip), ("operation", Marker::Operation), ("clock", Marker::Clock), ("restart", Marker::Restart)];

#[derive(Default)]
pub(crate) struct Marks {
    pub marker: Option<Marker>,
    /// Where `cancel` stands.
    pub cancel: Option<Span>,
    pub power_loss: bool,
}

impl Marks {
    pub(crate) fn of(helpers: &[Helper]) -> Result<Self> {
        let mut marks = Self::default();
        let mut power_loss = None;
        for helper in helpers.iter().filter(|helper| helper.name == "autotest") {
            let message = "on a method, `#[autotest(…)]` takes `skip`, `operation`, `clock`, `restart`, `power_loss` or \
                           `cancel`. Settings go on the block";
            let unknown = || Error::new_spanned(&helper.meta, message);
            let words = Punctuated::<Ident, Token![,]>::parse_terminated.parse2(helper.arguments()?);
            for word in words.ok().filter(|words| !words.is_empty()).ok_or_else(unknown)? {
                if word == "cancel" {
                    marks.cancel = Some(word.span());
                    continue;
                }
                if word == "power_loss" {
                    power_loss = Some(word.span());
                    continue;
                }
                let (_, marker) = MARKERS.into_iter().find(|known| word == known.0).ok_or_else(unknown)?;
                if marks.marker.replace(marker).is_some() {
                    return Err(helper.error("a method takes one of `skip`, `operation`, `clock` and `restart`"));
                }
            }
        }
        if let Some(span) = power_loss.filter(|_| marks.marker != Some(Marker::Restart)) {
            let message = "a power cut needs a way to come back: write `#[autotest(restart, power_loss)]` on the \
                           constructor or the method that opens the files";
            return Err(Error::new(span, message));
        }
        Ok(Self { power_loss: power_loss.is_some(), ..marks })
    }
}
