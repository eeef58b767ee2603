use crate::support::{always, smallest};
use autotest::gens::any;
use indexmap::{IndexMap, IndexSet};

#[test]
fn the_order_of_insertion_survives_shrinking() {
    let map = smallest(any::<IndexMap<u8, bool>>, |map| !map.keys().is_sorted());
    assert_eq!(Vec::from_iter(map), [(1, false), (0, false)]);
    assert_eq!(Vec::from_iter(smallest(any::<IndexSet<u8>>, |set| set.len() > 2)), [0, 1, 2]);
}

#[test]
fn every_item_is_at_its_index() {
    always(any(), |set: IndexSet<String>| set.iter().enumerate().all(|(at, item)| set.get_index_of(item) == Some(at)));
}
