//! What Linux says of this process's threads, through `/proc`.

use std::fs::{self, File};
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::Duration;

/// The kernel's number for a thread.
pub(super) type Tid = u32;

const TASKS: &str = "/proc/self/task";

/// The numbers of the `futex` system call, in which every lock, channel and `park` waits.
const FUTEX: &[&str] = match std::env::consts::ARCH.as_bytes() {
    b"x86_64" => &["202"],
    b"x86" | b"arm" => &["240", "422"],
    b"powerpc64" => &["221"],
    b"s390x" => &["238"],
    _ => &["98"],
};

/// How to learn what a thread is doing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum View {
    /// Ask the kernel, and fall back to waiting if it does not tell.
    Kernel,
    /// Only wait and see.
    #[cfg_attr(not(test), allow(dead_code, reason = "it is what `Kernel` comes to where there is no view"))]
    Waiting,
}

/// What a thread is doing. Of several threads, the greatest speaks for all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Activity {
    /// Blocked without a timeout, or gone. Only another thread can wake it.
    Idle,
    /// Blocked with a timeout, as in `recv_timeout`, or as a spare thread of a pool often is.
    TimedWait,
    /// In `sleep`, or in any other system call.
    SleepOrIo,
    /// On a processor, or waiting for one.
    Running,
    /// The kernel does not tell.
    Unknown,
}

/// The open files that describe one thread.
pub(super) struct Probe {
    syscall: File,
    schedstat: Option<File>,
}

impl Probe {
    pub(super) fn open(tid: Tid) -> Option<Self> {
        let open = |name| File::open(format!("{TASKS}/{tid}/{name}")).ok();
        Some(Self { syscall: open("syscall")?, schedstat: open("schedstat") })
    }

    /// A thread counts as running from the moment that it is woken, before the waker's own call returns.
    pub(super) fn activity(&self) -> Activity {
        read(&self.syscall, &mut [0; 256]).map_or(Activity::Idle, activity_in)
    }

    /// Whether it waits for a lock of the C library, such as the allocator's.
    pub(super) fn is_at_c_lock(&self) -> bool {
        read(&self.syscall, &mut [0; 256]).is_some_and(is_c_lock_in)
    }

    /// How often it has been given a processor. Two looks with the same count saw one and the same wait.
    pub(super) fn runs(&self) -> u64 {
        self.statistic(2).unwrap_or(0)
    }

    /// The processor time that it has used, if the kernel counts that.
    pub(super) fn cpu_time(&self) -> Option<Duration> {
        (self.runs() > 0).then(|| self.statistic(0).map(Duration::from_nanos))?
    }

    fn statistic(&self, index: usize) -> Option<u64> {
        read(self.schedstat.as_ref()?, &mut [0; 64])?.split_ascii_whitespace().nth(index)?.parse().ok()
    }
}

/// Reads a line that holds `running`, or the number of a system call and its arguments.
fn activity_in(syscall: &str) -> Activity {
    // `FUTEX_WAIT` and `FUTEX_WAIT_BITSET`, under their flags.
    let is_wait = |operation: &str| {
        u64::from_str_radix(operation.trim_start_matches("0x"), 16).is_ok_and(|bits| matches!(bits & 0x7f, 0 | 9))
    };
    let mut words = syscall.split_ascii_whitespace();
    match (words.next(), words.nth(1), words.nth(1)) {
        (Some("running"), ..) => Activity::Running,
        (Some(call), Some(operation), Some(timeout)) if FUTEX.contains(&call) && is_wait(operation) => {
            if timeout == "0x0" { Activity::Idle } else { Activity::TimedWait }
        }
        _ => Activity::SleepOrIo,
    }
}

/// Only glibc's locks wait by a private `FUTEX_WAIT` for the value 2. std uses another operation, and parking_lot 1.
fn is_c_lock_in(syscall: &str) -> bool {
    syscall.split_ascii_whitespace().skip(2).take(2).eq(["0x80", "0x2"])
}

/// The list of this process's threads.
pub(super) struct Census {
    tasks: File,
    last_pid: Option<File>,
}

impl Census {
    /// Gives `None` where the kernel's view is not to be had.
    pub(super) fn open() -> Option<Self> {
        static IS_TRUTHFUL: LazyLock<bool> = LazyLock::new(|| sees_a_blocked_thread() == Some(true));
        let tasks = IS_TRUTHFUL.then(|| File::open(TASKS).ok())??;
        Some(Self { tasks, last_pid: File::open("/proc/sys/kernel/ns_last_pid").ok() })
    }

