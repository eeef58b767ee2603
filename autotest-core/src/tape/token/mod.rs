//! Replay tokens. The format is a lasting promise: `docs/internals/token-format.md` defines it, and golden tokens
//! guard it.

mod bits;

use crate::tape::hash;
use crate::tape::{Choice, Kind, SHORT_NAME, SHORT_NAME_BITS, end_of};
use bits::{BitReader, BitWriter, SYMBOL_BITS};

/// Crockford's base 32, which has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// The first format, and the one that adds runs of equal leaves. A token is in the first unless it has a long run.
const PLAIN: u8 = 1;
const WITH_RUNS: u8 = 2;
const LONG_RUN: usize = 32;
/// A short token with runs could otherwise stand for more choices than there is memory for.
const MOST_CHOICES: usize = 1 << 18;
const CHECKSUM_SYMBOLS: usize = 4;
const LAW_BITS: u32 = 20;
const LONG_NAME_BITS: u32 = 30;
/// A handle's number has the position of its call below this bit, and the part of the result above.
const PART_SHIFT: u32 = 32;
pub(crate) const LONGEST: usize = 100_000;

/// The tags of the common kinds. Tag 0 ends a container, and tag 7 is followed by two bits that pick a rare kind.
const COMMON: [Kind; 6] = [Kind::Int, Kind::Pick, Kind::Char, Kind::Group, Kind::List, Kind::Variant];
const RARE: [Kind; 4] = [Kind::Float, Kind::Wait, Kind::Handle, Kind::Call];
const END: u64 = 0;
const ESCAPE: u64 = 7;

#[derive(Debug, PartialEq)]
pub(crate) struct Token {
    /// Which law it was made for.
    pub law: u32,
    pub tape: Vec<Choice>,
}

/// What tokens call the law with this full name.
pub(crate) fn law_id(module: &str, name: &str) -> u32 {
    hash::name(&format!("{module}::{name}")) & ((1 << LAW_BITS) - 1)
}

fn checksum(symbols: &[u8]) -> [u8; CHECKSUM_SYMBOLS] {
    let hash = hash::of_bytes(symbols);
    std::array::from_fn(|symbol| (hash >> (symbol as u32 * SYMBOL_BITS)) as u8 & 31)
}

/// How many copies of the first of some `siblings` follow it, if that is a leaf.
fn copies(siblings: &[Choice]) -> usize {
    let key = |it: &Choice| (it.kind, it.value, if it.kind == Kind::Handle { it.name } else { 0 });
    siblings[1..].iter().take_while(|other| other.kind.is_leaf() && key(other) == key(&siblings[0])).count()
}

fn has_long_run(tape: &[Choice]) -> bool {
    let lists = (0..tape.len()).filter(|&at| tape[at].kind == Kind::List);
    lists
        .map(|list| &tape[list + 1..end_of(tape, list)])
        .any(|items| items.windows(LONG_RUN).any(|run| copies(run) + 1 == LONG_RUN))
}

/// The token for a case, or `None` if it would be too long.
pub(crate) fn encode(law: u32, tape: &[Choice]) -> Option<String> {
    if tape.len() > MOST_CHOICES {
        return None;
    }
    let version = if has_long_run(tape) { WITH_RUNS } else { PLAIN };
    let mut out = BitWriter::default();
    out.bits(version.into(), SYMBOL_BITS);
    out.bits(law.into(), LAW_BITS);
    let mut open: Vec<usize> = Vec::new();
    let mut at = 0;
    while let Some(choice) = tape.get(at) {
        if open.is_empty() {
            out.flag(true);
        } else if let Some(tag) = COMMON.iter().position(|&kind| kind == choice.kind) {
            out.bits(tag as u64 + 1, 3);
        } else {
            out.bits(ESCAPE << 2 | RARE.iter().position(|&kind| kind == choice.kind)? as u64, 5);
        }
        write_choice(&mut out, choice);
        if !choice.kind.is_leaf() {
            open.push(end_of(tape, at));
        } else if version == WITH_RUNS {
            let copies = copies(&tape[at..*open.last()?]);
            if out.flag(copies > 0) {
                out.number(copies as i128);
            }
            at += copies;
        }
        at += 1;
        while open.pop_if(|end| *end == at).is_some() {
            out.bits(END, 3);
        }
    }
    out.flag(false);
    let symbols = out.symbols.iter().copied().chain(checksum(&out.symbols));
    Some(symbols.map(|symbol| char::from(ALPHABET[usize::from(symbol)])).collect::<String>())
        .filter(|token| token.len() <= LONGEST)
}

