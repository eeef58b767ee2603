//! Runs libFuzzer inside a test, at its default settings and from an empty corpus.

use super::settings;
use arbitrary::{Arbitrary, Unstructured};
use autotest_benchmark::LAW_BROKE;
use std::ffi::{CString, c_char, c_int};
use std::sync::OnceLock;
use std::{panic, process};

type Law = fn(&[u8]) -> bool;
type Callback = unsafe extern "C" fn(*const u8, usize) -> c_int;

static LAW: OnceLock<Law> = OnceLock::new();

unsafe extern "C" {
    fn LLVMFuzzerRunDriver(count: *mut c_int, arguments: *mut *mut *mut c_char, callback: Callback) -> c_int;
    /// What `fuzz_target!` defines.
    fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> c_int;
}

libfuzzer_sys::fuzz_target!(init: panic::set_hook(Box::new(|panic| broke(panic))), |bytes: &[u8]| {
    if !LAW.get().expect("the search has begun")(bytes) {
        broke(&"it is false");
    }
});

fn broke(how: &dyn std::fmt::Display) -> ! {
    eprintln!("{LAW_BROKE}: {how}");
    process::abort()
}

/// Decodes the bytes as a typed `fuzz_target!` does. Bytes that make no case break no law.
pub fn decoded<'a, T: Arbitrary<'a>>(bytes: &'a [u8], holds: impl Fn(T) -> bool) -> bool {
    T::arbitrary_take_rest(Unstructured::new(bytes)).map_or(true, holds)
}

pub fn search(law: Law) {
    LAW.set(law).expect("libFuzzer runs once in a process, so name one test");
    let seed = format!("-seed={}", settings::seed());
    let runs = format!("-runs={}", settings::tries(200_000));
    // If libFuzzer handled the abort, it would leave a file for each find.
    let arguments = ["libfuzzer", &seed, &runs, "-handle_abrt=0"];
    let mut pointers = arguments.map(|argument| CString::new(argument).unwrap().into_raw());
    let mut count = pointers.len() as c_int;
    // SAFETY: these are `count` C strings that are never freed, and the callback is libfuzzer-sys's own.
    unsafe { LLVMFuzzerRunDriver(&mut count, &mut pointers.as_mut_ptr(), LLVMFuzzerTestOneInput) };
}
