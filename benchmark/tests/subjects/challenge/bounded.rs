//! quickcheck has no ranges, and its documentation advises a newtype. These shrink with its own shrinkers.

use quickcheck::{Arbitrary, Gen};

#[derive(Debug, Clone, Copy)]
pub struct Number<const LEAST: u32, const MOST: u32>(pub u32);

impl<const LEAST: u32, const MOST: u32> Arbitrary for Number<LEAST, MOST> {
    fn arbitrary(source: &mut Gen) -> Self {
        Self(LEAST + u32::arbitrary(source) % (MOST - LEAST + 1))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        Box::new((self.0 - LEAST).shrink().map(|offset| Self(LEAST + offset)))
    }
}

/// From `SHORTEST` to `LONGEST` numbers, none above `MOST`.
#[derive(Debug, Clone)]
pub struct List<const SHORTEST: u32, const LONGEST: u32, const MOST: u32>(pub Vec<u32>);

impl<const SHORTEST: u32, const LONGEST: u32, const MOST: u32> Arbitrary for List<SHORTEST, LONGEST, MOST> {
    fn arbitrary(source: &mut Gen) -> Self {
        let length = Number::<SHORTEST, LONGEST>::arbitrary(source).0;
        Self((0..length).map(|_| Number::<0, MOST>::arbitrary(source).0).collect())
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        Box::new(self.0.shrink().filter(|list| list.len() >= SHORTEST as usize).map(Self))
    }
}
