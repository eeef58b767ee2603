//! What the macros keep of the user's code. It is all constant, and is read only once a law has failed.

use std::any::TypeId;

/// Where an item can be named from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    Module,
    Parent,
    Crate,
    Everywhere,
}

/// A type that derives `Generate`.
#[derive(Debug, PartialEq)]
pub struct Definition {
    pub module: &'static str,
    pub name: &'static str,
    pub reach: Reach,
    /// That of its most private field.
    pub fields: Reach,
}

/// An expression of the user's. It means what it should only in its own `module`.
#[derive(Debug, PartialEq)]
pub struct Snippet {
    pub module: &'static str,
    /// `__autotest_0` and so on stand for its inputs, `__autotest_wait` for a function that awaits.
    pub code: &'static str,
    /// For each input, the pattern to bind a reference to it to, or nothing.
    pub patterns: &'static [&'static str],
    /// The positions of the parameters that it names.
    pub arguments: &'static [usize],
    /// It needs no parentheses before a `.` or after a `!`.
    pub is_operand: bool,
    /// It has a variable of its own with the name of an input or a parameter, which may then go unused.
    pub shadows: bool,
}

/// Stands for a borrow in the outline of a type. Nothing else in an outline has a size.
pub type Loan = u8;

/// What the value of an expression borrows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Loans {
    Nothing,
    /// It is a reference.
    Whole,
    Parts,
}

impl Loans {
    pub(crate) fn of<Outline: 'static>() -> Self {
        match size_of::<Outline>() {
            0 => Self::Nothing,
            _ if TypeId::of::<Outline>() == TypeId::of::<Loan>() => Self::Whole,
            _ => Self::Parts,
        }
    }
}

/// How a drawn value becomes an argument.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Passing {
    Move,
    Lend { is_mut: bool, is_optional: bool, through_pointer: bool },
}

#[derive(Debug, PartialEq)]
pub struct ParameterSketch {
    pub pattern: &'static str,
    /// The type that is moved or lent, or nothing if that cannot be written.
    pub ty: &'static str,
    pub passing: Passing,
    /// The signature leaves its type open.
    pub is_generic: bool,
    pub is_clone: bool,
}

/// What a model does in a function's place.
#[derive(Debug)]
pub struct ModelCall {
    /// Absent where it has a function of the same name.
    pub instead: Option<Snippet>,
    /// Whether it lacks the constructor, and starts from its `Default`.
    pub is_default: fn() -> bool,
    pub is_unordered: bool,
    /// The function's return type as it is written, and whether that has `PartialEq` and `Debug`.
    pub output: &'static str,
    pub is_comparable: bool,
}

#[derive(Debug)]
pub struct FunctionSketch {
    pub module: &'static str,
    pub reach: Reach,
    /// Its type and its trait as they are written, or nothing.
    pub owner: &'static str,
    pub of_trait: &'static str,
    pub name: &'static str,
    /// The expression of a `start`, or the definition of a property. There, `__autotest_pass` is a passing result.
    pub code: &'static str,
    pub receiver: Option<Passing>,
    pub parameters: &'static [ParameterSketch],
    /// What must hold for it to be called.
    pub guards: &'static [Snippet],
    pub is_async: bool,
    /// The compiler's name for what it gives once awaited.
    pub output: fn() -> &'static str,
    /// What is known of the value in that.
    pub is_copy: bool,
    pub is_iterator: bool,
    pub borrows: bool,
    pub model: Option<ModelCall>,
}

impl PartialEq for FunctionSketch {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// What a law demands, beyond the lens that it looks through.
pub enum Assertion {
    Invariant(Snippet),
    Conserves { tolerance: Option<Snippet> },
    Monotonic { decreasing: bool, strict: bool, per_key: bool },
    Ensures(Snippet),
    Idempotent,
    Atomic,
    NeverPanics,
    Mirrors { model: &'static str },
    Property,
}

pub struct LawSketch {
    pub assertion: Assertion,
    pub when: Option<Snippet>,
    /// The type under test as it is written, and as the compiler names it.
    pub owner: &'static str,
    pub type_name: fn() -> &'static str,
    /// Its package depends on tokio, so that a test can name that.
    pub names_tokio: bool,
}