    pub(super) fn count(&self) -> Option<u64> {
        count(&self.tasks)
    }

    /// A cheap value that changes when a thread starts or ends. The count alone would miss one of each.
    pub(super) fn stamp(&self) -> Option<(u64, Tid)> {
        let last_pid = read(self.last_pid.as_ref()?, &mut [0; 16])?.trim_ascii_end().parse().ok()?;
        Some((count(&self.tasks)?, last_pid))
    }

    /// Gives `None` if the list may have gaps, as it can when a thread ends while it is read.
    pub(super) fn list(&self) -> Option<Vec<Tid>> {
        let before = count(&self.tasks)?;
        let entries = fs::read_dir(TASKS).ok()?;
        let tids: Vec<Tid> = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
        (tids.len() as u64 == before && count(&self.tasks)? == before).then_some(tids)
    }
}

/// Sandboxes and emulators may lack these files, or fill them with something else, so they are tried once.
fn sees_a_blocked_thread() -> Option<bool> {
    this_thread()?;
    let ((tell, told), (_release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    thread::Builder::new().spawn(move || (tell.send(this_thread()), released.recv())).ok()?;
    let probe = Probe::open(told.recv().ok()??)?;
    read(&probe.syscall, &mut [0; 256])?;
    let looks = std::iter::repeat_with(|| {
        thread::sleep(Duration::from_micros(100));
        probe.activity()
    });
    let mut at_rest = looks.take(20_000).filter(|&activity| activity != Activity::Running).take(200);
    Some(at_rest.any(|activity| activity == Activity::Idle))
}

pub(super) fn this_thread() -> Option<Tid> {
    fs::read_link("/proc/thread-self").ok()?.file_name()?.to_str()?.parse().ok()
}

/// The kernel's name for a thread: at most 15 bytes, and its creator's unless it was given one.
pub(super) fn name_of(tid: Tid) -> Option<String> {
    Some(String::from_utf8_lossy(fs::read(format!("{TASKS}/{tid}/comm")).ok()?.trim_ascii_end()).into_owned())
}

/// Leaves the name that Rust prints as it is. If it fails, threads are only harder to attribute.
pub(super) fn rename_this_thread(name: &str) {
    let _ = fs::write("/proc/thread-self/comm", name);
}

/// It does not allocate: a job that waited for the allocator's lock would look blocked.
#[cfg(unix)]
fn read<'a>(file: &File, buffer: &'a mut [u8]) -> Option<&'a str> {
    let length = std::os::unix::fs::FileExt::read_at(file, buffer, 0).ok()?;
    str::from_utf8(&buffer[..length]).ok()
}

/// The folder has a link for each thread, and two of its own.
#[cfg(unix)]
fn count(tasks: &File) -> Option<u64> {
    std::os::unix::fs::MetadataExt::nlink(&tasks.metadata().ok()?).checked_sub(2)
}

#[cfg(not(unix))]
fn read<'a>(_: &File, _: &'a mut [u8]) -> Option<&'a str> {
    None
}

#[cfg(not(unix))]
fn count(_: &File) -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_futex_wait_without_a_timeout_is_idle() {
        let futex = |rest| activity_in(&format!("{} 0x7f10 {rest} 0x0 0xffffffff 0x7ffc 0x7f11\n", FUTEX[0]));
        assert_eq!(futex("0x89 0x2 0x0"), Activity::Idle);
        assert_eq!(futex("0x80 0x1 0x0"), Activity::Idle);
        assert_eq!(futex("0x89 0x2 0x7f20"), Activity::TimedWait);
        assert_eq!(futex("0x81 0x1 0x0"), Activity::SleepOrIo);
        assert_eq!(activity_in("0 0x3 0x0 0x2000 0x0 0x0 0x0 0x7ffc 0x7f11\n"), Activity::SleepOrIo);
        assert_eq!(activity_in("-1 0x7ffc 0x7f11\n"), Activity::SleepOrIo);
        assert_eq!(activity_in("running\n"), Activity::Running);
    }

    #[test]
    fn a_lock_of_the_c_library_is_told_from_those_of_std_and_parking_lot() {
        let waits = ["0x80 0x2", "0x89 0x2", "0x80 0x1"];
        assert_eq!(waits.map(|wait| is_c_lock_in(&format!("202 0x7f10 {wait} 0x0"))), [true, false, false]);
    }
}
