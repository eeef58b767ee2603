//! The crate whose build is timed with proptest.

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Meter {
    reading: u64,
}

impl Meter {
    pub fn advance(&mut self, units: u8) {
        self.reading += u64::from(units);
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn reading_never_falls(steps: Vec<u8>) {
        let mut meter = Meter::default();
        for units in steps {
            let before = meter.reading;
            meter.advance(units);
            proptest::prop_assert!(meter.reading >= before);
        }
    }
}
