//! Passes that make single values simpler.

use super::Shrinker;
use crate::tape::numeral::{Numeral, hexadecimal_digit};
use crate::tape::order::{char_at_rank, char_rank, float, float_bits, number_key, simplest};
use crate::tape::{Choice, Kind, edit};

/// Searches `0..from` for the least distance that `works`. It gives up early where nothing near either end does.
pub(super) fn descend(from: u128, mut works: impl FnMut(u128) -> bool) {
    // One copy of the search serves every pass, which keeps users' builds short.
    search(from, &mut works);
}

fn search(from: u128, mut works: &mut dyn FnMut(u128) -> bool) {
    if (0..from.min(3)).any(&mut works) || from <= 3 {
        return;
    }
    let Some(mut high) = [from / 2, from - 1, from - 2].into_iter().find(|&distance| distance > 2 && works(distance))
    else {
        return;
    };
    let mut low = if high > from / 2 { from / 2 } else { 2 };
    while high - low > 1 {
        // Far apart, the middle is taken among the orders of magnitude, and leans towards the small ones.
        let middle = if high / 8 > low {
            (low * 8).max(low.saturating_mul(low)).min(high / 2).min(1 << (low.ilog2() + high.ilog2()).div_ceil(2))
        } else {
            low + (high - low) / 2
        };
        *(if works(middle) { &mut high } else { &mut low }) = middle;
    }
}

pub(super) fn is_reducible(choice: &Choice) -> bool {
    choice.kind.is_leaf() && choice.kind != Kind::Handle && choice.value != simplest(choice)
}

/// A minute, an hour and a day, in milliseconds. What a wait must reach may come again after each.
const PERIODS_OF_THE_CLOCK: [i128; 3] = [60_000, 3_600_000, 86_400_000];

impl Shrinker<'_> {
    /// Gives the leaves at `places` of `base` one value.
    pub(super) fn assign(&mut self, base: &[Choice], places: &[usize], value: i128) -> bool {
        let fits = |&at: &usize| match &base[at] {
            leaf if leaf.kind == Kind::Float => (float(leaf.low)..=float(leaf.high)).contains(&float(value)),
            leaf => (leaf.low..=leaf.high).contains(&value),
        };
        places.iter().all(fits) && self.adopt(&edit::set(base, places.iter().map(|&at| (at, value))))
    }

    /// Lowers equal leaves together.
    pub(super) fn lower(&mut self, places: &[usize]) {
        let base = self.best.clone();
        let leaf = base[places[0]];
        // Where their ranges differ, the one that ends farthest from zero has the say.
        let origin =
            places.iter().map(|&at| simplest(&base[at])).max_by_key(|origin| origin.unsigned_abs()).unwrap_or(0);
        let mut assign = |value| self.assign(&base, places, value);
        if assign(origin) {
            return;
        }
        match leaf.kind {
            Kind::Float => lower_float(float(leaf.value), |value| assign(float_bits(value))),
            Kind::Char => descend(char_rank(leaf.value) as u128, |rank| assign(char_at_rank(rank as i128))),
            _ => {
                if origin == 0
                    && [1, -1, 2, -2]
                        .into_iter()
                        .any(|small| number_key(small) < number_key(leaf.value) && assign(small))
                {
                    return;
                }
                let value =
                    leaf.value.checked_neg().filter(|&mirror| mirror > 0 && assign(mirror)).unwrap_or(leaf.value);
                descend(value.abs_diff(origin), |distance| assign(toward(origin, value, distance)));
            }
        }
    }

    /// Tries values that a search by halves misses: small ones, those in the code or the case, fractions and strides.
    pub(super) fn lower_thoroughly(&mut self, places: &[usize]) {
        let base = self.best.clone();
        let Choice { kind, value, low, high, .. } = base[places[0]];
        let (origin, constants) = (simplest(&base[places[0]]), self.target.constants());
        let mut values: Vec<i128> = match kind {
            Kind::Char => (0..char_rank(value).min(127)).map(char_at_rank).collect(),
            Kind::Float => constants.floats.iter().map(|&constant| float_bits(constant)).collect(),
            _ => {
                let (distance, unit) = (value.abs_diff(origin), if kind == Kind::Wait { 1000 } else { 1 });
                let (mut values, mut known) = (Vec::new(), constants.numbers.clone());
                known.extend(base.iter().filter_map(Choice::number));
                for known in &known[..known.len().min(32)] {
                    values.extend_from_slice(&[known.saturating_mul(unit), known.saturating_add(1)]);
                }
                for less in shorter_distances(distance, &constants.numbers) {
                    values.extend((less < distance).then(|| toward(origin, value, less)));
                }
                values.extend(1_i128.checked_sub(value));
                if kind == Kind::Wait {
                    values.extend(PERIODS_OF_THE_CLOCK.map(|period| value % period));
                }
                values.retain(|other| number_key(*other) < number_key(value) && (low..=high).contains(other));
                values.sort_by_key(|&value| number_key(value));
                values
            }
        };
        values.dedup();
        let _ = values.into_iter().any(|value| self.assign(&base, places, value));
    }
}

