//! lasso 0.5.0: a thread gets a key that does not resolve yet
//!
//! Checked at 0.7.3, which stores the string before other threads can see its key.

use lasso_05::{Spur, ThreadedRodeo};

#[derive(Debug, Default)]
pub struct Names(ThreadedRodeo);

#[cfg_attr(feature = "autotest", autotest::autotest)]
#[cfg_attr(feature = "autotest", linearizable(name = "by_autotest"))]
impl Names {
    pub fn intern(&self, name: String) -> (Spur, Option<String>) {
        let key = self.0.get_or_intern(name);
        (key, self.0.try_resolve(&key).map(str::to_owned))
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
