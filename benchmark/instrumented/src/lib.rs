//! The work of each call is the same whatever the search gives it, so that two searches can be compared.
#![cfg(test)]

use autotest::prelude::*;
use std::collections::BTreeMap;
use std::hint::black_box;

const ORDER: &str = r#"{"id": 1042, "lines": [{"sku": "A-17", "count": 2, "cents": 1999}, {"sku": "B-2", "count": 1,
    "cents": 450}], "customer": {"name": "Acme Tools", "tags": ["new", "trade"]}, "paid": true, "note": null}"#;

#[derive(Debug, Default)]
pub struct Ledger(BTreeMap<u8, i64>);

#[autotest]
impl Ledger {
    #[conserves(|ledger| ledger.0.values().sum::<i64>(), name = "transfers")]
    pub fn transfer(&mut self, #[with(0..8)] from: u8, #[with(0..8)] to: u8, #[with(1..100)] cents: i64) {
        *self.0.entry(from).or_default() -= cents;
        *self.0.entry(to).or_default() += cents;
    }
}

#[derive(Debug, Default)]
pub struct Inbox(usize);

#[autotest]
impl Inbox {
    #[monotonic(|inbox| inbox.0, name = "parses")]
    pub fn receive(&mut self) {
        self.0 += usize::from(serde_json::from_str::<serde_json::Value>(black_box(ORDER)).is_ok());
    }
}

#[derive(Debug, Default)]
pub struct Scanner(usize);

#[autotest]
impl Scanner {
    #[monotonic(|scanner| scanner.0, name = "scans")]
    pub fn scan(&mut self) {
        let mut is_quoted = false;
        for byte in black_box(ORDER).bytes() {
            match byte {
                b'"' => is_quoted = !is_quoted,
                b'{' | b'[' | b',' if !is_quoted => self.0 += 1,
                _ => {}
            }
        }
    }
}
