//! One small type without a bug, with and without each kind of fault. A call costs almost nothing.

#[derive(Debug)]
pub struct Timeout;

/// Declares the type in a module of its own, under the name that the driver expects there.
macro_rules! account {
    (
        $module:ident::$name:ident,
        store: [$(#[$store:meta])?],
        block: $block:meta,
        calls: [$($async:ident, $await:ident)?],
        $($more:tt)*
    ) => {
        mod $module {
            use super::Timeout;
            use crate::readings::count;
            use autotest::prelude::*;

            #[derive(Debug, Default, Clone, PartialEq)]
            pub struct Store {
                balance: u64,
            }

            $(#[$store])?
            impl Store {
                $($async)? fn write(&mut self, balance: u64) -> Result<(), Timeout> {
                    self.balance = balance;
                    Ok(())
                }
            }

            #[derive(Debug, Default, Clone, PartialEq)]
            pub struct $name {
                store: Store,
                cached: u64,
            }

            #[$block]
            #[invariant(|a| a.cached.max(a.store.balance) <= 5000, name = "by_autotest")]
            impl $name {
                pub $($async)? fn deposit(&mut self, #[with(1..=1000)] amount: u64) -> Result<(), Timeout> {
                    count();
                    let balance = (self.cached + amount).min(5000);
                    self.store.write(balance)$(.$await)??;
                    self.cached = balance;
                    Ok(())
                }

                pub $($async)? fn withdraw(&mut self, #[with(1..=1000)] amount: u64) -> Result<(), Timeout> {
                    count();
                    let balance = self.cached.saturating_sub(amount);
                    self.store.write(balance)$(.$await)??;
                    self.cached = balance;
                    Ok(())
                }

                $($more)*
            }
        }
    };
}

account!(plain::Plain, store: [], block: autotest, calls: [],);
account!(failing::Failing, store: [#[may_fail(Timeout)]], block: autotest, calls: [],);
account!(awaiting::Awaiting, store: [], block: autotest, calls: [async, await],);
account!(cancelled::Cancelled, store: [], block: autotest(cancel), calls: [async, await],);
account!(
    crashing::Crashing,
    store: [],
    block: autotest,
    calls: [],
    #[autotest(restart)]
    pub fn reopen(&mut self) {
        count();
        self.cached = self.store.balance;
    }
);
