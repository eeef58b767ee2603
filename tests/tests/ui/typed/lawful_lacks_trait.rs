use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Pile(Vec<u8>);

#[autotest]
#[lawful(Ord)] // error: Ord
impl Pile {}
