//! Gathers the `#[autotest]` blocks of a test binary, wherever they stand.

use super::Plan;
use crate::host::fresh::{Mover, mover};
use std::any::{TypeId, type_name};
use std::cell::RefCell;

/// One block. Those of the crate under test register themselves before `main`.
#[derive(Clone, Copy)]
pub struct Block {
    id: fn() -> TypeId,
    type_name: fn() -> &'static str,
    place: (&'static str, u32),
    describe: fn(&mut Plan),
    /// Of a block for every instance of a generic type: its module, and the type's name without its arguments.
    generic: Option<(&'static str, &'static str)>,
    /// The blocks that the type's own crate exports, where this one stands in another. Of one of those, the rest.
    upstream: Exports,
}

/// Blocks that a type's crate exports: the first, which leads to the rest.
#[derive(Clone, Copy)]
pub struct Exports(Option<fn() -> Block>);

impl Exports {
    pub const fn of(first: Option<fn() -> Block>) -> Self {
        Self(first)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0.is_none()
    }

    fn first(self) -> Option<Block> {
        self.0.map(|block| block())
    }
}

thread_local! {
    /// The exported blocks that have been met. Tests do not share them, so that none depends on which
    /// others have run.
    static IMPORTED: RefCell<Vec<Block>> = const { RefCell::new(Vec::new()) };
}
pub(crate) const IMPORTED_MOVER: Mover = mover!(IMPORTED);

/// Notes a type's exported blocks, and gives the type if they were not known.
pub(crate) fn import(exports: Exports) -> Option<TypeId> {
    let mut blocks = std::iter::successors(exports.first(), |block| block.upstream.first()).peekable();
    let id = (blocks.peek()?.id)();
    IMPORTED.with_borrow_mut(|imported| {
        let is_new = imported.iter().all(|block| (block.id)() != id);
        is_new.then(|| imported.extend(blocks)).map(|()| id)
    })
}

inventory::collect!(Block);

impl Block {
    /// `describe` adds the block to the plan of `S`.
    pub const fn new<S: 'static>(
        place: (&'static str, u32),
        describe: fn(&mut Plan),
        generic: Option<(&'static str, &'static str)>,
    ) -> Self {
        Self { id: TypeId::of::<S>, type_name: type_name::<S>, place, describe, generic, upstream: Exports(None) }
    }

    pub const fn beside(self, upstream: Exports) -> Self {
        Self { upstream, ..self }
    }

    /// Another block of the same generic type that names other type arguments, and so does not see this one.
    fn disagreement(&self) -> Option<String> {
        let others = inventory::iter::<Self>()
            .filter(|other| other.generic.is_some() && other.generic == self.generic && (other.id)() != (self.id)());
        let (own, other) = ((self.type_name)(), others.map(|other| (other.type_name)()).min()?);
        Some(format!(
            "two generic `#[autotest]` blocks disagree: one is tested as `{own}` and one as `{other}`, so neither \
             would call the other's methods. Give both the same type arguments"
        ))
    }
}

/// The plan that the blocks of a type add up to, if it has any.
pub(crate) fn plan_of(id: TypeId) -> Option<Plan> {
    let is_of_type = |block: &Block| (block.id)() == id;
    let mut blocks: Vec<Block> = inventory::iter::<Block>().copied().filter(is_of_type).collect();
    for block in &blocks {
        import(block.upstream);
    }
    IMPORTED.with_borrow(|imported| blocks.extend(imported.iter().copied().filter(is_of_type)));
    // The linker's order differs between profiles.
    blocks.sort_by_key(|block| block.place);
    let mut plan = Plan::new(id, (blocks.first()?.type_name)());
    for block in blocks {
        plan.problems.extend(block.disagreement());
        (block.describe)(&mut plan);
    }
    Some(plan)
}
