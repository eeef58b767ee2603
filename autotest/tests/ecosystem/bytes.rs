use crate::support::{always, smallest};
use autotest::gens::any;
use bytes::{Bytes, BytesMut};

#[test]
fn buffers_shrink_to_few_low_bytes() {
    assert_eq!(smallest(any::<Bytes>, |bytes| std::str::from_utf8(bytes).is_err()), [0x80][..]);
    assert_eq!(smallest(any::<BytesMut>, |bytes| bytes.len() > 2), [0, 0, 0][..]);
}

#[test]
fn freezing_keeps_the_bytes() {
    always(any(), |bytes: BytesMut| bytes.clone().freeze() == bytes);
}
