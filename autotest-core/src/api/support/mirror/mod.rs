//! What `#[mirrors]` expands to.

mod agreement;
mod arguments;
mod places;
mod sieve;
mod structure;

pub use crate::laws::mirrors::{Comparison, Mirror, Mirrored, Receiver, Steps, Write, attempt};
pub use agreement::*;
pub use arguments::*;
pub use places::places;
pub use sieve::Sieve;
pub use structure::*;

use crate::laws::lawful::Claims;
use crate::laws::mirrors::{Description, Model};
use crate::plan::Shower;
use crate::run::Declaration;
use std::any::{Any, TypeId};
use std::sync::Arc;

/// The mirrored functions of one block.
pub struct MirroredBlock {
    own: fn() -> TypeId,
    model: fn() -> TypeId,
    place: (&'static str, u32),
    describe: fn(&mut Mirror),
}

inventory::collect!(MirroredBlock);

impl MirroredBlock {
    pub const fn new<S: 'static + Described<Key>, Key>(place: (&'static str, u32)) -> Self {
        Self { own: TypeId::of::<S>, model: TypeId::of::<S::Model>, place, describe: S::describe }
    }
}

/// Implemented by each block with a model, with a `Key` of its own.
pub trait Described<Key> {
    type Model: 'static;
    fn describe(mirror: &mut Mirror);
}

impl Declaration {
    /// The same as `lawful`, for a type whose model, if it has one, answers for its panics.
    pub fn lawful_of<S: 'static>(claims: Claims) -> Self {
        Self::lawful(claims, inventory::iter::<MirroredBlock>().any(|block| (block.own)() == TypeId::of::<S>()))
    }

    /// The law over all the blocks of `S` whose model is `M`.
    pub fn mirrors<S: 'static, M: 'static>(debug: Option<Shower>, default: Option<fn() -> M>) -> Self {
        let is_ours =
            |block: &&MirroredBlock| ((block.own)(), (block.model)()) == (TypeId::of::<S>(), TypeId::of::<M>());
        let mut blocks = Vec::from_iter(inventory::iter::<MirroredBlock>().filter(is_ours));
        // The linker's order differs between profiles.
        blocks.sort_by_key(|block| block.place);
        let start = default.map(|default| Arc::new(move || Box::new(default()) as Box<dyn Any>) as _);
        let descriptions = blocks.into_iter().map(|block| Box::new(block.describe) as Description);
        Self::mirroring(Model { id: TypeId::of::<M>(), debug, start }, descriptions.collect())
    }
}
