//! What is outside the world goes on working, and trips no timeout.

use autotest::prelude::*;
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

const TIMEOUT: Duration = Duration::from_millis(50);

#[property(cases = 10)]
fn a_thread_replies_through_a_socket(byte: u8) -> bool {
    let (mut client, mut server) = UnixStream::pair().unwrap();
    thread::spawn(move || std::io::copy(&mut server.try_clone().unwrap().take(1), &mut server));
    client.set_read_timeout(Some(TIMEOUT)).unwrap();
    client.write_all(&[byte]).unwrap();
    let mut echo = [0];
    client.read_exact(&mut echo).unwrap();
    echo == [byte]
}

#[property(cases = 5)]
fn a_child_process_replies(number: u8) -> bool {
    let (reply, inbox) = mpsc::channel();
    thread::spawn(move || reply.send(Command::new("echo").arg(number.to_string()).output().unwrap()));
    inbox.recv_timeout(TIMEOUT).unwrap().stdout == format!("{number}\n").as_bytes()
}

#[property(cases = 30)]
fn the_pool_of_a_static_replies_on_the_clock_of_the_case(#[with(0..100)] hours: u64) -> bool {
    static POOL: LazyLock<mpsc::Sender<mpsc::Sender<Instant>>> = LazyLock::new(|| {
        let (jobs, inbox) = mpsc::channel::<mpsc::Sender<Instant>>();
        thread::spawn(move || inbox.iter().for_each(|reply| _ = reply.send(Instant::now())));
        jobs
    });
    let (reply, inbox) = mpsc::channel();
    thread::sleep(Duration::from_secs(3600 * hours));
    let before = Instant::now();
    POOL.send(reply).unwrap();
    inbox.recv_timeout(TIMEOUT).is_ok_and(|time| before < time && time < Instant::now())
}

#[property(cases = 3)]
fn a_child_process_that_is_polled_ends_in_time(_any: bool) -> bool {
    let (mut child, start) = (Command::new("sleep").arg("0.02").spawn().unwrap(), Instant::now());
    while child.try_wait().unwrap().is_none() {
        thread::sleep(TIMEOUT);
    }
    start.elapsed() < 200 * TIMEOUT
}

#[property(cases = 20)]
fn the_runtime_of_a_static_keeps_time(#[with(1..100)] seconds: u64) -> bool {
    static RUNTIME: LazyLock<tokio::runtime::Handle> = LazyLock::new(|| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let handle = runtime.handle().clone();
        thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
        handle
    });
    let (start, time) = (Instant::now(), Duration::from_secs(seconds));
    RUNTIME.block_on(RUNTIME.spawn(async move { tokio::time::sleep(time).await })).unwrap();
    start.elapsed() >= time
}
