//! Text that reads as something else, to a parser or to a format that it passes through.

use super::Chooser;

const KEYWORDS: &str = "null nil none ~ true false yes no on off y n nan inf -inf infinity .inf .nan undefined";
/// What quotes, escapes, separates or comments in some format. Chance seldom puts two such characters together.
const SYNTAX: &str =
    "\r\n|\n\n|: |, |- | #|---|...|..|../|//|/*|::|\\n|\\u|\\x|\\\\|\\\"|\"\"|''|[]|{}|${|<a>|&amp;|%20|%|]]>|://";
/// Dates, times, versions, addresses and amounts. `#` is any number, `Y` a year, and `D` has two digits.
const SHAPES: &str = "Y-D-D Y-D-DTD:D:DZ Y-D-DTD:D:D.#+D:D D:D D:D:D #.#.# #.#.#-a.# #.#.#.# #/# #-# #,# #s #% a@a.a";

impl Chooser {
    pub(super) fn lookalike(&mut self) -> String {
        let text = match self.rng.below(16) {
            0..7 => self.numeral(),
            7..11 => self.one_in(KEYWORDS, ' ').to_owned(),
            11..14 => self.one_in(SHAPES, ' ').chars().map(|char| self.field(char)).collect(),
            _ => self.syntax().to_owned(),
        };
        match self.rng.below(if text.starts_with(char::is_alphabetic) { 4 } else { 12 }) {
            0 => text.to_uppercase(),
            1 => text[..1].to_uppercase() + &text[1..],
            _ => text,
        }
    }

    pub(super) fn syntax(&mut self) -> &'static str {
        self.one_in(SYNTAX, '|')
    }

    fn one_in(&mut self, list: &'static str, separator: char) -> &'static str {
        list.split(separator).nth(self.rng.below(list.split(separator).count())).unwrap_or(list)
    }

    fn field(&mut self, shape: char) -> String {
        match shape {
            '#' if self.rng.chance(160) => self.rng.below(13).to_string(),
            '#' => self.field_number().to_string(),
            'Y' => format!("{:04}", self.rng.one_of([0, 1900, 1970, 2000, 2024, 9999])),
            'D' => format!("{:02}", self.rng.one_of([0, 1, 1, 1, 2, 2, 9, 12, 12, 23, 24, 29, 31, 59, 60])),
            other => other.into(),
        }
    }

    /// A number in any base and any notation.
    fn numeral(&mut self) -> String {
        let (sign, number) = (self.rng.one_of(["", "", "", "", "", "-", "-", "+"]), self.field_number());
        let (other, width) = (self.field_number(), self.rng.one_of([0, 0, 0, 2, 3, 9, 18, 28, 29, 40]));
        match self.rng.below(16) {
            0 | 1 => format!("{sign}{number:#x}"),
            2 => format!("{sign}{number:#o}"),
            3 => format!("{sign}{number:#b}"),
            4 | 5 => format!("{sign}{number}.{other:0<width$}"),
            6 => format!("{sign}{number}.{other:0>width$}"),
            7 => format!("{sign}{number}.{other:9>width$}"),
            8 | 9 => format!("{sign}{number}{}{other}", self.rng.one_of(["e", "e-", "e+", ".0e", ".5e-"])),
            10 => format!("{sign}{number}{}", self.rng.one_of([".", "_000", ",000", "_"])),
            11 => format!("{sign}{}{number}", self.rng.one_of([".", "0", "00"])),
            _ => format!("{sign}{number}"),
        }
    }
}
