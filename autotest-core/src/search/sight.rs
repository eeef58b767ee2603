//! Reads `Debug` text: for values that arguments could reuse, and for the features that make a state a new kind.

use super::novelty::{Novelty, bucket};
use super::scan::{Bracket, Listener, Quoted, scan};
use super::totals::Totals;
use crate::hash::combine;
use crate::source::{Constants, Source};

const MOST_DEPTH: usize = 8;

/// Looks at a state and at the result that came with it. `call` is the operation, and how it came back.
///
/// What `source` learns must not depend on `novelty`: a crashed case is told by running its script without one.
pub(crate) fn look_at(
    state: &str,
    result: &str,
    call: (usize, u64),
    source: &mut Source,
    mut novelty: Option<&mut Novelty>,
) {
    source.seen_numbers.clear();
    source.seen_floats.clear();
    source.seen_strings.clear();
    if let Some(ties) = &mut source.ties {
        ties.clear();
    }
    if let Some(novelty) = &mut novelty {
        novelty.begin_state(state.len(), source.handles.position.0);
    }
    let (level, outer) = (Level::TOP, [Level::TOP; MOST_DEPTH]);
    let totals = Totals::default();
    let mut sight = Sight { source, novelty, level, outer, totals, depth: 0, outline: 0, fingerprint: 1, position: 0 };
    let mut has_table = scan(state, &mut sight);
    while let Some((column, sum)) = sight.totals.pop() {
        sight.keep(!column, sum);
    }
    if let Some(novelty) = sight.novelty {
        novelty.note(3, sight.outline);
        novelty.note(4, (call.0 as u64) << 2 | call.1);
        novelty.effects.note(call.0, sight.fingerprint);
        novelty.end_state(&sight.source.tape, sight.fingerprint);
    }
    has_table |= !result.is_empty() && scan(result, source);
    // A hash table shows its entries in another order in each run, and a seed must still fix the run.
    if has_table {
        sample(&mut source.seen_numbers, source.dice.word());
        crate::sorting::sort_by(&mut source.seen_floats, f64::total_cmp);
    }
}

/// Leaves different numbers, in an order that depends on `salt` alone. Unoptimised, sorting would cost far more.
fn sample(numbers: &mut Vec<i128>, salt: u64) {
    // Where two numbers share a slot, the one with the greater hash stays.
    let (mut hashes, mut kept, mut filled, mut at) = ([0; 128], [0; 128], 0_u128, 0);
    let seen: &[i128] = numbers;
    while at < seen.len() {
        let hash = combine(combine(salt, (seen[at] >> 64) as u64), seen[at] as u64);
        let slot = hash as usize % 128;
        if hash >= hashes[slot] {
            (hashes[slot], kept[slot], filled) = (hash, seen[at], filled | 1 << slot);
        }
        at += 1;
    }
    numbers.clear();
    while filled != 0 {
        numbers.push(kept[filled.trailing_zeros() as usize]);
        filled &= filled - 1;
    }
}

/// An open bracket.
#[derive(Clone, Copy)]
struct Level {
    /// Hashes of where the bracket is, and of where its current entry is.
    place: u64,
    entry: u64,
    commas: u16,
    is_filled: bool,
    /// The current entry is a map's, and its key has been read.
    is_past_key: bool,
    is_collection: bool,
    in_collection: bool,
    in_table: bool,
}

impl Level {
    const TOP: Self = Self {
        place: 0,
        entry: 0,
        commas: 0,
        is_filled: false,
        is_past_key: false,
        is_collection: false,
        in_collection: false,
        in_table: false,
    };
}

/// A state being read.
struct Sight<'a> {
    source: &'a mut Source,
    novelty: Option<&'a mut Novelty>,
    level: Level,
    /// The brackets around `level`. Those that lie deeper than these count as part of it.
    outer: [Level; MOST_DEPTH],
    depth: usize,
    totals: Totals,
    /// Sums up the state as a whole: its flags and variants, and what is zero or empty.
    outline: u64,
    /// Tells the state from all others, and how many values have gone into it.
    fingerprint: u64,
    position: u64,
}

