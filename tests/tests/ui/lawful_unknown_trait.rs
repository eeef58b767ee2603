use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[lawful(Eq, Display)]
impl Pile {}

fn main() {}
