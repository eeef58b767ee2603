use crate::support::{assert_share, replayed, smallest, token, tried};
use autotest::gens::any;
use indexmap::{IndexMap, IndexSet};

#[test]
fn the_order_of_insertion_survives_shrinking() {
    let map = smallest(any::<IndexMap<u8, bool>>, |map| !map.keys().is_sorted());
    assert_eq!(Vec::from_iter(map), [(1, false), (0, false)]);
    assert_eq!(Vec::from_iter(smallest(any::<IndexSet<u8>>, |set| set.len() > 2)), [0, 1, 2]);
}

#[test]
fn maps_and_sets_vary_in_size_and_order() {
    let maps = tried(any::<IndexMap<u8, bool>>()).into_iter().map(|map| Vec::from_iter(map.into_keys()));
    let sets = tried(any::<IndexSet<u8>>()).into_iter().map(Vec::from_iter);
    for keys in [Vec::from_iter(maps), Vec::from_iter(sets)] {
        assert_share(&keys, 1..=50, Vec::is_empty);
        assert_share(&keys, 1..=80, |keys| keys.len() > 8);
        assert_share(&keys, 20..=95, |keys| !keys.is_sorted());
    }
}

#[test]
fn a_token_from_a_list_of_entries_keeps_their_order() {
    let entries = token(any::<Vec<(u8, u8)>>(), |entries| matches!(entries[..], [(5.., 7..), (..5, 3..)]));
    assert_eq!(Vec::from_iter(replayed(any::<IndexMap<u8, u8>>(), &entries).unwrap()), [(5, 7), (0, 3)]);
}
