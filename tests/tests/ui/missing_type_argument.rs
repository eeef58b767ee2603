use autotest::prelude::*;

struct Stack<T>(T);

#[autotest]
impl<T> Stack<T> {}

fn main() {}
