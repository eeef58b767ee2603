//! Beside laws, in any order, each law still becomes one test.

use autotest::prelude::*;

#[derive(Debug, Default, Clone, PartialEq)]
struct Lamp(bool);

#[interruptible]
#[may_fail(())]
#[autotest]
impl Lamp {
    #[idempotent]
    #[interruptible]
    pub fn light(&mut self) -> Result<(), ()> {
        self.0 = true;
        Ok(())
    }
}

#[derive(Debug, Default, Clone, PartialEq)]
struct Dial(u8);

#[autotest]
#[may_fail(())]
#[interruptible]
impl Dial {
    #[interruptible]
    #[idempotent]
    pub fn set(&mut self, #[with(1..9)] level: u8) -> Result<(), ()> {
        self.0 = level.min(5);
        Ok(())
    }
}

#[interruptible]
#[idempotent]
fn capped(number: u8) -> u8 {
    number.min(9)
}

#[idempotent]
#[interruptible]
fn raised(number: u8) -> u8 {
    number.max(9)
}
