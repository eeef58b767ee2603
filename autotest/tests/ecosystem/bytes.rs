use crate::support::{assert_share, smallest, tried};
use autotest::gens::any;
use bytes::{Bytes, BytesMut};
use std::collections::BTreeSet;

#[test]
fn buffers_shrink_to_few_low_bytes() {
    assert_eq!(smallest(any::<Bytes>, |bytes| std::str::from_utf8(bytes).is_err()), [0x80][..]);
    assert_eq!(smallest(any::<BytesMut>, |bytes| bytes.len() > 2), [0, 0, 0][..]);
}

#[track_caller]
fn assert_varied(buffers: &[impl AsRef<[u8]>]) {
    assert_share(buffers, 1..=50, |bytes| bytes.as_ref().is_empty());
    assert_share(buffers, 3..=80, |bytes| bytes.as_ref().len() > 8);
    assert_share(buffers, 20..=95, |bytes| std::str::from_utf8(bytes.as_ref()).is_err());
    assert_eq!(buffers.iter().flat_map(AsRef::as_ref).collect::<BTreeSet<_>>().len(), 256);
}

#[test]
fn buffers_vary_in_length_and_hold_every_byte() {
    assert_varied(&tried(any::<Bytes>()));
    assert_varied(&tried(any::<BytesMut>()));
}