fn write_choice(out: &mut BitWriter, choice: &Choice) {
    match choice.kind {
        Kind::Group | Kind::List => {}
        Kind::Float => out.number((choice.value as u64).reverse_bits().into()),
        Kind::Handle => out.number(choice.value | i128::from(choice.name) << PART_SHIFT),
        Kind::Variant | Kind::Call if out.flag(choice.name != 0) => {
            let bits = if out.flag(choice.long_name) { LONG_NAME_BITS } else { SHORT_NAME_BITS };
            out.bits(choice.name.into(), bits);
        }
        _ => out.number(choice.value),
    }
    if choice.kind == Kind::Call {
        if out.flag(choice.seal.values != 0) {
            out.bits(choice.seal.values.into(), 16);
        }
        if out.flag(choice.seal.name_set != 0) {
            out.bits(u64::from(choice.seal.name_set) << 8 | u64::from(choice.seal.name_order), 16);
        }
    }
}

fn read_choice(input: &mut BitReader<'_>, kind: Kind) -> Option<Choice> {
    let mut choice = Choice::new(kind, 0, 0, -1);
    match kind {
        Kind::Group | Kind::List => {}
        Kind::Float => choice.value = u64::try_from(input.number()?).ok()?.reverse_bits().into(),
        Kind::Handle => {
            let number = u64::try_from(input.number()?).ok()?;
            (choice.value, choice.name) = ((number as u32).into(), (number >> PART_SHIFT) as u32);
        }
        Kind::Variant | Kind::Call if input.flag()? => {
            choice.long_name = input.flag()?;
            // The high bit of a short name is set only so that the name is never zero.
            choice.name = if choice.long_name {
                input.bits(LONG_NAME_BITS)?
            } else {
                input.bits(SHORT_NAME_BITS)? | u64::from(SHORT_NAME + 1)
            } as u32;
        }
        _ => choice.value = input.number()?,
    }
    if kind == Kind::Call {
        if input.flag()? {
            choice.seal.values = input.bits(16)? as u16;
        }
        if input.flag()? {
            (choice.seal.name_set, choice.seal.name_order) = (input.bits(8)? as u8, input.bits(8)? as u8);
        }
    }
    Some(choice)
}

fn read_body(input: &mut BitReader<'_>, version: u8) -> Option<Token> {
    let (law, mut tape, mut open) = (input.bits(LAW_BITS)? as u32, Vec::<Choice>::new(), Vec::<usize>::new());
    while !open.is_empty() || input.flag()? {
        let kind = match if open.is_empty() { None } else { Some(input.bits(3)?) } {
            None => Kind::Call,
            Some(END) => {
                let at = open.pop()?;
                tape[at].len = (tape.len() - at - 1) as u32;
                continue;
            }
            Some(ESCAPE) => RARE[input.bits(2)? as usize],
            Some(tag) => COMMON[tag as usize - 1],
        };
        if !kind.is_leaf() {
            open.push(tape.len());
        }
        let choice = read_choice(input, kind)?;
        let has_copies = version == WITH_RUNS && kind.is_leaf() && input.flag()?;
        let copies = if has_copies { usize::try_from(input.number()?).ok()? } else { 0 };
        if copies >= MOST_CHOICES - tape.len() {
            return None;
        }
        tape.resize(tape.len() + 1 + copies, choice);
    }
    (input.is_at_end() && !tape.is_empty()).then_some(Token { law, tape })
}

/// Reads a token. Letter case, white space and the attribute around it do not matter. An error completes "the token …".
pub(crate) fn decode(text: &str) -> Result<Token, String> {
    if text.len() > 2 * LONGEST {
        return Err(format!("is longer than the {LONGEST} characters that a token can have"));
    }
    let text = text.split('"').nth(1).unwrap_or(text);
    let symbol = |char: char| {
        let position = ALPHABET.iter().position(|&symbol| char::from(symbol) == char.to_ascii_lowercase());
        position.map(|position| position as u8).ok_or_else(|| format!("has the character {char:?}, which no token has"))
    };
    let symbols = text.chars().filter(|char| !char.is_whitespace()).map(symbol).collect::<Result<Vec<u8>, _>>()?;
    if symbols.len() > LONGEST {
        return Err(format!("is longer than the {LONGEST} characters that a token can have"));
    }
    let Some((body, sum)) = symbols.split_last_chunk().filter(|(body, _)| body.len() > 1) else {
        return Err("is too short: part of it is missing".to_owned());
    };
    if *sum != checksum(body) {
        return Err("does not match its checksum: it was mistyped or cut short".to_owned());
    }
    if !(PLAIN..=WITH_RUNS).contains(&body[0]) {
        return Err(format!(
            "is in format {}, and this release of autotest reads formats {PLAIN} and {WITH_RUNS}: upgrade autotest",
            body[0]
        ));
    }
    read_body(&mut BitReader::new(&body[1..]), body[0]).ok_or_else(|| "does not hold a case".to_owned())
}

#[cfg(test)]
mod tests;
