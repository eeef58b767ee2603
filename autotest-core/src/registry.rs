//! Gathers the `#[autotest]` blocks of a test binary, wherever they stand.
//!
//! Each block registers itself before `main`. The `inventory` crate does the same, but its macro raises
//! `unexpected_cfgs` in the user's crate, where only a crate-wide `allow` could silence it.

use crate::machine::Plan;
use std::any::{Any, TypeId};
use std::sync::{Mutex, PoisonError};

#[derive(Clone, Copy)]
struct Block {
    id: TypeId,
    place: (&'static str, u32),
    /// Takes the type's [`Plan`].
    describe: fn(&mut dyn Any),
}

static BLOCKS: Mutex<Vec<Block>> = Mutex::new(Vec::new());

/// Notes that `describe` adds one block to the plan of `S`.
pub fn register<S: 'static>(file: &'static str, line: u32, describe: fn(&mut dyn Any)) {
    let block = Block { id: TypeId::of::<S>(), place: (file, line), describe };
    BLOCKS.lock().unwrap_or_else(PoisonError::into_inner).push(block);
}

fn blocks_of(id: TypeId) -> Vec<Block> {
    let mut blocks = BLOCKS.lock().unwrap_or_else(PoisonError::into_inner).clone();
    blocks.retain(|block| block.id == id);
    // The linker's order differs between profiles.
    crate::sorting::sort_by(&mut blocks, |a, b| a.place.cmp(&b.place));
    blocks
}

/// The plan that the blocks of `S` add up to, if it has any.
pub(crate) fn plan_of<S: 'static>() -> Option<Plan<S>> {
    let blocks = blocks_of(TypeId::of::<S>());
    let mut plan = blocks.first().map(|_| Plan::new())?;
    for block in blocks {
        (block.describe)(&mut plan);
    }
    Some(plan)
}

/// Runs an expression before `main`.
#[doc(hidden)]
#[macro_export]
macro_rules! __before_main {
    ($body:expr) => {
        const _: () = {
            extern "C" fn constructor() {
                $body
            }
            // The loader calls each function that these sections point to. Registering needs no more than an allocator.
            #[used]
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
            #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
            #[cfg_attr(not(any(target_vendor = "apple", windows)), unsafe(link_section = ".init_array"))]
            static CONSTRUCTOR: extern "C" fn() = constructor;
        };
    };
}
