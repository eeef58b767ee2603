use autotest::prelude::*;

trait Gateway {
    #[may_fail(1)]
    fn send(&self) -> Result<(), u8>;
}

fn main() {}
