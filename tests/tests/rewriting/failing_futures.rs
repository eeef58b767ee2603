//! `#[may_fail]` on functions that give a future.

use crate::stage::Fate::{Fails, LosesReply, Succeeds};
use crate::stage::{fated, finish, note, sendable, trace};
use async_trait::async_trait;
use autotest::prelude::*;
use std::cell::Cell;
use std::future::ready;
use std::pin::Pin;

type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// The call notes `body`, and gives 1 or fails with 9.
#[track_caller]
fn assert_meets_each_fate<F: Future<Output = Result<u32, u32>> + Send>(call: impl Fn() -> F) {
    for (fate, expected, runs) in [(Succeeds, Ok(1), true), (Fails, Err(9), false), (LosesReply, Err(9), true)] {
        let trace = trace(|| assert_eq!(fated(fate, || finish(call())), expected));
        assert_eq!((trace.contains("body"), trace.matches('~').count()), (runs, 1 + usize::from(runs)), "{trace}");
    }
}

struct Remote {
    code: u32,
}

#[may_fail(self.code, crate = crate::stage)]
impl Remote {
    async fn plain(&self) -> Result<u32, u32> {
        ready(Ok::<(), u32>(())).await?;
        Ok(note("body"))
    }

    async fn selecting(&self) -> Result<u32, u32> {
        macro_rules! select {
            ($future:expr => $handler:expr) => {{
                $future.await;
                $handler
            }};
        }
        select!(ready(()) => if self.code > 0 { return Ok(note("body")) });
        Err(0)
    }

    #[expect(clippy::manual_async_fn)]
    fn opaque(&self) -> impl Future<Output = Result<u32, u32>> + Send {
        async move { Ok(note("body")) }
    }

    fn eager(&self) -> impl Future<Output = Result<u32, u32>> {
        ready(Ok(note("body")))
    }

    fn boxed(&self) -> Pin<Box<dyn Future<Output = Result<u32, u32>> + Send + '_>> {
        Box::pin(async move { Ok(note("body")) })
    }

    fn prepared(&self) -> BoxFuture<'_, Result<u32, u32>> {
        let value = note("body");
        if value == 0 {
            return Box::pin(ready(Err(0)));
        }
        Box::pin(async move { Ok(value) })
    }
}

#[test]
fn each_form_of_future_fails() {
    let remote = Remote { code: 9 };
    assert_eq!(trace(|| finish(remote.plain())), "~ begin body ~ reply");
    assert_meets_each_fate(|| remote.plain());
    assert_meets_each_fate(|| remote.selecting());
    assert_meets_each_fate(|| remote.opaque());
    assert_meets_each_fate(|| remote.eager());
    assert_meets_each_fate(|| remote.boxed());
    assert_meets_each_fate(|| remote.prepared());
}

#[async_trait]
trait Gateway {
    async fn charge(&mut self, key: String) -> Result<u32, u32>;
}

struct Above(u32);

#[may_fail(self.0 + u32::from(key.is_empty()), crate = crate::stage)]
#[async_trait]
impl Gateway for Above {
    async fn charge(&mut self, key: String) -> Result<u32, u32> {
        if self.0 > 0 {
            return Ok(note(&key));
        }
        Err(0)
    }
}

struct Below(u32);

#[async_trait]
#[may_fail(self.0, crate = crate::stage)]
impl Gateway for Below {
    async fn charge(&mut self, key: String) -> Result<u32, u32> {
        Ok(note(&key))
    }
}

#[test]
fn async_trait_may_stand_on_either_side() {
    assert_meets_each_fate(|| async { Above(9).charge("body".to_owned()).await });
    assert_meets_each_fate(|| async { Below(9).charge("body".to_owned()).await });
}

#[test]
fn a_future_is_send_though_its_error_is_not_and_its_argument_is_not_sync() {
    #[may_fail("down".into())]
    async fn read(count: Cell<u8>) -> Result<u8, Box<dyn std::error::Error>> {
        let before = count.get();
        ready(()).await;
        Ok(before + count.get())
    }
    assert_eq!(finish(sendable(read(Cell::new(1)))).ok(), Some(2));
}