/// Small distances, and what is left of `distance` after a division, a stride or a modulus.
fn shorter_distances(distance: u128, constants: &[i128]) -> Vec<u128> {
    let without_top_bit = distance.saturating_sub(1 << distance.max(1).ilog2());
    let mut distances = vec![3, 4, 5, 6, 7, 8, distance / 3, distance / 4, distance / 10, without_top_bit];
    for stride in [&[3, 4, 5, 7, 8, 10, 16, 100], &constants[..constants.len().min(16)]].concat() {
        distances.push(distance.saturating_sub(stride.unsigned_abs().max(3)));
    }
    for modulus in &[16, 256, 1000, 1 << 16, 1 << 32] {
        distances.push(distance % modulus);
    }
    // A round number, or the one just below it, may have to stay so.
    for (round, base) in [(distance, 10), (distance, 2), (distance.saturating_add(1), 2)] {
        let unit = (1..128).map_while(|power| u128::checked_pow(base, power).filter(|it| round % it == 0)).last();
        let others = unit.filter(|&unit| unit > 8).map(|unit| [unit, unit.saturating_mul(2), round >> 8]);
        distances.extend(others.into_iter().flatten().map(|other| other.saturating_sub(round - distance)));
    }
    distances
}

/// The number at `distance` from `origin`, on the side of `value`.
pub(super) fn toward(origin: i128, value: i128, distance: u128) -> i128 {
    if value < origin { origin.wrapping_sub(distance as i128) } else { origin.wrapping_add(distance as i128) }
}

fn lower_float(value: f64, mut assign: impl FnMut(f64) -> bool) {
    if [1.0, -1.0, 2.0].into_iter().any(&mut assign) {
        return;
    }
    let value = if value < 0.0 && assign(-value) { -value } else { value };
    let (size, mut sized) = (value.abs(), |size: f64| assign(size.copysign(value)));
    if size >= 1e18 {
        // Such floats are all whole, and ordered as their bits are.
        let least = 1e15_f64.to_bits();
        return descend((size.to_bits() - least).into(), |bits| sized(f64::from_bits(least + bits as u64).trunc()));
    }
    if let Some(whole) = [size.trunc(), size.ceil()].into_iter().find(|&whole| whole == size || sized(whole)) {
        return descend(whole as u128, |whole| sized(whole as f64));
    }
    // It needs a fraction. Find the least whole part, then the fewest decimals, and then the least number with so many.
    let (text, mut size) = (size.to_string(), size);
    descend(size as u128, |whole| {
        // Arithmetic would give the fraction more decimals.
        let lowered = format!("{whole}{}", text.trim_start_matches(char::is_numeric)).parse().ok();
        lowered.filter(|&lowered| sized(lowered)).inspect(|&lowered| size = lowered).is_some()
    });
    let decimals = size.to_string().split('.').nth(1).map_or(0, str::len).min(300) as i32;
    for scale in (1..=decimals).map(|decimals| 10_f64.powi(decimals)) {
        let near = [1.0, 5.0, (size * scale).floor(), (size * scale).ceil()];
        if let Some(units) = near.into_iter().find(|&units| units / scale == size || sized(units / scale)) {
            return descend(units as u128, |units| sized(units as f64 / scale));
        }
    }
}

pub(super) fn each(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        if is_reducible(&shrinker.best[at]) {
            shrinker.lower(&[at]);
        }
    });
}

pub(super) fn each_thoroughly(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        if is_reducible(&shrinker.best[at]) {
            shrinker.lower_thoroughly(&[at]);
        }
    });
}

/// Lowers a number in a string, alone or with the arguments that equal it. Digit by digit, 100 would never become 60.
pub(super) fn numerals(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        if hexadecimal_digit(&shrinker.best, at).is_some() {
            shrinker.adopt(&edit::set(&shrinker.best, [(at, '0' as i128)]));
        }
        let Some(numeral) = Numeral::at(&shrinker.best, at) else { return };
        let tape = shrinker.best.clone();
        let is_equal = |&other: &usize| tape[other].kind == Kind::Int && tape[other].value as u128 == numeral.value;
        let equals: Vec<usize> = (0..tape.len()).filter(is_equal).collect();
        descend(numeral.value, |less| {
            let with_equals = edit::set(&tape, equals.iter().map(|&other| (other, less as i128)));
            shrinker.adopt(&numeral.set(&tape, less)) || shrinker.adopt(&numeral.set(&with_equals, less))
        });
    });
}
