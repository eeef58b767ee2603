//! Real threads and sockets beside tokio's paused clock.
#![cfg(unix)]

use crate::harness::{Child, planted};
use autotest::prelude::*;
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout};

type Request = (u8, oneshot::Sender<u8>);

fn work(number: u8) -> u8 {
    (0..20_000).for_each(|round| _ = std::hint::black_box(round));
    number + u8::from(planted("is off by one") && number == 3)
}

/// A long-lived thread with a name, as a database driver has.
fn worker() -> mpsc::Sender<Request> {
    let (requests, inbox) = mpsc::channel::<Request>();
    let serve = move || {
        let mut forgotten = Vec::new();
        for (number, reply) in inbox {
            if planted("forgets") && number == 3 { forgotten.push(reply) } else { _ = reply.send(work(number)) }
        }
    };
    thread::Builder::new().name("driver".to_owned()).spawn(serve).unwrap();
    requests
}

async fn ask(worker: &mpsc::Sender<Request>, number: u8) -> u8 {
    let (reply, answer) = oneshot::channel();
    worker.send((number, reply)).unwrap();
    answer.await.unwrap()
}

/// The answer, if it is there before any virtual time has passed.
async fn at_once(answer: impl Future<Output = u8>) -> Option<u8> {
    let start = Instant::now();
    timeout(Duration::from_secs(1), answer).await.ok().filter(|_| start.elapsed().is_zero())
}

#[property(runtime = tokio, cases = 20)]
async fn a_new_thread_replies(#[with(0..=4)] number: u8) -> bool {
    let (reply, answer) = oneshot::channel();
    thread::spawn(move || reply.send(work(number)));
    at_once(async { answer.await.unwrap() }).await == Some(number)
}

#[property(runtime = tokio, cases = 20)]
async fn a_blocking_job_replies(#[with(0..=4)] number: u8) -> bool {
    at_once(async { spawn_blocking(move || work(number)).await.unwrap() }).await == Some(number)
}

#[property(runtime = tokio, cases = 20)]
async fn a_global_worker_replies(#[with(0..=4)] number: u8) -> bool {
    static WORKER: LazyLock<mpsc::Sender<Request>> = LazyLock::new(worker);
    at_once(ask(&WORKER, number)).await == Some(number)
}

#[property(runtime = tokio, cases = 20)]
async fn a_worker_replies_to_a_task(#[with(0..=4)] number: u8) -> bool {
    at_once(async { tokio::spawn(async move { ask(&worker(), number).await }).await.unwrap() }).await == Some(number)
}

#[property(runtime = tokio, cases = 20)]
async fn a_socket_replies(#[with(0..=4)] number: u8) -> bool {
    let (mut client, mut server) = UnixStream::pair().unwrap();
    tokio::spawn(async move {
        while let Ok(number) = server.read_u8().await {
            server.write_u8(work(number)).await.unwrap();
        }
    });
    let echo = async {
        client.write_u8(0).await.unwrap();
        client.read_u8().await.unwrap();
        client.write_u8(number).await.unwrap();
        client.read_u8().await.unwrap()
    };
    at_once(echo).await == Some(number)
}

#[test]
fn a_reply_takes_no_virtual_time_and_a_wrong_one_is_found() {
    for law in [
        law!(a_new_thread_replies),
        law!(a_blocking_job_replies),
        law!(a_global_worker_replies),
        law!(a_worker_replies_to_a_task),
        law!(a_socket_replies),
    ] {
        law.plant("is off by one").fails("Property failed.").says("(3)");
    }
}

#[derive(Debug)]
struct Database(mpsc::Sender<Request>);

#[autotest(runtime = tokio, cases = 20, steps = 4)]
impl Database {
    fn new() -> Self {
        if planted("ticks") {
            let (ticks, mut ticked) = tokio::sync::mpsc::unbounded_channel();
            tokio::spawn(async move { while ticked.recv().await.is_some() {} });
            thread::spawn(move || {
                while ticks.send(()).is_ok() {
                    thread::sleep(Duration::from_millis(1));
                }
            });
        }
        Self(worker())
    }

    #[never_panics]
    async fn query(&self, #[with(0..=4)] number: u8) {
        assert_eq!(ask(&self.0, number).await, number);
    }
}

fn database() -> Child {
    law!(database_query_never_panics).unset("AUTOTEST_CASES")
}

#[test]
fn a_reply_that_never_comes_is_still_found_and_shrunk() {
    let law = law!(database_query_never_panics);
    law.plant("forgets").fails("A call timed out.").calls(&["query(3)"]).says("Smallest case");
}

#[test]
fn a_thread_that_never_rests_holds_nothing_up() {
    database().plant("ticks").passes();
}

/// tokio stops its clock for as long as a blocking job lives.
#[property(runtime = tokio, cases = 10)]
async fn time_passes_beside_a_waiting_job(#[with(0..=4)] number: u8) -> bool {
    let (request, inbox) = mpsc::channel();
    let (job, start) = (spawn_blocking(move || inbox.recv().ok()), Instant::now());
    sleep(Duration::from_millis(20)).await;
    if !planted("sends nothing") {
        request.send(number).unwrap();
    }
    job.await.unwrap() == Some(number) && start.elapsed() <= Duration::from_millis(21)
}

#[test]
fn a_job_that_waits_for_ever_is_found() {
    law!(time_passes_beside_a_waiting_job).plant("sends nothing").fails("A call timed out.").says("Smallest case");
}
