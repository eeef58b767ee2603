//! An async service on tokio, generic over its repository, with a bug that needs a cancellation at the wrong moment.
//!
//! Run it with `cargo test --example fulfilment -- --nocapture`. The minutes in it are virtual.

use async_trait::async_trait;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;

/// How long a customer has to change their mind.
const GRACE: Duration = Duration::from_secs(60);
const PACKING: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct OrderId(u32);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event {
    Placed(OrderId),
    Cancelled(OrderId),
    Shipped(OrderId),
}

#[derive(Debug, PartialEq)]
pub struct NotOpen;

#[async_trait]
pub trait Repository: Send + Sync + 'static {
    async fn next_id(&self) -> OrderId;
    async fn latest(&self, id: OrderId) -> Option<Event>;
    async fn append(&self, event: Event);
}

pub struct Fulfilment<R> {
    repository: Arc<R>,
}

impl<R: Repository> Fulfilment<R> {
    pub fn new(repository: Arc<R>) -> Self {
        Self { repository }
    }

    pub async fn place(&self) -> OrderId {
        let id = self.repository.next_id().await;
        self.repository.append(Event::Placed(id)).await;
        tokio::spawn(Self::dispatch(Arc::clone(&self.repository), id));
        id
    }

    pub async fn cancel(&self, id: OrderId) -> Result<(), NotOpen> {
        if self.repository.latest(id).await != Some(Event::Placed(id)) {
            return Err(NotOpen);
        }
        self.repository.append(Event::Cancelled(id)).await;
        Ok(())
    }

    /// The bug: it looks for a cancellation before packing, and not after.
    async fn dispatch(repository: Arc<R>, id: OrderId) {
        sleep(GRACE).await;
        if repository.latest(id).await == Some(Event::Placed(id)) {
            sleep(PACKING).await;
            repository.append(Event::Shipped(id)).await;
        }
    }
}

fn main() {
    println!("This example is its tests: cargo test --example fulfilment -- --nocapture");
}

#[cfg(test)]
mod laws {
    use super::Event::{Cancelled, Placed, Shipped};
    use super::*;
    use autotest::prelude::*;
    use std::sync::Mutex;

    #[derive(Default)]
    struct InMemory(Mutex<Vec<Event>>);

    impl InMemory {
        fn log(&self) -> Vec<Event> {
            self.0.lock().unwrap().clone()
        }
    }

    #[async_trait]
    impl Repository for InMemory {
        async fn next_id(&self) -> OrderId {
            OrderId(self.log().iter().filter(|event| matches!(event, Placed(_))).count() as u32)
        }

        async fn latest(&self, id: OrderId) -> Option<Event> {
            self.log().into_iter().rfind(|&(Placed(of) | Cancelled(of) | Shipped(of))| of == id)
        }

        async fn append(&self, event: Event) {
            self.0.lock().unwrap().push(event);
        }
    }

    /// The service wired to its fake. The ids that `place` returns are offered to `cancel`.
    struct Shop {
        service: Fulfilment<InMemory>,
        repository: Arc<InMemory>,
    }

    #[autotest(runtime = tokio, view = |s| s.repository.log(), events = |s| s.repository.log(), cases = 300)]
    #[within("90s", Placed(id) => Shipped(id), unless = Cancelled(id), name = "ships_on_time")]
    #[never(Shipped(id) => Shipped(id), name = "ships_once")]
    #[never(Cancelled(id) => Shipped(id), name = "cancelled_orders_stay", should_fail)]
    impl Shop {
        fn new() -> Self {
            let repository = Arc::new(InMemory::default());
            Self { service: Fulfilment::new(Arc::clone(&repository)), repository }
        }

        async fn place(&self) -> OrderId {
            self.service.place().await
        }

        #[atomic]
        async fn cancel(&self, id: OrderId) -> Result<(), NotOpen> {
            self.service.cancel(id).await
        }
    }
}
