//! Gathers the `#[autotest]` blocks of a test binary, wherever they stand.

use super::Plan;
use std::any::{TypeId, type_name};

/// One block. Each registers itself before `main`.
pub struct Block {
    id: fn() -> TypeId,
    type_name: fn() -> &'static str,
    place: (&'static str, u32),
    describe: fn(&mut Plan),
    /// Of a block for every instance of a generic type: its module, and the type's name without its arguments.
    generic: Option<(&'static str, &'static str)>,
}

inventory::collect!(Block);

impl Block {
    /// `describe` adds the block to the plan of `S`.
    pub const fn new<S: 'static>(
        place: (&'static str, u32),
        describe: fn(&mut Plan),
        generic: Option<(&'static str, &'static str)>,
    ) -> Self {
        Self { id: TypeId::of::<S>, type_name: type_name::<S>, place, describe, generic }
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
    let mut blocks: Vec<&Block> = inventory::iter::<Block>().filter(|block| (block.id)() == id).collect();
    // The linker's order differs between profiles.
    blocks.sort_by_key(|block| block.place);
    let mut plan = Plan::new(id, (blocks.first()?.type_name)());
    for block in blocks {
        plan.problems.extend(block.disagreement());
        (block.describe)(&mut plan);
    }
    Some(plan)
}
