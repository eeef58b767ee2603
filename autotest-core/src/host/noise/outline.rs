//! The `Debug` text of a value as a tree, from which noisy places can be left out.

use super::parse::parse;
use std::fmt;

/// What is known of a value.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Outline {
    Noise,
    /// A word or a space.
    Word(String),
    /// Parts that follow each other.
    Row(Vec<Outline>),
    /// What stands between brackets.
    Items(Enclosure, Vec<Outline>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Enclosure {
    Tuple,
    Struct,
    List,
    /// A list whose order differs from run to run.
    Bag,
    /// A set or a map.
    Table,
}

impl Enclosure {
    fn brackets(self) -> [char; 2] {
        match self {
            Self::Tuple => ['(', ')'],
            Self::List | Self::Bag => ['[', ']'],
            Self::Struct | Self::Table => ['{', '}'],
        }
    }

    fn is_ordered(self) -> bool {
        !matches!(self, Self::Bag | Self::Table)
    }

    fn is_collection(self) -> bool {
        !matches!(self, Self::Tuple | Self::Struct)
    }
}

impl Outline {
    pub(crate) fn of(text: &str) -> Self {
        parse(text)
    }

    /// Whether the two agree wherever neither has noise.
    pub(crate) fn fits(&self, other: &Self) -> bool {
        self.agrees(other, Enclosure::is_ordered)
    }

    pub(crate) fn fits_in_any_order(&self, other: &Self) -> bool {
        self.agrees(other, |enclosure| !enclosure.is_collection())
    }

    fn agrees(&self, other: &Self, is_ordered: fn(Enclosure) -> bool) -> bool {
        let agree = |ours: &Self, theirs: &Self| ours.agrees(theirs, is_ordered);
        match (self, other) {
            (Self::Noise, _) | (_, Self::Noise) => true,
            (Self::Word(ours), Self::Word(theirs)) => ours == theirs,
            _ if !self.is_built_like(other) => false,
            (Self::Items(a, ours), Self::Items(b, theirs)) if !is_ordered(*a) || !is_ordered(*b) => {
                can_be_paired(ours.len(), &|our, their| agree(&ours[our], &theirs[their]))
            }
            _ => self.parts().iter().zip(other.parts()).all(|(ours, theirs)| agree(ours, theirs)),
        }
    }

    /// Leaves out each place at which a `rerun` of the same calls differs.
    pub(crate) fn leave_out_noise(&mut self, rerun: &Self) {
        if self.fits(rerun) {
            return;
        }
        if !self.is_built_like(rerun) || self.is_a_time() {
            *self = Self::Noise;
            return;
        }
        let (_, partners) = self.loss(rerun);
        if let (Self::Items(enclosure @ Enclosure::List, _), Some(_)) = (&mut *self, &partners) {
            *enclosure = Enclosure::Bag;
        }
        if let Self::Row(parts) | Self::Items(_, parts) = self {
            for (index, part) in parts.iter_mut().enumerate() {
                part.leave_out_noise(&rerun.parts()[partners.as_ref().map_or(index, |partners| partners[index])]);
            }
        }
        // The slashes of base64 are as random as the rest of it.
        let is_slash = |part: &Self| matches!(part, Self::Word(word) if word == "/");
        if matches!(self, Self::Row(parts) if parts.iter().any(is_slash)) && !self.has_substance() {
            *self = Self::Noise;
        }
    }

    /// How many words would be left out for a `rerun`. Where its items are best taken in another order, that comes too.
    fn loss(&self, rerun: &Self) -> (usize, Option<Vec<usize>>) {
        match (self, rerun) {
            (Self::Noise, _) => return (0, None),
            (Self::Word(ours), Self::Word(theirs)) => return (usize::from(ours != theirs), None),
            _ if !self.is_built_like(rerun) => return (self.words().max(1), None),
            _ => {}
        }
        let in_place = self.parts().iter().zip(rerun.parts()).map(|(ours, theirs)| ours.loss(theirs).0).sum();
        if in_place > 0 && matches!(self, Self::Items(enclosure, _) if enclosure.is_collection()) {
            let (loss, partners) = nearest_partners(self.parts(), rerun.parts());
            if loss < in_place {
                return (loss, Some(partners));
            }
        }
        (in_place, None)
    }

    /// Whether anything is left but noise and the names around it.
    pub(crate) fn has_substance(&self) -> bool {
        match self {
            Self::Noise => false,
            Self::Word(word) => !matches!(word.trim(), "" | ".." | "/" | ":"),
            Self::Items(enclosure, _) if enclosure.is_collection() => true,
            Self::Items(_, fields) => {
                fields.iter().any(|field| field.name() != Some("poisoned") && field.value().has_substance())
            }
            Self::Row(parts) => match parts.last() {
                Some(fields @ Self::Items(..)) => fields.has_substance(),
                _ => parts.iter().any(Self::has_substance),
            },
        }
    }

    /// The seconds of a time are noise even where two runs fall within one.
    fn is_a_time(&self) -> bool {
        let first_field = self.parts().last().and_then(|fields| fields.parts().first());
        let is_named = matches!(self.parts().first(), Some(Self::Word(_)));
        is_named && first_field.and_then(Self::name) == Some("tv_sec")
    }

    /// The name of a field.
    fn name(&self) -> Option<&str> {
        let [Self::Row(key), _, _] = self.parts() else { return None };
        let Some(Self::Word(name)) = key.last() else { return None };
        name.strip_suffix(':')
    }

    fn value(&self) -> &Self {
        if self.name().is_some() { &self.parts()[2] } else { self }
    }

    fn parts(&self) -> &[Self] {
        if let Self::Row(parts) | Self::Items(_, parts) = self { parts } else { &[] }
    }

    fn words(&self) -> usize {
        if let Self::Word(_) = self { 1 } else { self.parts().iter().map(Self::words).sum() }
    }

    /// Whether both have parts, and as many in the same brackets.
    fn is_built_like(&self, other: &Self) -> bool {
        let is_of_one_kind = match (self, other) {
            (Self::Items(ours, _), Self::Items(theirs, _)) => ours.brackets() == theirs.brackets(),
            _ => matches!((self, other), (Self::Row(_), Self::Row(_))),
        };
        is_of_one_kind && self.parts().len() == other.parts().len()
    }
}

/// Gives each of `ours` in turn the nearest of `theirs` that is left, and sums the losses.
fn nearest_partners(ours: &[Outline], theirs: &[Outline]) -> (usize, Vec<usize>) {
    let mut left: Vec<usize> = (0..theirs.len()).collect();
    let mut total = 0;
    let mut partners = Vec::new();
    for item in ours {
        let mut nearest = (usize::MAX, 0);
        for (place, &candidate) in left.iter().enumerate() {
            nearest = nearest.min((item.loss(&theirs[candidate]).0, place));
            if nearest.0 == 0 {
                break;
            }
        }
        total += nearest.0;
        partners.push(left.remove(nearest.1));
    }
    (total, partners)
}

/// Whether each of `count` items can have a partner of its own that it `suits`. An item with noise suits several, so
/// one that has a partner may have to take another.
fn can_be_paired(count: usize, suits: &dyn Fn(usize, usize) -> bool) -> bool {
    fn place(
        item: usize,
        holders: &mut [Option<usize>],
        tried: &mut [bool],
        suits: &dyn Fn(usize, usize) -> bool,
    ) -> bool {
        let mut partners = 0..holders.len();
        let found =
            partners.clone().find(|&partner| holders[partner].is_none() && suits(item, partner)).or_else(|| {
                partners.find(|&partner| {
                    let Some(holder) = holders[partner].filter(|_| !tried[partner] && suits(item, partner)) else {
                        return false;
                    };
                    tried[partner] = true;
                    place(holder, holders, tried, suits)
                })
            });
        found.inspect(|&partner| holders[partner] = Some(item)).is_some()
    }
    let mut holders = vec![None; count];
    (0..count).all(|item| place(item, &mut holders, &mut vec![false; count], suits))
}

impl fmt::Display for Outline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Noise => out.write_str("<noise>"),
            Self::Word(word) => out.write_str(word),
            Self::Row(parts) => parts.iter().try_for_each(|part| part.fmt(out)),
            Self::Items(enclosure, items) => {
                let [open, close] = enclosure.brackets();
                let padding = if *enclosure == Enclosure::Struct { " " } else { "" };
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(out, "{open}{padding}{}{padding}{close}", items.join(", "))
            }
        }
    }
}
