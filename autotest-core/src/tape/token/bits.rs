//! Bits in and out of five-bit symbols, most significant first.

pub(super) const SYMBOL_BITS: u32 = 5;

#[derive(Default)]
pub(super) struct BitWriter {
    pub symbols: Vec<u8>,
    written: usize,
}

impl BitWriter {
    pub(super) fn bits(&mut self, value: u64, count: u32) {
        for bit in (0..count).rev() {
            let place = self.written % SYMBOL_BITS as usize;
            if place == 0 {
                self.symbols.push(0);
            }
            self.symbols[self.written / SYMBOL_BITS as usize] |=
                ((value >> bit & 1) as u8) << (SYMBOL_BITS as usize - 1 - place);
            self.written += 1;
        }
    }

    pub(super) fn flag(&mut self, flag: bool) -> bool {
        self.bits(flag.into(), 1);
        flag
    }

    /// Zigzagged, then four bits at a time from the low end, each four followed by whether more come.
    pub(super) fn number(&mut self, number: i128) {
        let mut rest = ((number << 1) ^ (number >> 127)) as u128;
        loop {
            self.bits(rest as u64 & 15, 4);
            rest >>= 4;
            if !self.flag(rest != 0) {
                return;
            }
        }
    }
}

pub(super) struct BitReader<'a> {
    symbols: &'a [u8],
    read: usize,
}

impl<'a> BitReader<'a> {
    pub(super) fn new(symbols: &'a [u8]) -> Self {
        Self { symbols, read: 0 }
    }

    pub(super) fn bits(&mut self, count: u32) -> Option<u64> {
        (0..count).try_fold(0, |value, _| {
            let (symbol, place) =
                (self.symbols.get(self.read / SYMBOL_BITS as usize)?, self.read % SYMBOL_BITS as usize);
            self.read += 1;
            Some(value << 1 | u64::from(symbol >> (SYMBOL_BITS as usize - 1 - place) & 1))
        })
    }

    pub(super) fn flag(&mut self) -> Option<bool> {
        Some(self.bits(1)? == 1)
    }

    pub(super) fn number(&mut self) -> Option<i128> {
        let mut zigzag = 0_u128;
        for shift in (0..128).step_by(4) {
            zigzag |= u128::from(self.bits(4)?) << shift;
            if !self.flag()? {
                return Some((zigzag >> 1) as i128 ^ -((zigzag & 1) as i128));
            }
        }
        None
    }

    /// Whether only the padding of the last symbol is left.
    pub(super) fn is_at_end(&self) -> bool {
        self.read.div_ceil(SYMBOL_BITS as usize) == self.symbols.len()
    }
}
