use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[mirrors(Vec<u8>)]
pub fn height(pile: &Pile) -> usize {
    pile.0.len()
}

fn main() {}
