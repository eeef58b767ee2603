use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Till;

pub struct Receipt;

#[autotest]
impl Till {
    #[autotest(cancel)]
    pub fn ring(&mut self) -> Receipt { Receipt } // error: `Receipt` is no future
}