impl Sight<'_> {
    /// Keeps a number for later arguments.
    #[inline(always)]
    fn keep(&mut self, place: u64, number: i128) {
        if let Some(ties) = &mut self.source.ties {
            ties.add(place, number);
        }
        self.source.seen_numbers.push(number);
    }

    #[inline(always)]
    fn add(&mut self, value: u64) {
        self.level.is_filled = true;
        // A sum does not depend on the order of a table's entries.
        self.position += !self.level.in_table as u64;
        let position = if self.level.in_table { 0 } else { self.position << 32 };
        self.fingerprint = self.fingerprint.wrapping_add(combine(value, position));
    }
}

impl Listener for Sight<'_> {
    fn integer(&mut self, number: i128) {
        self.add(number as u64);
        if self.level.is_collection {
            self.totals.add(self.level.place ^ (self.level.is_past_key as u64) << 20, number);
        } else if self.level.in_collection {
            self.totals.add(self.level.entry, number);
        } else {
            if let Some(novelty) = &mut self.novelty {
                novelty.note_number(self.level.entry, number);
            }
            self.outline = combine(self.outline, (number == 0) as u64);
        }
        self.keep(self.level.entry, number);
    }

    fn float(&mut self, float: f64) {
        self.add(float.to_bits());
        Listener::float(self.source, float);
    }

    fn quoted(&mut self, quoted: Quoted<'_>) {
        self.add(quoted.hash);
        self.source.quoted(quoted);
    }

    fn field(&mut self, name: u64) {
        (self.level.entry, self.level.is_past_key) = (combine(self.level.place, name), true);
    }

    fn colon(&mut self) {
        self.level.is_past_key = true;
    }

    fn word(&mut self, word: u64) {
        self.add(word);
        if let Some(novelty) = &mut self.novelty {
            novelty.note(self.level.entry, word);
        }
        if !self.level.in_collection {
            self.outline = combine(self.outline, word);
        }
    }

    fn open(&mut self, bracket: Bracket) {
        self.add(0);
        if self.depth < MOST_DEPTH {
            let (outer, place, is_collection) =
                (self.level, combine(self.level.entry, 2), !matches!(bracket, Bracket::Fields));
            let (in_collection, in_table) =
                (is_collection || outer.in_collection, matches!(bracket, Bracket::Table) || outer.in_table);
            self.outer[self.depth] = outer;
            self.level = Level { place, entry: place, is_collection, in_collection, in_table, ..Level::TOP };
        }
        self.depth += 1;
    }

    fn comma(&mut self) {
        self.level.commas += 1;
        self.level.is_past_key = false;
        // A table's entries come in any order, so none may leave its key to the next.
        self.level.entry = if self.level.is_collection { self.level.place } else { self.level.entry.wrapping_add(1) };
    }

    fn close(&mut self) {
        self.position += !self.level.in_table as u64;
        self.depth = match self.depth {
            0 => return,
            depth => depth - 1,
        };
        if self.depth >= MOST_DEPTH {
            return;
        }
        let closed = self.level;
        self.level = self.outer[self.depth];
        if closed.is_collection {
            let entries = closed.commas + closed.is_filled as u16;
            if let Some(novelty) = &mut self.novelty {
                novelty.note(closed.place, bucket(entries.into(), 64));
            }
            if !self.level.in_collection {
                self.outline = combine(self.outline, entries.min(2).into());
                self.source.seen_numbers.push(entries.into());
            }
        }
    }
}

/// Keeps values for later arguments.
impl Listener for Source {
    fn integer(&mut self, number: i128) {
        self.seen_numbers.push(number);
    }

    fn float(&mut self, float: f64) {
        if float.is_finite() {
            self.seen_floats.push(float);
        }
    }

    fn quoted(&mut self, quoted: Quoted<'_>) {
        if !quoted.has_escapes {
            self.seen_strings.add(quoted.text);
        }
    }
}

/// Adds the values in the text of a named constant.
pub(crate) fn constants_in(text: &str, constants: &mut Constants) {
    scan(text, constants);
    let items = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or_default();
    if let Ok(bytes) = items.split(", ").map(str::parse).collect::<Result<Vec<u8>, _>>() {
        constants.add_bytes(&bytes);
    }
}

impl Listener for Constants {
    fn integer(&mut self, number: i128) {
        self.add_number(number);
    }

    fn float(&mut self, float: f64) {
        self.add_float(float);
    }

    fn quoted(&mut self, Quoted { text, .. }: Quoted<'_>) {
        self.add_string(&text.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"").replace("\\\\", "\\"));
    }
}
