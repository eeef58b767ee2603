use crate::support::{assert_share, smallest, tried};
use autotest::gens::any;
use uuid::{Uuid, Variant};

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
fn most_uuids_are_random_ones_of_version_4() {
    let ids = tried(any::<Uuid>());
    let is_random = |id: &Uuid| id.get_version_num() == 4 && id.get_variant() == Variant::RFC4122;
    assert_share(&ids, 70..=95, is_random);
    // Every bit varies but the four of the version and the two of the variant.
    let bits = || ids.iter().filter(|id| is_random(id)).map(Uuid::as_u128);
    let first = bits().next().unwrap();
    assert_eq!(bits().fold(0, |varied, id| varied | (id ^ first)).count_ones(), 122);
}

#[test]
fn the_nil_the_greatest_and_other_versions_come_up() {
    let ids = tried(any::<Uuid>());
    assert_share(&ids, 1..=15, Uuid::is_nil);
    assert_share(&ids, 1..=15, |id| id.as_u128() == u128::MAX);
    assert_share(&ids, 1..=15, |id| ![0, 4, 15].contains(&id.get_version_num()));
}
