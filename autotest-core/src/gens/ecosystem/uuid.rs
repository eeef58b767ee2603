//! UUIDs, as two halves that shrink to zero.

use super::{aim, generate};
use crate::draw::Rng;
use crate::draw::Span;
use ::uuid::{Builder, Uuid};

generate! {
    Uuid: Fields = |source| {
        let aim = source.free_chooser().map(|chooser| fresh(&mut chooser.rng));
        let [high, low] = [64, 0].map(|shift| {
            aim::integer(source, Span::written(0, u64::MAX.into()), aim.map(|bits| ((bits >> shift) as u64).into()))
        });
        Self::from_u128((high as u128) << 64 | low as u128)
    };
}

/// Mostly a random UUID of version 4. Now and then the nil one, the greatest, or bits of no version.
fn fresh(rng: &mut Rng) -> u128 {
    let bits = rng.up_to(u128::MAX);
    match rng.below(32) {
        0 => 0,
        1 => u128::MAX,
        2 | 3 => bits,
        _ => Builder::from_random_bytes(bits.to_be_bytes()).into_uuid().as_u128(),
    }
}
