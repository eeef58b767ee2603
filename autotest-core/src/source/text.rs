//! Characters and strings.

use super::{Source, scale};
use crate::tape::{Choice, Kind};

/// Characters that break assumptions about width, case, direction and white space.
const AWKWARD: [char; 20] = [
    'é',
    'ß',
    'İ',
    'ſ',
    'Σ',
    'ǅ',
    'ﬁ',
    '中',
    '٣',
    '🦀',
    '\u{301}',
    '\u{a0}',
    '\u{200d}',
    '\u{202e}',
    '\u{2028}',
    '\u{feff}',
    '\u{fffd}',
    '\0',
    '\u{7f}',
    char::MAX,
];
const PUNCTUATION: &[u8] = b"  \t\n\r/\\.,:;-_\"'%&<>=+*#@?!(){}[]|~$^`";
/// Those that terminals, shells and protocols act on.
const CONTROLS: [u8; 8] = *b"\x1b\x1b\x08\x07\0\t\r\n";
const REMEMBERED: usize = 24;

impl Source {
    pub(crate) fn character(&mut self, low: char, high: char) -> char {
        let (from, to) = (i128::from(low as u32), i128::from(high as u32));
        let followed = if self.is_free() { None } else { self.followed(Kind::Char, from, to) };
        let code = followed.unwrap_or_else(|| match self.random_char() {
            char if (low..=high).contains(&char) => (char as u32).into(),
            _ => from + self.dice.up_to((to - from) as u128) as i128,
        });
        // Surrogates lie inside a range of characters without being characters.
        let char = char::from_u32(code as u32).unwrap_or(high.min('\u{e000}'));
        self.tape.push(Choice::new(Kind::Char, (char as u32).into(), from, to));
        char
    }

    pub(crate) fn string(&mut self) -> String {
        let whole = if self.is_free() { Some(self.random_string()) } else { self.followed_string() };
        let string = if let Some(string) = whole {
            let frame = self.open(Choice::new(Kind::List, 0, 0, super::structure::UNBOUNDED as i128));
            for char in string.chars() {
                self.tape.push(Choice::new(Kind::Char, char as i128, 0, char::MAX as i128));
            }
            self.next = self.end;
            self.close(frame);
            string
        } else {
            let mut string = String::new();
            self.list(0, super::structure::UNBOUNDED, &mut |source| string.push(source.character('\0', char::MAX)));
            string
        };
        if self.is_searching() && !string.is_empty() {
            if self.earlier_strings.len() < REMEMBERED {
                self.earlier_strings.push(string.clone());
            } else {
                self.earlier_strings[self.dice.below(REMEMBERED)].clone_from(&string);
            }
        }
        string
    }

    /// The string that is to be followed, where that takes no more than reading it.
    fn followed_string(&self) -> Option<String> {
        let list = self.upcoming().filter(|list| list.kind == Kind::List && self.style.mutation == 0)?;
        let (chars, mut at) = (&self.input[self.next + 1..][..list.len as usize], 0);
        let mut string = String::with_capacity(chars.len());
        while at < chars.len() {
            let Choice { kind: Kind::Char, value: code @ 0..=0x10_ffff, .. } = chars[at] else { return None };
            string.push(char::from_u32(code as u32)?);
            at += 1;
        }
        Some(string)
    }

    fn random_char(&mut self) -> char {
        let word = self.dice.word();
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
            185..228 => PUNCTUATION[self.dice.below(PUNCTUATION.len())].into(),
            228..250 => self.dice.one_of(AWKWARD),
            250..253 => among(0, 256),
            _ => char::from_u32(self.dice.below(0x11_0000) as u32).unwrap_or('\u{fffd}'),
        }
    }

    /// One that code may treat specially, or one that such code may trip over.
    pub(super) fn awkward_char(&mut self) -> char {
        match self.dice.below(10) {
            0..4 => self.dice.one_of(AWKWARD),
            4 | 5 => self.dice.one_of(CONTROLS).into(),
            6 | 7 => PUNCTUATION[self.dice.below(PUNCTUATION.len())].into(),
            _ => self.random_char(),
        }
    }

    fn random_string(&mut self) -> String {
        if self.dice.chance(self.style.related.max(70))
            && let Some(known) = self.known_string()
        {
            return if self.dice.chance(165) { known } else { self.altered(known) };
        }
        if let Some(composed) = self.composed_string() {
            return composed;
        }
        let length = self.random_length(0, super::structure::UNBOUNDED);
        let mut string = String::with_capacity(length);
        let (manner, mut last) = (self.dice.below(11), 'a');
        for position in 0..length {
            last = match manner {
                0 | 1 => char::from(b'a' + self.dice.below(26) as u8),
                2 => char::from(b'0' + self.dice.below(10) as u8),
                3 if self.dice.chance(128) && !self.offered.strings.is_empty() => {
                    string.push_str(&self.offered.strings[self.dice.below(self.offered.strings.len())]);
                    continue;
                }
                4 | 5 if position > 0 && self.dice.chance(100) => last,
                8 => self.awkward_char(),
                9 if self.dice.chance(90) => ' ',
                9 => char::from(b'a' + self.dice.below(26) as u8),
                10 if position > 0 && !self.dice.chance(2) => last,
                _ => self.random_char(),
            };
            string.push(last);
        }
        string
    }

    fn known_string(&mut self) -> Option<String> {
        let (word, is_literal) = (self.dice.word(), self.style.is_literal() && self.dice.chance(190));
        let constants = self.offers(word as u8, |constants| &constants.strings);
        let among = |pool: &[String]| pool.get(scale(word, pool.len())).cloned();
        let first = if is_literal { 0 } else { word >> 8 & 3 };
        (first..first + 4).find_map(|pool| match pool % 4 {
            0 => among(constants),
            2 => self.seen_strings.pick(word).map(str::to_owned),
            _ => among(&self.earlier_strings),
        })
    }

    /// A string that is nearly `known`.
    fn altered(&mut self, mut known: String) -> String {
        // A word that ends in a separator is waiting for what comes after it.
        let is_prefix = known.len() > 1 && known.ends_with(|char: char| !char.is_alphanumeric());
        match if is_prefix && self.dice.chance(170) { 8 + self.dice.below(5) } else { self.dice.below(15) } {
            0 | 1 => known = known.to_uppercase(),
            2 => known = known.to_lowercase(),
            3 => drop(known.pop()),
            4 => known.insert(0, self.random_char()),
            5 => known.push(self.random_char()),
            6 => known.push(' '),
            7 => known = known.repeat(2),
            8..=10 => {
                let number = self.dice.pick(&self.offered.numbers).copied().unwrap_or(0);
                known += &number.saturating_add(self.dice.one_of([0, 0, 1, -1])).to_string();
            }
            11 | 13 => known += &self.known_string().unwrap_or_default(),
            12 => known.extend((0..=self.dice.below(6)).map(|_| self.random_char())),
            _ => known = (0..=self.dice.below(6)).map(|_| self.random_char()).chain(known.chars()).collect(),
        }
        known.chars().take(1024).collect()
    }
}
