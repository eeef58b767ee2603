//! Async code: spawned tasks, calls that cannot finish, and `async_trait`.

use crate::harness::planted;
use async_trait::async_trait;
use autotest::prelude::*;
use std::time::Duration;
use tokio::sync::oneshot;
use tokio::time::sleep;

#[derive(Debug, Clone, Default, PartialEq)]
struct Uploader {
    sent: u32,
    is_open: bool,
}

#[autotest(runtime = tokio, cases = 60, steps = 6)]
impl Uploader {
    #[monotonic(|u| u.sent)]
    async fn send(&mut self) {
        let (acknowledge, acknowledged) = oneshot::channel();
        tokio::spawn(async move {
            if planted("never acknowledges") {
                std::future::pending::<()>().await;
            }
            while planted("ticks for ever") {
                sleep(Duration::from_secs(3600)).await;
            }
            acknowledge.send(()).unwrap();
            assert!(!planted("task panics"), "lost the connection");
            sleep(Duration::from_secs(90)).await;
            assert!(!planted("task panics later"), "lost the connection");
        });
        acknowledged.await.unwrap();
        self.sent += 1;
    }
}

#[async_trait]
trait Connection {
    async fn open(&mut self, host: &str) -> Result<(), String>;
}

#[autotest]
#[async_trait]
impl Connection for Uploader {
    #[idempotent]
    async fn open(&mut self, host: &str) -> Result<(), String> {
        sleep(Duration::from_secs(1)).await;
        self.is_open = !(planted("toggles") && self.is_open && host.is_empty());
        Ok(())
    }
}

#[test]
fn a_panic_in_a_spawned_task_fails_the_case() {
    for bug in ["task panics", "task panics later"] {
        law!(uploader_send_monotonic)
            .plant(bug)
            .fails("A call panicked.")
            .says("spawned task")
            .says("lost the connection");
    }
}

#[test]
fn a_call_that_can_never_finish_is_reported_and_shrunk() {
    for bug in ["never acknowledges", "ticks for ever"] {
        law!(uploader_send_monotonic).plant(bug).fails("A call timed out.").calls(&["send()"]).says("Smallest case");
    }
}

#[test]
fn async_trait_methods_are_awaited() {
    law!(uploader_connection_open_idempotent).plant("toggles").fails("Idempotency failed.").calls(&[r#"open("")"#]);
}

#[derive(Debug, Default)]
struct Napper(u32);

#[autotest(cases = 60, steps = 6)]
impl Napper {
    #[monotonic(|n| n.0)]
    async fn nap(&mut self) {
        if planted("sleeps") {
            sleep(Duration::from_secs(1)).await;
        }
        self.0 += 1;
    }
}

#[test]
fn code_that_needs_tokio_is_told_what_to_add() {
    law!(napper_nap_monotonic).plant("sleeps").fails("A call panicked.").says("runtime = tokio");
}
