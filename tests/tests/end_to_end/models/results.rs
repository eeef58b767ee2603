use super::DISAGREES;
use crate::harness::planted;
use autotest::prelude::*;
use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::ops::RangeBounds;

#[derive(Debug, Default, PartialEq)]
struct Shelf<T, const N: usize>(Vec<T>);

#[derive(Debug)]
struct Missing;

#[autotest(T = u8, N = 4, cases = 100, steps = 12)]
#[mirrors(Vec<T>, except(room), name = "is a vec")]
// The panics of `remove` are the model's to judge, and do not fail this law.
#[lawful(PartialEq)]
impl<T: Ord + Clone, const N: usize> Shelf<T, N> {
    pub fn empty() -> Self {
        Self(Vec::new())
    }

    #[mirrors(|| vec![item; 2])]
    pub fn pair(item: T) -> Self {
        Self(vec![item; if planted("pair of one") { 1 } else { 2 }])
    }

    pub fn push(&mut self, item: T) {
        self.0.push(item);
    }

    pub fn remove(&mut self, at: usize) -> T {
        if planted("forgives") && at == self.0.len() && at > 0 {
            return self.0.remove(at - 1);
        }
        // What a panic leaves behind need not be what the model is left with.
        let mut items = std::mem::take(&mut self.0);
        let item = items.remove(at);
        self.0 = items;
        item
    }

    pub fn truncate(&mut self, length: usize) {
        assert!(length <= self.0.len() || !planted("strict"), "too long");
        self.0.truncate(length);
    }

    pub fn get(&self, at: usize) -> Option<T> {
        self.0.get(if planted("get wraps") { at % self.0.len().max(1) } else { at }).cloned()
    }

    #[mirrors(|items| items.clone())]
    pub fn all(&self) -> &[T] {
        &self.0[usize::from(planted("all but one") && self.0.len() > 2)..]
    }

    pub fn split_first(&self) -> Option<(T, Vec<T>)> {
        Some((self.0.first()?.clone(), self.0[usize::from(!planted("rest is whole"))..].to_vec()))
    }

    pub fn len(&self) -> u32 {
        self.0.len().min(if planted("counts to two") { 2 } else { 99 }) as u32
    }

    #[mirrors(|items| items.last().ok_or("empty"))]
    pub fn top(&self) -> Result<&T, Missing> {
        self.0.last().filter(|_| !planted("no top") || self.0.len() < 2).ok_or(Missing)
    }

    #[mirrors(|items| items.iter().position(|it| it == item).ok_or(items.len()))]
    pub fn find(&self, item: &T) -> Result<usize, usize> {
        self.0.iter().position(|it| it == item).ok_or(if planted("other error") { 0 } else { self.0.len() })
    }

    #[mirrors(|items| items.reverse())]
    pub fn flip(&mut self) -> usize {
        self.0.reverse();
        self.room()
    }

    pub fn room(&self) -> usize {
        N.saturating_sub(self.0.len())
    }
}

#[test]
fn a_getter_is_judged_through_references_and_options() {
    law!(shelf_u8_4_is_a_vec).plant("get wraps").fails(DISAGREES).says("Result Some(0) Model gave None");
}

#[test]
fn the_report_shows_both_states_and_what_the_model_did() {
    let report = law!(shelf_u8_4_is_a_vec).plant("all but one").fails(DISAGREES);
    report.says("Produced Shelf([0, 0, 0]) Model is [0, 0, 0] Mirrored by `items.clone()` Result [0, 0]");
}

#[test]
fn tuples_are_judged_field_by_field() {
    law!(shelf_u8_4_is_a_vec).plant("rest is whole").fails(DISAGREES).says("`split_first` gave another result");
}

#[test]
fn integers_of_different_types_are_compared() {
    law!(shelf_u8_4_is_a_vec).plant("counts to two").fails(DISAGREES).says("Result 2 Model gave 3");
}

#[test]
fn errors_agree_unless_they_are_of_one_type_and_unequal() {
    law!(shelf_u8_4_is_a_vec).plant("no top").fails(DISAGREES).says("Result Err(Missing) Model gave Ok(0)");
    law!(shelf_u8_4_is_a_vec).plant("other error").fails(DISAGREES).says("Result Err(0)");
}

#[test]
fn a_constructor_is_judged_by_what_follows() {
    law!(shelf_u8_4_is_a_vec).plant("pair of one").fails(DISAGREES).starts("Shelf::pair(0)");
}

#[test]
fn where_one_side_panics_the_other_must() {
    law!(shelf_u8_4_is_a_vec).plant("forgives").fails(DISAGREES).says("`remove` did not panic, and the model did");
    let report = law!(shelf_u8_4_is_a_vec).plant("strict").fails(DISAGREES);
    report.calls(&["truncate(1)"]).says("`truncate` panicked, and the model did not").says("too long");
}

