//! Deadlock by lock order
//!
//! A transfer locks the payer first, so two in opposite directions wait for each other.

use crate::FIXED;
use crate::tool::scenario;
use crate::tool::sync::Mutex;

const ACCOUNTS: usize = 4;

#[derive(Debug, Default)]
pub struct Bank {
    balances: [Mutex<i64>; ACCOUNTS],
}

#[cfg_attr(feature = "autotest", autotest::autotest(concurrent))]
#[cfg_attr(feature = "autotest", never_panics(name = "by_autotest"))]
impl Bank {
    pub fn transfer(&self, from: usize, to: usize, amount: u16) {
        let (from, to, amount) = (from % ACCOUNTS, to % ACCOUNTS, i64::from(amount));
        if from == to {
            return;
        }
        let (first, second, change) = if *FIXED && to < from { (to, from, amount) } else { (from, to, -amount) };
        let mut first = self.balances[first].lock().unwrap();
        let mut second = self.balances[second].lock().unwrap();
        *first += change;
        *second -= change;
    }
}

scenario! {
    let bank = Bank::default();
    thread::scope(|scope| {
        scope.spawn(|| bank.transfer(0, 1, 5));
        scope.spawn(|| bank.transfer(1, 0, 5));
    });
}
