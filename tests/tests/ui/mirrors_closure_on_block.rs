use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[mirrors(|pile| pile.0.clone())]
impl Pile {}

fn main() {}
