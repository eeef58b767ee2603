//! Text in which one letter or picture is several characters, or changes its length with its case.
//!
//! Such characters matter only beside the right neighbours, so they come in whole clusters and from one script at a time.

use super::Chooser;

/// Clusters, with spaces between them. Marks and invisible characters are escaped, so that no editor normalises them.
const SCRIPTS: [&str; 12] = [
    // Emoji with joiners and skin tones.
    "👨\u{200d}👩\u{200d}👧\u{200d}👦 👩\u{200d}👧 👩\u{1f3fd}\u{200d}💻 👩\u{200d}❤\u{fe0f}\u{200d}💋\u{200d}👨 👍\u{1f3ff} 👦\u{1f3fb} \
     🏳\u{fe0f}\u{200d}🌈 🤸\u{1f3fe}\u{200d}♀\u{fe0f} 😀",
    // Flags, keycaps and variation selectors.
    "🇩🇪 🇺🇸 🇯🇵 🇫🇷🇬🇧 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f} 1\u{fe0f}\u{20e3} #\u{fe0f}\u{20e3} ❤\u{fe0f} \
     ☺\u{fe0e} ©\u{fe0f} 葛\u{e0100}",
    // Accents, composed and not, in and out of their canonical order.
    "e\u{301} \u{e9} A\u{30a} \u{c5} \u{212b} n\u{303} o\u{323}\u{302} o\u{302}\u{323} \u{1ed9} u\u{308}\u{304} \
     a\u{300}\u{316}\u{334}\u{35c} \u{438}\u{306} \u{344}",
    // Letters that have another length in another case, or more cases than two.
    "ß ẞ İ ı i\u{307} ŉ ǰ \u{390} ﬁ ﬃ և ᾳ Ⱥ ⱥ Ⱦ ɐ \u{212a} \u{2126} ſ ǅ ΟΣ ς 𐐀 𐐨",
    // Arabic and Hebrew.
    "سلام لا ب\u{651}\u{64e} م\u{6cc}\u{200c}خ \u{600}١ ٣٤ ۵ ﷺ שלום ש\u{5b8}\u{5c1} ם",
    // Changes of direction.
    "א ب 1 ( ) \u{200f} \u{200e} \u{61c} \u{202b}אב\u{202c} \u{202e}ab\u{202c} \u{2067}ب\u{2069} \u{2066}a\u{2069} \u{2068}",
    // Indic scripts, with conjuncts and vowel signs.
    "क\u{94d}ष\u{93f} क\u{93f} ह\u{93f}\u{902} र\u{94d}\u{200d}य क\u{94d}\u{200c}ष क\u{93c} \u{958} ५ ক\u{9c7}\u{9be} \
     ந\u{bbf} க\u{bca} \u{d4e}ക జ\u{c4d}ఞ\u{c3e}",
    // Thai, Lao, Khmer, Burmese and Tibetan.
    "น\u{e49}\u{e33} ท\u{e35}\u{e48} เก ๓ ກ\u{eb3} ខ\u{17d2}ម\u{17c2} မ\u{103c} ས\u{f92}\u{fb2} ཀ\u{f73}",
    // Hangul, as syllables and as jamo.
    "\u{d55c} \u{ac00} \u{d7a3} \u{1112}\u{1161}\u{11ab} \u{1100}\u{1161} \u{ac00}\u{11a8} \u{ac00}\u{11a7} \u{1100}\u{ac01} \
     \u{115f}\u{1160} \u{3131} \u{3164}",
    // Wide and narrow forms.
    "中文 日本 \u{304c} \u{304b}\u{3099} ｶ\u{ff9e} Ａ １ ． ／ 。 \u{3000} 𠮷 \u{f900} ㍿",
    // Typeset text.
    "“a” ’ – — … € ½ ² Ⅳ ① ™ µ −1 𝐀 𝟘 Привет ñ ü",
    // Spaces, breaks and what has no width.
    "\r\n \u{85} \u{b} \u{c} \u{a0} \u{ad} \u{1680} \u{2003} \u{2028} \u{2029} \u{202f} \u{200b} \u{2060} \u{feff}",
];
/// What stands between the clusters of real text.
const PLAIN: [char; 8] = ['a', 'a', 'b', 'A', '1', ' ', ' ', '\n'];
/// A character of a script is now and then any other in its aligned block of this size.
const BLOCK: u32 = 64;

// Probabilities are out of 256.
/// The next piece is of another script.
const SWITCH: u8 = 24;
/// It is one plain character.
const PLAIN_PIECE: u8 = 50;
/// It is one character out of a cluster, as in text that was cut or mistyped.
const FRAGMENT: u8 = 70;
/// Such a character gives way to another of its block.
const NEIGHBOUR: u8 = 50;

impl Chooser {
    /// A text of so many `pieces`, most of which are clusters of one script.
    pub(super) fn script_text(&mut self, pieces: usize) -> String {
        let (mut script, mut text) = (self.rng.one_of(SCRIPTS), String::new());
        for _ in 0..pieces {
            if self.rng.chance(SWITCH) {
                script = self.rng.one_of(SCRIPTS);
            }
            if self.rng.chance(PLAIN_PIECE) {
                text.push(self.rng.one_of(PLAIN));
            } else if self.rng.chance(FRAGMENT) {
                text.push(self.fragment(script));
            } else {
                text.push_str(self.cluster(script));
            }
        }
        text
    }

    /// One character of any script.
    pub(super) fn script_char(&mut self) -> char {
        let script = self.rng.one_of(SCRIPTS);
        self.fragment(script)
    }

    /// The longer ones come more often.
    fn cluster(&mut self, script: &'static str) -> &'static str {
        let (bytes, at) = (script.as_bytes(), self.rng.below(script.len()));
        let start = bytes[..at].iter().rposition(|&byte| byte == b' ').map_or(0, |space| space + 1);
        script[start..].split(' ').next().unwrap_or_default()
    }

    fn fragment(&mut self, script: &'static str) -> char {
        let cluster = self.cluster(script);
        let char = self.char_of(cluster);
        if !self.rng.chance(NEIGHBOUR) {
            return char;
        }
        char::from_u32(char as u32 ^ self.rng.below(BLOCK as usize) as u32).unwrap_or(char)
    }
}
