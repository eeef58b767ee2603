//! The functions that instrumented code calls. `cargo autotest` compiles this file alone, and links it into each binary.
//!
//! So a binary without autotest links too. The engine, where there is one, sets the functions that are told of it all.
//! Nothing here may panic or need a function of `core`, as the object is linked after the libraries.
#![no_std]
#![allow(non_upper_case_globals)]

use core::mem::transmute;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// `autotest-core/src/host/instruments/mod.rs` has the same layout.
#[repr(C)]
pub struct Instruments {
    first_counter: AtomicPtr<u8>,
    end_of_counters: AtomicPtr<u8>,
    on_numbers: AtomicPtr<()>,
    on_bytes: AtomicPtr<()>,
    on_atomic: AtomicPtr<()>,
}

#[unsafe(no_mangle)]
pub static __autotest_instruments: Instruments = Instruments {
    first_counter: AtomicPtr::new(null_mut()),
    end_of_counters: AtomicPtr::new(null_mut()),
    on_numbers: AtomicPtr::new(null_mut()),
    on_bytes: AtomicPtr::new(null_mut()),
    on_atomic: AtomicPtr::new(null_mut()),
};

/// A binary that is not told where to put the counts of its lines is to leave no file.
#[cfg(unix)]
fn discard_counts_by_default() {
    unsafe extern "C" {
        fn setenv(name: *const core::ffi::c_char, value: *const core::ffi::c_char, overwrites: i32) -> i32;
    }
    // SAFETY: it runs before `main`, on the only thread.
    unsafe { setenv(c"LLVM_PROFILE_FILE".as_ptr(), c"/dev/null".as_ptr(), 0) };
}

/// Calls the engine's function in a field, if there is one.
macro_rules! tell {
    ($field:ident($($argument:expr => $type:ty),*)) => {{
        let function = __autotest_instruments.$field.load(Relaxed);
        if !function.is_null() {
            // SAFETY: the engine puts a function of this type there.
            unsafe { transmute::<*mut (), unsafe extern "C" fn($($type),*)>(function)($($argument),*) }
        }
    }};
}

/// Each module tells of the counters of the whole binary.
#[unsafe(no_mangle)]
pub extern "C" fn __sanitizer_cov_8bit_counters_init(first: *mut u8, end: *mut u8) {
    #[cfg(unix)]
    discard_counts_by_default();
    __autotest_instruments.first_counter.store(first, Relaxed);
    __autotest_instruments.end_of_counters.store(end, Relaxed);
}

macro_rules! comparisons {
    ($($name:ident $with_constant:ident $type:ty;)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(a: $type, b: $type) {
            tell!(on_numbers(size_of::<$type>() as u8 => u8, a as u64 => u64, b as u64 => u64));
        }

        #[unsafe(no_mangle)]
        pub extern "C" fn $with_constant(a: $type, b: $type) {
            $name(a, b);
        }
    )*};
}

comparisons! {
    __sanitizer_cov_trace_cmp1 __sanitizer_cov_trace_const_cmp1 u8;
    __sanitizer_cov_trace_cmp2 __sanitizer_cov_trace_const_cmp2 u16;
    __sanitizer_cov_trace_cmp4 __sanitizer_cov_trace_const_cmp4 u32;
    __sanitizer_cov_trace_cmp8 __sanitizer_cov_trace_const_cmp8 u64;
}

/// # Safety
///
/// `cases` must hold their count, their width in bits, and then each of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __sanitizer_cov_trace_switch(value: u64, cases: *const u64) {
    if !__autotest_instruments.on_numbers.load(Relaxed).is_null() {
        // SAFETY: the caller has said so.
        let at = |index: u64| unsafe { *cases.add(index as usize) };
        for case in 0..at(0) {
            tell!(on_numbers(at(1).div_ceil(8) as u8 => u8, value => u64, at(2 + case) => u64));
        }
    }
}

/// The linker is told to send calls of these two here. That is how strings are compared.
#[cfg(target_os = "linux")]
mod bytes {
    use super::*;

    macro_rules! wrappers {
        ($($wrapper:ident $real:ident;)*) => {$(
            /// # Safety
            ///
            /// Each must point to `length` bytes.
            #[unsafe(no_mangle)]
            pub unsafe extern "C" fn $wrapper(a: *const u8, b: *const u8, length: usize) -> i32 {
                unsafe extern "C" {
                    fn $real(a: *const u8, b: *const u8, length: usize) -> i32;
                }
                // SAFETY: the caller has said so.
                let order = unsafe { $real(a, b, length) };
                if order != 0 {
                    tell!(on_bytes(a => *const u8, b => *const u8, length => usize));
                }
                order
            }
        )*};
    }

    wrappers! {
        __wrap_bcmp __real_bcmp;
        __wrap_memcmp __real_memcmp;
    }
}

