//! A payments service on tokio without a bug, under `idempotent` and under other laws. It has no `Clone`, so each repeat
//! of a call needs a new runtime and all the calls before it.

use crate::readings::count;
use autotest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::{sync::mpsc, time::sleep};

#[derive(Debug, Clone)]
pub enum Event {
    Paid(u8),
    Announced(u8),
}

#[derive(Debug)]
pub struct Service {
    paid: BTreeMap<u8, u32>,
    refunded: BTreeSet<u8>,
    outbox: mpsc::UnboundedSender<u8>,
    log: Arc<Mutex<Vec<Event>>>,
}

#[autotest(runtime = tokio, events = |s| s.log.lock().unwrap().clone(), view = |s| (s.paid.clone(), s.refunded.clone()))]
#[invariant(|s| s.refunded.iter().all(|order| s.paid.contains_key(order)), name = "invariant")]
#[eventually(Event::Paid(order) => Event::Announced(order), name = "eventually")]
impl Service {
    pub fn start() -> Self {
        let ((outbox, mut orders), log) = (mpsc::unbounded_channel(), Arc::new(Mutex::new(Vec::new())));
        let announced = Arc::clone(&log);
        tokio::spawn(async move {
            while let Some(order) = orders.recv().await {
                sleep(Duration::from_millis(50)).await;
                announced.lock().unwrap().push(Event::Announced(order));
            }
        });
        Self { paid: BTreeMap::new(), refunded: BTreeSet::new(), outbox, log }
    }

    #[idempotent(name = "idempotent")]
    pub async fn pay(&mut self, order: u8, #[with(1..500)] cents: u32) {
        count();
        if !self.paid.contains_key(&order) {
            sleep(Duration::from_millis(20)).await;
            self.paid.insert(order, cents);
            self.log.lock().unwrap().push(Event::Paid(order));
            self.outbox.send(order).unwrap();
        }
    }

    pub async fn refund(&mut self, order: u8) -> Option<u32> {
        count();
        self.paid.get(&order).copied().filter(|_| self.refunded.insert(order))
    }
}
