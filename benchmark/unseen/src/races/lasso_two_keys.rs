//! lasso 0.4.1: a string that two threads intern at once gets two keys
//!
//! Fixed in 0.5.0, which makes the key inside the map's `entry`. Its changelog: "Fixed race condition on key insertion".

use lasso_04::{Spur, ThreadedRodeo};

#[derive(Debug, Default)]
pub struct Names(ThreadedRodeo);

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", linearizable(name = "by_autotest"))]
impl Names {
    pub fn intern(&self, name: String) -> Spur {
        self.0.get_or_intern(name)
    }
}

#[cfg(feature = "stress")]
#[test]
fn by_stress() {
    use crate::peers::stress::{repeat, together};
    repeat(|| {
        let names = Names::default();
        let intern = || names.intern("a".to_owned());
        let [first, second] = together([&intern, &intern]);
        first == second
    });
}