/// Each atomic operation has become a call of one of these. They are sequentially consistent, whatever was asked for.
#[cfg(autotest_atomics)]
mod atomics {
    use super::*;
    use core::sync::atomic::{self, AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::SeqCst};

    /// It sees to it that the linker defines the bounds below.
    #[used]
    #[unsafe(link_section = "__llvm_prf_cnts")]
    static mut NO_COUNTS: [u64; 0] = [];

    unsafe extern "C" {
        static __start___llvm_prf_cnts: u8;
        static __stop___llvm_prf_cnts: u8;
    }

    /// The counts of lines are atomic too, and are none of the code's doing.
    #[inline(always)]
    fn counts_a_line(address: usize) -> bool {
        (&raw const __start___llvm_prf_cnts).addr() <= address && address < (&raw const __stop___llvm_prf_cnts).addr()
    }

    #[inline(always)]
    fn announce<T>(atomic: &T, writes: bool) {
        tell!(on_atomic(core::ptr::from_ref(atomic).addr() => usize, writes => bool));
    }

    macro_rules! changes {
        ($bits:literal $atomic:ty, $type:ty: $($name:literal $method:ident)*) => {$(
            const _: () = {
                #[unsafe(export_name = concat!("__tsan_atomic", $bits, "_", $name))]
                pub extern "C" fn change(atomic: &$atomic, value: $type) -> $type {
                    announce(atomic, true);
                    atomic.$method(value, SeqCst)
                }
            };
        )*};
    }

    macro_rules! operations {
        ($($bits:literal $atomic:ty, $type:ty;)*) => {$(
            changes!($bits $atomic, $type: "store" swap "exchange" swap "fetch_sub" fetch_sub);
            changes!($bits $atomic, $type: "fetch_and" fetch_and "fetch_or" fetch_or "fetch_xor" fetch_xor "fetch_nand" fetch_nand);

            const _: () = {
                #[unsafe(export_name = concat!("__tsan_atomic", $bits, "_load"))]
                pub extern "C" fn load(atomic: &$atomic) -> $type {
                    announce(atomic, false);
                    atomic.load(SeqCst)
                }

                #[unsafe(export_name = concat!("__tsan_atomic", $bits, "_fetch_add"))]
                pub extern "C" fn fetch_add(atomic: &$atomic, value: $type) -> $type {
                    if $bits == 64 && counts_a_line(core::ptr::from_ref(atomic).addr()) {
                        let count = atomic.load(Relaxed);
                        atomic.store(count.wrapping_add(value), Relaxed);
                        return count;
                    }
                    announce(atomic, true);
                    atomic.fetch_add(value, SeqCst)
                }

                #[unsafe(export_name = concat!("__tsan_atomic", $bits, "_compare_exchange_val"))]
                pub extern "C" fn compare_exchange(atomic: &$atomic, old: $type, new: $type) -> $type {
                    announce(atomic, true);
                    let (Ok(found) | Err(found)) = atomic.compare_exchange(old, new, SeqCst, SeqCst);
                    found
                }
            };
        )*};
    }

    operations! {
        8 AtomicU8, u8;
        16 AtomicU16, u16;
        32 AtomicU32, u32;
        64 AtomicU64, u64;
    }

    /// # Safety
    ///
    /// The processor must have the instruction, as it must for the code that this stands for.
    #[unsafe(no_mangle)]
    #[target_feature(enable = "cmpxchg16b")]
    pub unsafe extern "C" fn __tsan_atomic128_compare_exchange_val(atomic: *mut u128, old: u128, new: u128) -> u128 {
        tell!(on_atomic(atomic.addr() => usize, true => bool));
        // SAFETY: the code has given this address to the same instruction.
        unsafe { core::arch::x86_64::cmpxchg16b(atomic, old, new, SeqCst, SeqCst) }
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn __tsan_atomic_thread_fence() {
        atomic::fence(SeqCst);
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn __tsan_atomic_signal_fence() {}
}

/// Stands in for a method of `Condvar`. None of them takes more than four words, and each takes the address first.
#[allow(unused_macros)]
macro_rules! condvar_operation {
    ($symbol:literal) => {
        const _: () = {
            #[unsafe(export_name = concat!("__wrap_", $symbol))]
            pub unsafe extern "C" fn wrapper(condvar: usize, b: usize, c: usize, d: usize) -> usize {
                unsafe extern "C" {
                    #[link_name = concat!("__real_", $symbol)]
                    fn real(condvar: usize, b: usize, c: usize, d: usize) -> usize;
                }
                tell!(on_atomic(condvar => usize, true => bool));
                // SAFETY: it gets the registers that the caller has filled for it.
                unsafe { real(condvar, b, c, d) }
            }
        };
    };
}
