//! Clocks, sleeps and random numbers.

use super::{hooks, note_reached};
use crate::world::calls;
use crate::world::clock::Face;
use crate::world::table::Awaited;
use libc::{c_int, c_uint, c_void, clockid_t, time_t, timespec, timeval};
use std::time::Duration;

/// The clocks of the processor's time stay real.
pub(super) fn face(clock: clockid_t) -> Option<Face> {
    match clock {
        libc::CLOCK_REALTIME | libc::CLOCK_REALTIME_COARSE | libc::CLOCK_TAI => Some(Face::Date),
        libc::CLOCK_MONOTONIC | libc::CLOCK_MONOTONIC_COARSE | libc::CLOCK_MONOTONIC_RAW | libc::CLOCK_BOOTTIME => {
            Some(Face::Uptime)
        }
        _ => None,
    }
}

pub(super) fn duration(time: &timespec) -> Duration {
    Duration::new(time.tv_sec.max(0) as u64, time.tv_nsec.clamp(0, 999_999_999) as u32)
}

/// Whether the world has answered.
pub(super) fn tell_time(clock: clockid_t, into: Option<&mut timespec>) -> bool {
    let tell = |(now, into): (Duration, &mut timespec)| {
        (into.tv_sec, into.tv_nsec) = (now.as_secs() as time_t, now.subsec_nanos().into());
    };
    face(clock).and_then(calls::read_clock).zip(into).map(tell).is_some()
}

fn slept(time: Option<Duration>) -> bool {
    time.is_some() && calls::wait(Awaited::Time, time, || true).is_some()
}

/// Whether the world has filled them.
///
/// # Safety
///
/// The buffer must have room for so many bytes.
pub(super) unsafe fn give_random(buffer: *mut c_void, length: usize) -> bool {
    // Whoever asks for none only wants to know that the call exists.
    length > 0 && crate::world::is_inside() && {
        // SAFETY: the caller has said so, and the bytes are set before anything refers to them.
        unsafe {
            buffer.write_bytes(0, length);
            calls::fill_with_random(std::slice::from_raw_parts_mut(buffer.cast(), length))
        }
    }
}

hooks! {
    fn clock_gettime(clock: clockid_t, into: *mut timespec) -> c_int = |real| {
        if tell_time(clock, into.as_mut()) {
            return 0;
        }
        note_reached(0);
        real(clock, into)
    };

    fn gettimeofday(into: *mut timeval, zone: *mut c_void) -> c_int = |real| {
        let outcome = real(into, zone);
        if let Some((into, now)) = into.as_mut().zip(calls::read_clock(Face::Date)) {
            (into.tv_sec, into.tv_usec) = (now.as_secs() as time_t, now.subsec_micros().into());
        }
        outcome
    };

    fn time(into: *mut time_t) -> time_t = |real| {
        let Some(now) = calls::read_clock(Face::Date).map(|now| now.as_secs() as time_t) else { return real(into) };
        into.as_mut().into_iter().for_each(|into| *into = now);
        now
    };

    fn nanosleep(time: *const timespec, left: *mut timespec) -> c_int = |real| {
        if slept(time.as_ref().map(duration)) { 0 } else { real(time, left) }
    };

    fn clock_nanosleep(clock: clockid_t, flags: c_int, time: *const timespec, left: *mut timespec) -> c_int = |real| {
        let length = face(clock).zip(time.as_ref().map(duration)).and_then(|(face, time)| {
            if flags & libc::TIMER_ABSTIME == 0 { Some(time) } else { calls::time_until(face, time) }
        });
        if slept(length) { 0 } else { real(clock, flags, time, left) }
    };

    fn usleep(micros: c_uint) -> c_int = |real| {
        if slept(Some(Duration::from_micros(micros.into()))) { 0 } else { real(micros) }
    };

    fn sleep(seconds: c_uint) -> c_uint = |real| {
        if slept(Some(Duration::from_secs(seconds.into()))) { 0 } else { real(seconds) }
    };

    fn getrandom(buffer: *mut c_void, length: usize, flags: c_uint) -> isize = |real| {
        if give_random(buffer, length) { length as isize } else { real(buffer, length, flags) }
    };
}