#[test]
fn a_token_repeats_the_case() {
    let report = law!(shelf_u8_4_is_a_vec).plant("strict").fails(DISAGREES);
    law!(shelf_u8_4_is_a_vec).plant("strict").replaying(report.token()).fails(DISAGREES).calls(&["truncate(1)"]);
    law!(shelf_u8_4_is_a_vec).replaying(report.token()).passes().lacks("warning");
}

#[derive(Debug, Default)]
struct Index<K, V>(BTreeMap<K, V>);

#[autotest(K = String, V = f64, cases = 100, steps = 12)]
#[mirrors(BTreeMap<K, V>, name = "is a map")]
impl<K: Ord, V> Index<K, V> {
    fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.0.insert(key, value)
    }

    fn get_mut<'a, Q: Ord + ?Sized>(&'a mut self, key: &Q) -> Option<&'a mut V>
    where
        K: Borrow<Q>,
    {
        self.0.get_mut(key)
    }

    fn retain(&mut self, mut keeps: impl FnMut(&K, &mut V) -> bool) {
        let mut has_kept = false;
        self.0.retain(|key, value| {
            has_kept = keeps(key, value) || (has_kept && planted("keeps the rest"));
            has_kept
        });
    }

    fn range<T: Ord + ?Sized, R: RangeBounds<T>>(&self, range: R) -> impl DoubleEndedIterator<Item = (&K, &V)>
    where
        K: Borrow<T>,
    {
        let start = match range.start_bound() {
            std::ops::Bound::Excluded(start) if planted("includes the start") => std::ops::Bound::Included(start),
            start => start,
        };
        self.0.range((start, range.end_bound()))
    }
}

#[test]
fn a_range_has_every_kind_of_bound() {
    let report = law!(index_string_f64_is_a_map).plant("includes the start").fails(DISAGREES);
    report.says("3. range((Excluded(\"\"), ");
}

#[test]
fn a_predicate_is_made_up() {
    let report = law!(index_string_f64_is_a_map).plant("keeps the rest").fails(DISAGREES);
    report.says("retain(|_| <true of some items>)");
}

/// Every call can fail, and none of the model's can.
#[derive(Debug, Default)]
struct Store(BTreeMap<u8, u8>);

#[autotest(cases = 100, steps = 12)]
#[mirrors(BTreeMap<u8, u8>, name = "is a map")]
impl Store {
    pub fn insert(&mut self, key: u8, value: u8) -> Result<Option<u8>, Missing> {
        Ok(self.0.insert(key, value).filter(|_| !planted("forgets the old value")))
    }

    pub fn len(&self) -> Result<usize, Missing> {
        if planted("refuses") && self.0.len() == 1 { Err(Missing) } else { Ok(self.0.len()) }
    }

    #[mirrors(|map| Vec::from_iter(map.keys().copied()))]
    pub fn keys(&self) -> Result<Vec<u8>, Missing> {
        Ok(self.0.keys().copied().skip(usize::from(planted("skips a key"))).collect())
    }

    #[mirrors(|map| (!map.is_empty()).then(|| map.get(&0).copied()))]
    pub fn lowest(&self) -> Result<Option<u8>, Missing> {
        if self.0.is_empty() { Err(Missing) } else { Ok(self.0.get(&0).copied()) }
    }
}

#[test]
fn a_result_is_opened_where_the_model_cannot_fail() {
    law!(store_is_a_map).passes().lacks("warning");
    law!(store_is_a_map).plant("forgets the old value").fails(DISAGREES).says("Result Ok(None) Model gave Some(0)");
    law!(store_is_a_map).plant("refuses").fails(DISAGREES).says("Result Err(Missing) Model gave 1");
    law!(store_is_a_map).plant("skips a key").fails(DISAGREES).says("Result Ok([]) Model gave [0]");
}

#[derive(Debug, Default)]
struct Readings(Vec<f64>);

#[autotest(cases = 100, steps = 8)]
#[mirrors(Vec<f64>, name = "is a vec")]
impl Readings {
    #[mirrors(|readings| readings.push(f64::NAN))]
    pub fn miss(&mut self) {
        self.0.push(f64::NAN);
    }

    #[mirrors(|readings| readings.push(0.0))]
    pub fn rest(&mut self) {
        self.0.push(-0.0);
    }

    fn shown(&self, bug: &str) -> &[f64] {
        let gap = self.0.iter().position(|reading| reading.is_nan()).filter(|_| planted(bug));
        &self.0[..gap.map_or(self.0.len(), |gap| gap + 1)]
    }

    pub fn to_vec(&self) -> Vec<f64> {
        self.shown("copies up to a gap").to_vec()
    }

    pub fn as_slice(&self) -> &[f64] {
        self.shown("lends up to a gap")
    }
}

#[test]
fn a_nan_does_not_hide_the_rest_of_a_result() {
    law!(readings_is_a_vec).passes();
    law!(readings_is_a_vec).plant("copies up to a gap").fails(DISAGREES).says("Result [NaN] Model gave [NaN, ");
    law!(readings_is_a_vec).plant("lends up to a gap").fails(DISAGREES).says("Result [NaN] Model gave [NaN, ");
}
