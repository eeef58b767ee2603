use autotest::prelude::*;

#[confluent(over = _items)]
fn log(_items: Vec<u8>) {}

fn main() {}
