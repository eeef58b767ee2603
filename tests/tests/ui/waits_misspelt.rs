use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Queue(Vec<u8>);

#[autotest(concurrent)]
impl Queue {
    #[requires(|q| !q.0.is_empty(), wait)]
    pub fn take(&self) {}
}

fn main() {}
