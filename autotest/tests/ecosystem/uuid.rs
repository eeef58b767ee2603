use crate::support::{always, law, smallest};
use autotest::gens::any;
use std::sync::{Arc, Mutex};
use uuid::Uuid;

#[test]
fn uuids_shrink_to_nil() {
    assert_eq!(smallest(any::<Uuid>, |_| true), Uuid::nil());
    assert_eq!(smallest(any::<(Uuid, Uuid)>, |(a, b)| a != b), (Uuid::nil(), Uuid::from_u128(1)));
}

#[test]
fn a_uuid_comes_up_twice() {
    let one = Uuid::from_u128(1);
    let is_repeat = |(a, b): &(Uuid, Uuid)| a == b && (1..u128::MAX).contains(&a.as_u128());
    assert_eq!(smallest(any, is_repeat), (one, one));
}

#[test]
fn most_uuids_are_of_version_4() {
    let counts = Arc::new(Mutex::new([0, 0]));
    let counted = Arc::clone(&counts);
    let count = move |id: Uuid| {
        counted.lock().unwrap()[usize::from(id.get_version_num() == 4)] += 1;
        true
    };
    law(any(), count).check().unwrap();
    let [others, random] = *counts.lock().unwrap();
    assert!(random > others && others > 0, "{random} of version 4 and {others} others");
}

#[test]
fn text_round_trips() {
    always(any(), |id: Uuid| id.to_string().parse() == Ok(id));
}
