//! Subjects with files. With `NO_SYNC` set, each store has its syncing turned off.
#![cfg(test)]

use std::collections::BTreeMap;

type Entries = BTreeMap<u8, Vec<u8>>;
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn syncs() -> bool {
    std::env::var_os("NO_SYNC").is_none()
}

/// The laws of a module's `Backend`: a transaction is all or nothing, and a restart loses none.
macro_rules! laws {
    () => {
        pub struct Store(Backend);

        #[autotest::autotest(view = |store| store.summary(), cases = 100, steps = 10)]
        impl Store {
            #[autotest(restart, power_loss)]
            #[conserves(|store| store.summary(), name = "is_durable")]
            pub fn open(#[with(autotest::gens::dir())] dir: &std::path::Path) -> crate::Result<Self> {
                Backend::open(dir).map(Self)
            }

            /// Writes two keys in one transaction.
            #[atomic(name = "is_atomic")]
            pub fn put(&mut self, #[with(0..4)] key: u8, byte: u8, #[with([1, 600, 5000])] length: usize) {
                self.0.put([key, key + 1], &vec![byte; length]).unwrap();
            }

            /// Each value as its runs of equal bytes.
            fn summary(&self) -> Vec<(u8, Vec<(u8, usize)>)> {
                let runs = |value: Vec<u8>| value.chunk_by(u8::eq).map(|run| (run[0], run.len())).collect();
                self.0.entries().unwrap().into_iter().map(|(key, value)| (key, runs(value))).collect()
            }
        }
    };
}

mod fjall;
mod log;
mod redb;
mod sqlite;
