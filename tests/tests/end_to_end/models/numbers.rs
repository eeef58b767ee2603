//! Floats beside numbers of other types, and NaNs in results whose types differ.

use super::DISAGREES;
use crate::harness::planted;
use autotest::prelude::*;
use std::cell::{Ref, RefCell};

#[derive(Debug, Default)]
struct Exact(Vec<f64>);

impl Exact {
    fn add(&mut self, sample: f64) {
        self.0.push(sample);
    }

    fn sum(&self) -> f64 {
        self.0.iter().sum()
    }

    fn mean(&self) -> f64 {
        self.sum() / self.count()
    }

    fn count(&self) -> f64 {
        self.0.len() as f64
    }
}

#[derive(Debug, Default)]
struct Gauge {
    sum: f32,
    count: u8,
}

#[autotest(cases = 100)]
#[mirrors(Exact, name = "is exact")]
impl Gauge {
    pub fn add(&mut self, sample: f32) {
        self.sum += sample;
        self.count += 1;
    }

    pub fn sum(&self) -> f32 {
        if planted("rounds") { self.sum.round() } else { self.sum }
    }

    pub fn mean(&self) -> f32 {
        self.sum / f32::from(self.count + u8::from(planted("counts one more") && self.count > 0))
    }

    pub fn count(&self) -> u8 {
        self.count.min(if planted("counts to two") { 2 } else { u8::MAX })
    }
}

#[test]
fn a_float_is_compared_with_any_number_but_for_its_rounding() {
    law!(gauge_is_exact).under_seeds(3).for_each(|law| _ = law.passes().lacks("warning"));
    law!(gauge_is_exact).plant("rounds").fails(DISAGREES).says("`sum` gave another result");
    law!(gauge_is_exact).plant("counts one more").fails(DISAGREES).says("Result 0.5 Model gave 1.0");
    law!(gauge_is_exact).plant("counts to two").fails(DISAGREES).says("Result 2 Model gave 3.0");
}

/// Its first reading is always missing.
#[derive(Debug)]
struct Series(RefCell<Vec<f64>>);

#[autotest(cases = 100, steps = 6)]
#[mirrors(Vec<f64>, name = "is a vec")]
impl Series {
    #[mirrors(|| vec![f64::NAN])]
    pub fn new() -> Self {
        Self(RefCell::new(vec![f64::NAN]))
    }

    pub fn push(&mut self, reading: f64) {
        self.0.get_mut().push(reading);
    }

    #[mirrors(|all| all.as_slice())]
    pub fn copy(&self) -> Vec<f64> {
        let wrong = |reading: &f64| reading + f64::from(planted("copies wrongly"));
        self.0.borrow().iter().map(wrong).take(if planted("copies two") { 2 } else { usize::MAX }).collect()
    }

    #[mirrors(|all| all[all.len() - 1])]
    pub fn last(&self) -> Ref<'_, f64> {
        Ref::map(self.0.borrow(), |all| &all[all.len() - 1])
    }

    #[mirrors(|all| all.as_slice())]
    pub fn all(&self) -> Ref<'_, [f64]> {
        Ref::map(self.0.borrow(), |all| if planted("lends one") { &all[..1] } else { all })
    }
}

#[test]
fn a_nan_hides_nothing_where_the_types_differ() {
    law!(series_is_a_vec).passes().lacks("warning");
    law!(series_is_a_vec).plant("copies wrongly").fails(DISAGREES).says("Result [NaN, 1.0] Model gave [NaN, 0.0]");
    law!(series_is_a_vec).plant("copies two").fails(DISAGREES).says("Model gave [NaN, 0.0, 0.0]");
    law!(series_is_a_vec).plant("lends one").fails(DISAGREES).says("Result [NaN] Model gave [NaN, 0.0]");
}
