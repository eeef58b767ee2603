//! All that is known of a type: its starts, operations and settings, gathered from its blocks or from the builder.

mod context;
mod derived;
mod lens;
mod omissions;
mod operation;
mod overlap;
pub(crate) mod registry;
mod reply;
mod restarts;
mod settings;
mod slot;
mod starts;
mod traits;
mod verdict;

pub use context::{Context, Output};
pub(crate) use context::{Detail, Inspector, Request};
pub(crate) use derived::Original;
pub(crate) use lens::Predicate;
pub use lens::{Lens, Measure};
pub use operation::{Answer, Cancellation, Operation, Precondition, Role, arguments, arguments_mut};
pub(crate) use operation::{Arguments, Body};
pub(crate) use overlap::Sharing;
pub use overlap::{Hold, SentToThreads, SharedByThreads, Task, Threading};
pub use reply::{Reply, Specimen};
pub use restarts::KeptArguments;
pub use settings::{Extremes, Settings};
pub(crate) use slot::Lent;
pub use slot::{Slot, cast};
pub use traits::{Comparer, Shower, Traits};
pub use verdict::Verdict;
pub(crate) use verdict::{Exhibit, Failure, FailureKind, Phase, Stop, Vacancy};

use crate::draw::{Constants, Frame, Source};
use crate::tape::{Choice, Kind, hash};
use omissions::Omissions;
use starts::Starts;
use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::sync::Arc;

/// What tapes call a wait.
const WAIT: &str = "(wait)";

/// Whether a call on a tape is a wait. A token may hold only the low bits of its name.
pub(crate) fn is_wait(call: &Choice) -> bool {
    call.kind == Kind::Call && (call.name ^ hash::name(WAIT)) & 0x7fff == 0
}

/// An entry of an event log.
pub trait Event: Any + Debug {}
impl<T: Any + Debug> Event for T {}

/// Visits a state's events from a position on.
pub(crate) type Events = Arc<dyn Fn(&dyn Any, usize, &mut dyn FnMut(&dyn Event)) + Send + Sync>;

/// The starts of a type, or its operations, and what tapes call each.
#[derive(Default)]
pub(crate) struct Menu {
    pub all: Vec<Operation>,
    pub names: Vec<u32>,
}

pub struct Plan {
    pub(crate) id: TypeId,
    /// The type's name without its module or its arguments, for reports.
    pub(crate) name: &'static str,
    pub(crate) type_name: &'static str,
    pub traits: Traits,
    pub settings: Settings,
    pub view: Option<Lens>,
    pub omissions: Omissions,
    pub(crate) events: Option<Events>,
    pub(crate) constants: Arc<Constants>,
    pub(crate) starts: Menu,
    pub(crate) operations: Menu,
    pub(crate) overlapping: overlap::Overlapping,
    /// The types that some argument takes.
    pub(crate) wanted: Vec<TypeId>,
    /// What keeps any law from running.
    pub(crate) problems: Vec<String>,
    other_starts: Starts,
    spelled: Vec<(&'static str, &'static str)>,
}

impl Plan {
    pub(crate) fn new(id: TypeId, type_name: &'static str) -> Self {
        let path = type_name.split('<').next().unwrap_or_default();
        Self {
            id,
            name: path.rsplit("::").next().unwrap_or(path),
            type_name,
            traits: Traits::default(),
            settings: Settings::default(),
            view: None,
            omissions: Omissions::default(),
            events: None,
            constants: Arc::default(),
            starts: Menu::default(),
            operations: Menu::default(),
            overlapping: overlap::Overlapping::default(),
            wanted: Vec::new(),
            problems: Vec::new(),
            other_starts: Starts::default(),
            spelled: Vec::new(),
        }
    }

    pub fn constants(&mut self) -> &mut Constants {
        Arc::make_mut(&mut self.constants)
    }

    pub fn add(&mut self, operation: Operation) {
        self.overlapping.portable = self.overlapping.portable.or(operation.portable);
        if operation.role < Role::Method { &mut self.starts } else { &mut self.operations }.all.push(operation);
    }

    /// Says how to visit a state's events from a position on.
    pub fn events(&mut self, visit: impl Fn(&dyn Any, usize, &mut dyn FnMut(&dyn Event)) + Send + Sync + 'static) {
        self.events = Some(Arc::new(visit));
    }

