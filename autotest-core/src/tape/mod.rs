//! The recorded sequence of typed choices that a case is made of.
//!
//! A tape is a forest written out in preorder. Its roots are the calls of the case.

pub(crate) mod edit;
pub(crate) mod hash;
pub(crate) mod numeral;
pub(crate) mod order;
pub(crate) mod token;

/// What a choice decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Int,
    /// A position among alternatives. Arithmetic on it means nothing.
    Pick,
    /// A code point.
    Char,
    /// The bits of an `f64`. So are its bounds.
    Float,
    /// Milliseconds of virtual time.
    Wait,
    /// The value that the call at this position returned.
    Handle,
    /// A fixed sequence of children.
    Group,
    /// Between `low` and `high` children.
    List,
    /// One of several shapes, and its fields.
    Variant,
    /// One of several operations, and its arguments.
    Call,
}

impl Kind {
    pub(crate) fn is_leaf(self) -> bool {
        !matches!(self, Self::Group | Self::List | Self::Variant | Self::Call)
    }

    pub(crate) fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Wait)
    }
}

/// The bits of a name that a token keeps where they tell it from its siblings.
pub(crate) const SHORT_NAME_BITS: u32 = 15;
pub(crate) const SHORT_NAME: u32 = (1 << SHORT_NAME_BITS) - 1;

/// The name of the last child of a call that had effects. It holds a list of them.
pub(crate) const EFFECTS: u32 = hash::name("(effects)");

/// One decision, with the bounds that it was made within.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Choice {
    pub kind: Kind,
    /// The number is not an ordinary one.
    pub extreme: bool,
    /// It is a size that the search draws only while all else is tiny.
    pub is_large_size: bool,
    /// A sibling has the same short name.
    pub long_name: bool,
    /// The hashed name of a variant or an operation, or zero where the position identifies it. Of an integer being
    /// shrunk, its tie to the state. Of a handle, its place among the values of its type in one result.
    pub name: u32,
    /// How many choices after this one are its descendants.
    pub len: u32,
    /// Of a call: what its arguments meant when it was recorded.
    pub seal: Seal,
    pub value: i128,
    /// A handle to a number keeps that number in both bounds.
    pub low: i128,
    pub high: i128,
}

/// Digests that tell whether a call's choices still give the same arguments. Zero stands for "none".
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct Seal {
    /// Of the values that custom generators made.
    pub values: u16,
    /// Of the parameter and field names, in any order.
    pub name_set: u8,
    /// Of the same names, in order.
    pub name_order: u8,
}

impl Seal {
    pub(crate) const NONE: Self = Self { values: 0, name_set: 0, name_order: 0 };
}

impl Choice {
    /// No generator records a call, so whatever stands in its place is drawn afresh.
    pub(crate) const AFRESH: Self = Self::new(Kind::Call, 0, 0, 0);

    #[inline(always)]
    pub(crate) const fn new(kind: Kind, value: i128, low: i128, high: i128) -> Self {
        Self {
            kind,
            extreme: false,
            is_large_size: false,
            long_name: false,
            name: 0,
            len: 0,
            seal: Seal::NONE,
            value,
            low,
            high,
        }
    }

    /// Whether it stands for the effects of its parent, if that is a call of the case.
    pub(crate) fn is_effects(&self) -> bool {
        matches!(self.kind, Kind::Call) && (self.name ^ EFFECTS) & SHORT_NAME == 0
    }

    /// Whether both could be nodes of one recursive value.
    pub(crate) fn is_alike(&self, other: &Self) -> bool {
        (self.kind, self.high) == (other.kind, other.high)
    }

    /// The number that this choice stands for, directly or through a handle.
    pub(crate) fn number(&self) -> Option<i128> {
        match self.kind {
            Kind::Int | Kind::Wait => Some(self.value),
            Kind::Handle if self.low == self.high => Some(self.low),
            _ => None,
        }
    }
}

/// The position just past the choice at `at` and its descendants.
pub(crate) fn end_of(tape: &[Choice], at: usize) -> usize {
    at + 1 + tape[at].len as usize
}

/// The choice at `at` with its descendants.
pub(crate) fn subtree(tape: &[Choice], at: usize) -> &[Choice] {
    &tape[at..end_of(tape, at)]
}

/// The positions of the children of `parent`, or of the roots.
pub(crate) fn children(tape: &[Choice], parent: Option<usize>) -> Vec<usize> {
    let (mut at, end) = parent.map_or((0, tape.len()), |parent| (parent + 1, end_of(tape, parent)));
    let mut found = Vec::new();
    while at < end {
        found.push(at);
        at = end_of(tape, at);
    }
    found
}

/// The position of the effects of the call at `call`, if it has any.
pub(crate) fn effects_of(tape: &[Choice], call: usize) -> Option<usize> {
    let (mut at, end) = (call + 1, end_of(tape, call));
    while at < end && !tape[at].is_effects() {
        at = end_of(tape, at);
    }
    (at < end).then_some(at)
}

/// Equal for tapes that make the same decisions.
pub(crate) fn digest(tape: &[Choice]) -> u64 {
    let mut hash = 0;
    for choice in tape {
        let shape = ((choice.len as u64) << 8 | choice.kind as u64) ^ ((choice.value >> 64) as u64).rotate_left(40);
        let part = if matches!(choice.kind, Kind::Handle) { (choice.name as u64) << 32 } else { 0 };
        hash = crate::tape::hash::combine(crate::tape::hash::combine(hash, shape), choice.value as u64 ^ part);
    }
    hash
}
