//! Where start values come from.

use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug, Generate)]
struct Seedling {
    #[with(["generated"])]
    origin: &'static str,
    height: u8,
}

impl Default for Seedling {
    fn default() -> Self {
        Self { origin: "default", height: 0 }
    }
}

#[autotest(cases = 100, steps = 4)]
impl Seedling {
    fn sown() -> Result<Self, ()> {
        Ok(Self { origin: "constructor", height: 0 })
    }

    #[never_panics]
    fn water(&mut self) {
        assert!(!planted(self.origin));
        self.height = self.height.saturating_add(1);
    }
}

#[test]
fn constructors_default_and_generate_all_start_cases() {
    for origin in ["constructor", "default", "generated"] {
        law!(seedling_water_never_panics).plant(origin).fails("A call panicked.").calls(&["water()"]).says(origin);
    }
}

#[derive(Debug, Default)]
struct Oven(u16);

#[autotest(start = gens::of(100..=200_u16).map(Oven), cases = 100, steps = 4)]
impl Oven {
    fn cold() -> Self {
        Self(0)
    }

    #[never_panics]
    fn bake(&mut self) {
        assert!(self.0 >= 100 && !(planted("burns") && self.0 > 150));
    }
}

#[test]
fn start_replaces_them_and_is_shrunk() {
    law!(oven_bake_never_panics).plant("burns").fails("A call panicked.").says("Started from Oven(151)");
}

#[derive(Debug, Generate)]
struct Kiln(u8);

#[autotest(start = gens::any::<Kiln>().filter(|kiln| kiln.0 > 2), cases = 100, steps = 4)]
impl Kiln {
    #[never_panics]
    fn vent_into(&mut self, other: &mut Self) {
        assert!(self.0 > 2 && other.0 > 2 && !(planted("cracks") && self.0 > 9));
    }
}

#[test]
fn a_start_may_draw_any_value_of_its_own_type() {
    law!(kiln_vent_into_never_panics).plant("cracks").fails("A call panicked.").says("Started from Kiln(10)");
}
