//! bit-vec 0.6.2: `append` loses bits after a length that is not a whole block
//!
//! Fixed in 0.6.3. Recorded in that release as the test `test_bit_vec_unaligned_small_append`.

use autotest::prelude::*;
use bit_vec::BitVec;

#[derive(Debug, Clone, Default)]
pub struct Halves {
    front: BitVec,
    back: BitVec,
    front_model: Vec<bool>,
    back_model: Vec<bool>,
}

#[autotest]
#[invariant(Self::holds, name = "by_autotest")]
impl Halves {
    pub fn push_front_half(&mut self, bit: bool) {
        self.front.push(bit);
        self.front_model.push(bit);
    }

    pub fn push_back_half(&mut self, bit: bool) {
        self.back.push(bit);
        self.back_model.push(bit);
    }

    pub fn pop(&mut self) {
        self.front.pop();
        self.front_model.pop();
    }

    pub fn append(&mut self) {
        self.front.append(&mut self.back);
        self.front_model.append(&mut self.back_model);
    }

    fn holds(&self) -> bool {
        self.front.iter().eq(self.front_model.iter().copied()) && self.back.iter().eq(self.back_model.iter().copied())
    }
}

#[cfg(feature = "peers")]
crate::peers::operations!(Halves: push_front_half(bit: bool), push_back_half(bit: bool), pop(), append());
