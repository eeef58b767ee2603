//! Splits `Debug` text into values, names and brackets.

const MOST_BYTES: usize = 4096;

/// What a bracket holds.
#[derive(Clone, Copy)]
pub(crate) enum Bracket {
    /// The fields of a struct, a tuple or a variant.
    Fields,
    List,
    /// A set or a map.
    Table,
}

/// What stands between quotes, with its escapes as they are.
#[derive(Clone, Copy)]
pub(crate) struct Quoted<'a> {
    pub text: &'a str,
    pub hash: u64,
    pub has_escapes: bool,
}

/// Is told each part of a text in turn. Names come as hashes.
pub(crate) trait Listener {
    fn integer(&mut self, number: i128);
    fn float(&mut self, float: f64);
    fn quoted(&mut self, quoted: Quoted<'_>);
    fn field(&mut self, _name: u64) {}
    fn word(&mut self, _word: u64) {}
    fn open(&mut self, _bracket: Bracket) {}
    fn comma(&mut self) {}
    /// One that follows a map's key, unless that is a word.
    fn colon(&mut self) {}
    fn close(&mut self) {}
}

/// Says whether the text has a set or a map in it.
pub(crate) fn scan(text: &str, listener: &mut impl Listener) -> bool {
    let (bytes, mut at, mut has_table) = (&text.as_bytes()[..text.len().min(MOST_BYTES)], 0, false);
    let end = bytes.len();
    while at < end {
        let (start, byte) = (at, bytes[at]);
        at += 1;
        match byte {
            b' ' => continue,
            b'0'..=b'9' => {
                let mut value = (byte - b'0') as i128;
                while at < end && bytes[at].is_ascii_digit() {
                    if at - start < 37 {
                        value = value.wrapping_mul(10).wrapping_add((bytes[at] - b'0') as i128);
                    }
                    at += 1;
                }
                let is_negative = start > 0 && bytes[start - 1] == b'-';
                listener.integer(if is_negative { -value } else { value });
                if at + 1 < end && bytes[at] == b'.' && bytes[at + 1].is_ascii_digit() {
                    at += 1;
                    while at < end && matches!(bytes[at], b'0'..=b'9' | b'e' | b'-') {
                        at += 1;
                    }
                    if let Ok(float) = text[start - usize::from(is_negative)..at].parse() {
                        listener.float(float);
                    }
                }
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                let mut hash = byte as u64;
                while at < end && IS_IN_WORD[bytes[at] as usize] {
                    hash = stir(hash, bytes[at]);
                    at += 1;
                }
                if at < end && bytes[at] == b':' {
                    at += 1;
                    listener.field(hash);
                } else {
                    listener.word(hash);
                }
            }
            b'"' | b'\'' if opens_quote(&text[start..]) => {
                let (mut hash, mut has_escapes) = (0, false);
                while at < end && bytes[at] != byte {
                    if bytes[at] == b'\\' && at + 1 < end {
                        (has_escapes, at) = (true, at + 1);
                    }
                    (hash, at) = (stir(hash, bytes[at]), at + 1);
                }
                if at < end {
                    listener.quoted(Quoted { text: &text[start + 1..at], hash, has_escapes });
                }
                at += 1;
            }
            b'(' => listener.open(Bracket::Fields),
            b'[' => listener.open(Bracket::List),
            b'{' if at == end || bytes[at] == b' ' => listener.open(Bracket::Fields),
            // Which of its entries fit would differ from run to run.
            b'{' if end < text.len() => break,
            b'{' => {
                has_table = true;
                listener.open(Bracket::Table);
            }
            b')' | b']' | b'}' => listener.close(),
            b',' => listener.comma(),
            b':' => listener.colon(),
            _ => {}
        }
        // Most parts are followed by a space.
        at += (at < end && bytes[at] == b' ') as usize;
    }
    has_table
}

/// Whether the quotation mark that `text` starts with opens a string or a character, unlike that of a lifetime.
pub(super) fn opens_quote(text: &str) -> bool {
    let mut chars = text.chars();
    match (chars.next(), chars.next(), chars.next()) {
        (Some('"'), ..) => text[1..].contains('"'),
        (_, first, second) => first == Some('\\') || second == Some('\''),
    }
}

fn stir(hash: u64, byte: u8) -> u64 {
    (hash ^ byte as u64).wrapping_mul(0x0100_0000_01b3)
}

static IS_IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;

    impl Listener for Vec<String> {
        fn integer(&mut self, number: i128) {
            self.push(number.to_string());
        }

        fn float(&mut self, _: f64) {}

        fn quoted(&mut self, quoted: Quoted<'_>) {
            self.push(quoted.text.to_owned());
        }
    }

    #[test]
    fn values_are_found_after_a_lifetime() {
        let mut values = Vec::new();
        assert!(scan(r#"A { a: PhantomData<&'_ str>, b: {7}, c: 'é', d: '\n', e: "it's" }"#, &mut values));
        assert_eq!(values, ["7", "é", r"\n", "it's"]);
    }
}
