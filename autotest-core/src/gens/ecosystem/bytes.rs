//! Byte buffers.

use super::{aim, generate};
use crate::draw::UNBOUNDED;
use ::bytes::{Bytes, BytesMut};

generate! {
    Bytes: Tree = |source| source.bytes(|source| source.items(0, UNBOUNDED, aim::byte)).into();
    BytesMut: Tree = |source| source.any::<Bytes>()[..].into();
}