    /// Notes that some argument is a `T`, so that returned ones are kept.
    pub fn wants<T: ?Sized + 'static>(&mut self) {
        if !self.wanted.contains(&TypeId::of::<T>()) {
            self.wanted.push(TypeId::of::<T>());
        }
    }

    /// Notes how a block spells a setting, to catch another block that disagrees.
    pub fn spells(&mut self, setting: &'static str, value: &'static str) {
        match self.spelled.iter().find(|known| known.0 == setting) {
            Some((_, other)) if *other != value => self.problems.push(format!(
                "two `#[autotest]` blocks of `{}` disagree: one has `{setting} = {other}` and one \
                 `{setting} = {value}`. Settings hold for the type, so keep one of them",
                self.name
            )),
            _ => self.spelled.push((setting, value)),
        }
    }

    /// Settles what all the blocks add up to.
    pub(crate) fn finished(mut self) -> Self {
        self.settle_starts();
        match self.operations.all.iter().filter(|operation| operation.role == Role::Wait).count() {
            0 if self.settings.tokio && !self.is_function() => {
                self.add(Operation::clock("wait", |_, _, _| Answer::Done))
            }
            0 | 1 => {}
            _ => self.problems.push(format!("`{}` has two clocks. Mark one method `#[autotest(clock)]`", self.name)),
        }
        self.omissions.settle(self.has_only_starts());
        self.check_restarts();
        // A function's token names nothing, so that the function may be renamed.
        if !self.is_function() {
            self.starts.assign_names();
        }
        self.operations.assign_names();
        self
    }

    /// Whether a finished plan could be given waits on the clock of its world.
    pub(crate) fn lacks_waits(&self) -> bool {
        self.clock().is_none() && !self.is_function()
    }

    /// Gives it those. Its other operations keep their places and their names.
    pub(crate) fn add_waits(&mut self) {
        self.add(Operation::clock("wait", |_, _, _| Answer::Done).query(true));
        self.operations.names.push(hash::name(WAIT));
        self.settings.has_waits = true;
    }

    /// Leaves out the operations that are not `wanted`.
    pub(crate) fn keeping(mut self, wanted: impl Fn(&Operation) -> bool) -> Self {
        self.operations.all.retain(wanted);
        self
    }

    /// Whether no operation can change a value once it is made.
    pub(crate) fn has_only_starts(&self) -> bool {
        self.operations.all.iter().all(|operation| operation.is_query || operation.is_incidental)
    }

    pub(crate) fn is_function(&self) -> bool {
        self.starts.all.first().is_some_and(|start| start.role == Role::Function)
    }

    pub(crate) fn clock(&self) -> Option<usize> {
        self.operations.all.iter().position(|operation| operation.role == Role::Wait)
    }

    pub(crate) fn restart(&self) -> Option<&Operation> {
        self.operations.all.iter().find(|operation| operation.role == Role::Restart)
    }

    /// How whole states are shown and compared.
    pub(crate) fn lens(&self) -> Lens {
        let lens = self.view.clone().unwrap_or_else(|| Lens::whole(self.traits));
        lens.of_the_state()
    }
}

impl Menu {
    /// Begins to record a call, of the operation that the followed tape names or else of `fallback`, and says of which.
    #[inline(always)]
    pub(crate) fn open(&self, source: &mut Source, fallback: usize) -> (Frame, usize) {
        source.open_variant(Kind::Call, self.all.len(), &self.names, fallback)
    }

    /// A method goes by its own name wherever it moves. Where two share one, neither keeps it, so that a
    /// token from before the second was added cannot run the wrong one.
    fn assign_names(&mut self) {
        let name_of = |operation: &Operation| {
            // Tokens that were printed when getters were not called keep their names.
            let rivals = self.all.iter().filter(|other| operation.is_incidental || !other.is_incidental);
            let is_shared = rivals.filter(|other| other.name == operation.name).count() > 1;
            match operation.owner {
                _ if operation.role == Role::Wait => hash::name(WAIT),
                owner if is_shared => hash::name(&format!("{owner}::{}", operation.name)),
                _ => hash::name(&operation.name),
            }
        };
        self.names = self.all.iter().map(name_of).collect();
    }
}
