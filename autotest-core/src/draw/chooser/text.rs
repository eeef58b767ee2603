//! Characters and strings.

use super::{Chooser, Room};
use crate::draw::UNBOUNDED;
use crate::draw::rng::scale;

/// Characters that break assumptions about width, case, direction and white space.
const AWKWARD: &str = "éßİſΣǅﬁ中٣🦀\u{301}\u{a0}\u{200d}\u{202e}\u{2028}\u{feff}\u{fffd}\0\u{7f}\u{10ffff}";
const PUNCTUATION: &str = "  \t\n\r/\\.,:;-_\"'%&<>=+*#@?!(){}[]|~$^`";
/// Those that terminals, shells and protocols act on.
const CONTROLS: &str = "\x1b\x1b\x08\x07\0\t\r\n";

// Probabilities are out of 256.
/// A fresh string is of a script beyond ASCII. A function of a string is more likely to look inside it than a method.
const SCRIPT: u8 = 24;
const LONE_SCRIPT: u8 = 50;

impl Chooser {
    pub(in crate::draw) fn code_point(&mut self, low: char, high: char) -> i128 {
        match self.random_char() {
            char if (low..=high).contains(&char) => char as i128,
            _ => low as i128 + scale(self.rng.word(), high as usize - low as usize + 1) as i128,
        }
    }

    /// The wider ones come more often.
    pub(super) fn char_of(&mut self, chars: &str) -> char {
        let last = scale(self.rng.word(), chars.len());
        (0..=last).rev().find_map(|at| chars.get(at..)?.chars().next()).unwrap_or_default()
    }

    fn random_char(&mut self) -> char {
        let word = self.rng.word();
        let share_of_constants = if self.style.is_literal() { 200 } else { 50 };
        let among = |first: u8, count: u32| char::from(first + scale(word, count as usize) as u8);
        match word as u8 {
            roll if roll < share_of_constants && !self.offered.chars.is_empty() => {
                let chars = self.offers((word >> 8) as u8, |constants| &constants.chars);
                chars[scale(word, chars.len())]
            }
            0..130 => among(b'a', (self.style.reach + 1).min(26)),
            130..160 => among(b'0', 10),
            160..185 => among(b'A', (self.style.reach + 1).min(26)),
            185..228 => self.char_of(PUNCTUATION),
            228..244 => self.char_of(AWKWARD),
            244..250 => self.script_char(),
            250..253 => among(0, 256),
            _ => char::from_u32(self.rng.below(0x11_0000) as u32).unwrap_or('\u{fffd}'),
        }
    }

    /// One that code may treat specially, or one that such code may trip over.
    pub(super) fn awkward_char(&mut self) -> char {
        match self.rng.below(10) {
            0..3 => self.char_of(AWKWARD),
            3 => self.script_char(),
            4 | 5 => self.char_of(CONTROLS),
            6 | 7 => self.char_of(PUNCTUATION),
            _ => self.random_char(),
        }
    }

    pub(in crate::draw) fn string(&mut self, room: Room) -> String {
        if self.rng.chance(if self.style.is_lone { 64 } else { 24 }) {
            let lookalike = self.lookalike();
            return if self.rng.chance(40) { self.altered(lookalike) } else { lookalike };
        }
        if self.rng.chance(self.style.familiarity().max(70))
            && let Some(known) = self.known_string()
        {
            return if self.rng.chance(165) { known } else { self.altered(known) };
        }
        if let Some(composed) = self.composed_string() {
            return composed;
        }
        let manner = self.rng.below(12);
        let length = self.length(room, 0, UNBOUNDED);
        if self.rng.chance(if self.style.is_lone { LONE_SCRIPT } else { SCRIPT }) {
            // A piece has two or three characters.
            return self.script_text(length.div_ceil(2));
        }
        let (mut string, mut last) = (String::with_capacity(length), 'a');
        for position in 0..length {
            last = match manner {
                0 | 1 => char::from(b'a' + self.rng.below(26) as u8),
                2 => char::from(b'0' + self.rng.below(10) as u8),
                3 if self.rng.chance(128) && !self.offered.strings.is_empty() => {
                    string.push_str(&self.offered.strings[self.rng.below(self.offered.strings.len())]);
                    continue;
                }
                4 | 5 if position > 0 && self.rng.chance(100) => last,
                7 => char::from(b'a' + self.rng.below(self.style.reach.min(3) as usize + 1) as u8),
                8 => self.awkward_char(),
                9 if self.rng.chance(90) => ' ',
                9 => char::from(b'a' + self.rng.below(26) as u8),
                10 if position > 0 && !self.rng.chance(2) => last,
                11 if self.rng.chance(100) => {
                    string.push_str(self.syntax());
                    continue;
                }
                _ => self.random_char(),
            };
            string.push(last);
        }
        string
    }

    fn known_string(&mut self) -> Option<String> {
        let (word, is_literal) = (self.rng.word(), self.style.is_literal() && self.rng.chance(190));
        let constants = self.offers(word as u8, |constants| &constants.strings);
        let among = |pool: &[String]| pool.get(scale(word, pool.len())).cloned();
        let first = if is_literal { 0 } else { word >> 8 & 3 };
        (first..first + 4).find_map(|pool| match pool % 4 {
            0 => among(constants),
            2 => self.seen.string(word).map(str::to_owned),
            _ => among(&self.earlier.strings),
        })
    }

    /// A string that is nearly `known`.
    fn altered(&mut self, mut known: String) -> String {
        // A word that ends in a separator is waiting for what comes after it.
        let is_prefix = known.len() > 1 && known.ends_with(|char: char| !char.is_alphanumeric());
        match if is_prefix && self.rng.chance(170) { 8 + self.rng.below(5) } else { self.rng.below(16) } {
            0 | 1 => known = known.to_uppercase(),
            2 => known = known.to_lowercase(),
            3 => drop(known.pop()),
            4 => known.insert(0, self.random_char()),
            5 => known.push(self.random_char()),
            6 => known.push(' '),
            7 => known = known.repeat(2),
            8..=10 => {
                let number = self.rng.pick(&self.offered.numbers).copied().unwrap_or(0);
                known += &number.saturating_add(self.rng.one_of([0, 0, 1, -1])).to_string();
            }
            11 | 13 => known += &self.known_string().unwrap_or_default(),
            12 => known.extend((0..=self.rng.below(6)).map(|_| self.random_char())),
            14 => known += &self.script_text(1),
            _ => known = (0..=self.rng.below(6)).map(|_| self.random_char()).chain(known.chars()).collect(),
        }
        known.chars().take(1024).collect()
    }
}
