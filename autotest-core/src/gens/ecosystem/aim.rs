//! Lets a generator say which value the search should try, without changing what is recorded.

use crate::draw::Source;
use crate::draw::Span;
use crate::tape::{Choice, Kind};

/// A number in `span`. A fresh one is `aim`, where that is given. An aim must be an ordinary number.
pub(super) fn integer(source: &mut Source, span: Span, aim: Option<i128>) -> i128 {
    match aim {
        Some(value) if source.is_free() => {
            source.record(Choice::new(Kind::Int, value, span.low, span.high));
            value
        }
        _ => source.integer(&span),
    }
}

/// Any byte. Unlike a `u8`, it is not a quantity, so none is extreme.
pub(super) fn byte(source: &mut Source) -> u8 {
    let aim = (source.is_free() && source.chooser.rng.chance(100)).then(|| source.chooser.rng.below(256) as i128);
    integer(source, Span::written(0, 255), aim) as u8
}

/// Up to `most` items. A fresh list has as many as `length` says.
pub(super) fn items<T>(
    source: &mut Source,
    most: usize,
    length: impl FnOnce(&mut Source) -> usize,
    mut item: impl FnMut(&mut Source) -> T,
) -> Vec<T> {
    if !source.is_free() {
        return source.items(0, most, item);
    }
    let length = length(source).min(most);
    let frame = source.open(Choice::new(Kind::List, 0, 0, most as i128));
    let items = (0..length).map(|_| item(source)).collect();
    source.close(frame);
    items
}
