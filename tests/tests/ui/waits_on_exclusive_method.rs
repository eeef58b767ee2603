use autotest::prelude::*;

#[derive(Debug, Default)]
pub struct Queue(Vec<u8>);

#[autotest]
impl Queue {
    #[requires(|q| !q.0.is_empty(), waits)]
    pub fn take(&mut self) {}
}

fn main() {}
