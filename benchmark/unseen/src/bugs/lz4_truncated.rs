//! lz4_flex 0.7.5: decompressing a block that is cut short panics
//!
//! Fixed by 0.8.2, where `read_integer` and `read_u16` give an error in place of indexing. That version has a panic of
//! its own, so the law is checked at 0.11.6.

const ROOM: usize = 4096;

/// Any block is decompressed or refused, without a panic.
pub fn holds(block: Vec<u8>) -> bool {
    let _ = lz4_flex::decompress(&block, ROOM);
    true
}

#[cfg(feature = "autotest")]
#[autotest::property]
fn by_autotest(block: Vec<u8>) -> bool {
    holds(block)
}

crate::peers::function!(holds(block: Vec<u8>));
