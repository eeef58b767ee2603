//! Bodies that name things which look like constants, and cannot all be named from outside.

#![allow(non_snake_case, clippy::items_after_statements)]

use autotest::prelude::*;

const SECRET: u32 = 734_919;

#[derive(Debug, Default, PartialEq, PartialOrd)]
struct Fixed<const BITS: u8>(u32);

impl<const BITS: u8> Fixed<BITS> {
    const HALF: Self = Self(1 << BITS);
}

#[derive(Debug, Default)]
struct Safe {
    is_open: bool,
    level: Fixed<4>,
}

macro_rules! declare {
    ($name:ident) => {
        const $name: u32 = 1;
    };
}

#[autotest]
impl Safe {
    #[invariant(|s| !s.is_open, name = "a_named_constant_is_tried", should_fail)]
    fn enter(&mut self, code: u32) {
        #[cfg(false)]
        let code = code + ABSENT + absent::OFFSET;
        self.is_open = code == SECRET;
    }
    fn variables(&mut self, RATE: u8) -> u32 {
        declare!(FROM_MACRO);
        let scaled = |DT: u32| DT + FROM_MACRO;
        match RATE {
            0 => 0,
            REST => scaled(REST.into()),
        }
    }
    fn imported(&mut self) -> f64 {
        use std::f64::consts::{self, PI};
        PI + consts::TAU
    }
    fn inferred(&mut self, level: Fixed<4>) -> bool {
        level > Fixed::HALF && self.level < level
    }
}
