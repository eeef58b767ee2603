//! One call: its expression, and what becomes of its result and of the state.

use super::paths;
use super::types::{self, Returns, Wrapper};
use super::variables::{Variable, name_for};
use super::writer::{KeptResult, TestWriter};
use crate::sketch::{Assertion, Callee, FunctionSketch, Invocation, Passing, Reach, Term};

/// A method that takes `self` and has one of these names is in the prelude, and would be found first.
pub(super) const PRELUDE: [&str; 8] = ["clamp", "count", "into", "last", "max", "min", "skip", "take"];

/// A value that calls are made on.
pub(super) struct Recipient<'a> {
    /// Absent before its start, and once a call has consumed it.
    pub variable: Option<Variable>,
    pub wish: String,
    /// The compiler's name for its type, and a path to that if there is one.
    pub type_name: &'a str,
    pub path: Option<String>,
}

/// What a law needs of a call.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Demand {
    Nothing,
    /// The test ends unless the call is accepted or refused as it was.
    SameAnswer,
    Result,
}

impl<'a> TestWriter<'a> {
    /// The value under test, before its start.
    pub(super) fn receiver(&self, wish: &str) -> Recipient<'a> {
        let law = self.brief.law;
        let type_name = (law.type_name)();
        let wish = if wish.is_empty() { name_for(type_name, "value") } else { wish.to_owned() };
        Recipient { variable: None, wish, type_name, path: Some(law.owner.to_owned()) }
    }

    /// Makes the calls of the case that come before the `end`, on a new value.
    pub(super) fn replay(&mut self, wish: &str, end: usize) -> Option<Recipient<'a>> {
        let mut receiver = self.receiver(wish);
        for position in 0..end {
            self.step(&mut receiver, position, Demand::Nothing)?;
        }
        Some(receiver)
    }

    /// Makes one call of the case, and gives its result if that is demanded.
    pub(super) fn step(&mut self, on: &mut Recipient<'_>, position: usize, demand: Demand) -> Option<Option<Variable>> {
        let call = &self.brief.calls[position];
        self.guards_of(call, on.variable)?;
        self.make(on, call, Some(position), demand)
    }

    /// An expression that builds an argument by its own calls.
    pub(super) fn built(&mut self, type_name: &str, calls: &[Invocation], written: &str) -> Option<String> {
        let path = paths::to_type(self.brief.module, type_name, Reach::Module, written);
        // Its arguments, if it has any, would be left for the compiler to guess.
        let path = path.filter(|_| !type_name.contains('<'));
        let mut receiver = Recipient { variable: None, wish: name_for(type_name, "value"), type_name, path };
        let outer = (std::mem::take(&mut self.statements), std::mem::take(&mut self.bound));
        let side = std::mem::replace(&mut self.side, super::writer::Side::Own);
        for call in calls {
            self.guards_of(call, receiver.variable)?;
            self.make(&mut receiver, call, None, Demand::Nothing)?;
        }
        let name = self.variables.read(receiver.variable?);
        let statements = std::mem::replace(&mut self.statements, outer.0);
        (self.bound, self.side) = (outer.1, side);
        let alone = statements.first().and_then(|it| it.strip_prefix(&format!("let {name} = "))?.strip_suffix(';'));
        Some(match alone.filter(|_| statements.len() == 1) {
            Some(value) => value.to_owned(),
            None => format!("{{ {} {name} }}", statements.join(" ")),
        })
    }

    /// `position` is absent for a call that builds an argument.
    fn make(
        &mut self,
        on: &mut Recipient<'_>,
        call: &Invocation,
        position: Option<usize>,
        demand: Demand,
    ) -> Option<Option<Variable>> {
        let function = match (call.callee, &call.arguments[..]) {
            (Callee::Function(function), _) => function,
            (Callee::Default, _) => return self.start(on, "", &format!("{}::default()", qualifier(on.path.as_ref()?))),
            (Callee::Generated, [term]) => {
                let path = on.path.clone().unwrap_or_default();
                let is_typed = matches!(term, Term::Derived(..)) && !on.type_name.contains('<');
                let value = self.value(term, &path)?;
                return self.start(
                    on,
                    &if is_typed { String::new() } else { format!(": {}", on.path.as_ref()?) },
                    &value,
                );
            }
            _ => return None,
        };
        let code = self.expression(function, &call.arguments, on, demand == Demand::Result && function.borrows)?;
        let returns = Returns::of((function.output)());
        let is_lent_mutably = matches!(function.receiver, Some(Passing::Lend { is_mut: true, .. }));
        let is_consumed = function.receiver == Some(Passing::Move);
        let next = match call.is_refused {
            Some(false) if !is_lent_mutably => next_in(returns.value, on.type_name),
            Some(true) if is_consumed => next_in(returns.error, on.type_name),
            _ => None,
        };
        let is_refused = call.is_refused == Some(true);
        let old = if is_consumed { on.variable.take() } else { on.variable };
        if demand == Demand::Result {
            let result = self.declare("result", &code);
            if let Some((open, close)) = next {
                let whole = self.variables.read(result);
                let parts = self.unwrap("parts", returns, is_refused, &format!("&{whole}"));
                let parts = self.variables.read(parts);
                open.is_empty().then_some(())?;
                self.move_on(on, old, &format!("{parts}{close}.clone()"));
            }
            return Some(Some(result));
        }
        let held = match next {
            Some(("", close)) if close.is_empty() => {
                let next = self.variables.replace(old, &on.wish);
                self.bind(next, returns, is_refused, &code);
                on.variable = Some(next);
                return Some(None);
            }
            Some((open, close)) => {
                // What came with a start must live on, and the block that builds an argument ends.
                (position.is_some() || function.receiver.is_some()).then_some(())?;
                let parts = self.unwrap("parts", returns, is_refused, &code);
                let name = self.variables.read(parts);
                self.move_on(on, old, &format!("{open}{name}{close}"));
                parts
            }
            None => self.finish_call(function, call, position, demand, &code),
        };
        if let (Some(position), false) = (position, is_refused) {
            let (type_name, is_copy) = (returns.value, function.is_copy);
            self.held.push(KeptResult { position, is_of_model: false, variable: held, type_name, is_copy });
        }
        Some(None)
    }

    fn start(&mut self, on: &mut Recipient<'_>, annotation: &str, value: &str) -> Option<Option<Variable>> {
        let variable = self.variables.add(&on.wish);
        self.say(format!("let {}{annotation} = {value};", self.variables.pattern(variable)));
        on.variable = Some(variable);
        Some(None)
    }

    fn move_on(&mut self, on: &mut Recipient<'_>, old: Option<Variable>, value: &str) {
        let next = self.variables.replace(old, &on.wish);
        self.say(format!("let {} = {value};", self.variables.pattern(next)));
        on.variable = Some(next);
    }

    /// The statement of a call whose result is no state. It gives the variable of the accepted value.
    fn finish_call(
        &mut self,
        function: &FunctionSketch,
        call: &Invocation,
        position: Option<usize>,
        demand: Demand,
        code: &str,
    ) -> Variable {
        let returns = Returns::of((function.output)());
        let wish = name_for(returns.value, "returned");
        let variable = self.variables.add(&wish);
        let is_kept = position.is_some_and(|position| self.brief.story.aftermath.held.contains(&position));
        if !self.variables.is_unused(variable) || (demand == Demand::SameAnswer && returns.wrapper != Wrapper::Plain) {
            self.bind(variable, returns, call.is_refused == Some(true), code);
        } else if is_kept && !function.is_copy && returns.value != "()" {
            // Dropping it may change the state, as dropping a permit does.
            self.say(format!("let _{wish} = {code};"));
        } else {
            self.discard(function, code, position.is_some());
        }
        variable
    }

    /// A statement that makes a call for its own sake.
    pub(super) fn discard(&mut self, function: &FunctionSketch, code: &str, is_judged: bool) {
        let reads_items =
            is_judged && function.is_iterator && matches!(self.brief.law.assertion, Assertion::NeverPanics);
        let is_wrapped = Returns::of((function.output)()).wrapper != Wrapper::Plain;
        self.say(match (function.output)() {
            _ if reads_items => {
                format!("{code}.into_iter(){}.take(1000).for_each(drop);", if is_wrapped { ".flatten()" } else { "" })
            }
            "()" => format!("{code};"),
            _ => format!("let _ = {code};"),
        });
    }

    pub(super) fn unwrap(&mut self, wish: &str, returns: Returns<'_>, is_refused: bool, code: &str) -> Variable {
        let variable = self.variables.add(wish);
        self.bind(variable, returns, is_refused, code);
        variable
    }

    /// A fix may refuse a call that was accepted, and the rest of the case then cannot happen.
    pub(super) fn bind(&mut self, variable: Variable, returns: Returns<'_>, is_refused: bool, code: &str) {
        let pattern = returns.pattern(is_refused, &self.variables.pattern(variable));
        self.say(match returns.wrapper {
            Wrapper::Plain => format!("let {pattern} = {code};"),
            _ if code.ends_with('}') => format!("let {pattern} = ({code}) else {{ return }};"),
            _ => format!("let {pattern} = {code} else {{ return }};"),
        });
    }

    /// The call itself, awaited.
    pub(super) fn expression(
        &mut self,
        function: &FunctionSketch,
        terms: &[Term],
        on: &Recipient<'_>,
        outlives: bool,
    ) -> Option<String> {
        let (name, is_here) = (function.name, function.module == self.brief.module);
        // Only in its own module is a trait, or what a `start` names, known to be in scope.
        let needs_its_module = !function.of_trait.is_empty() || !function.code.is_empty();
        (is_here || (!needs_its_module && paths::is_visible(self.brief.module, function.module, function.reach)))
            .then_some(())?;
        self.variables.avoid(function.code);
        if name.is_empty() {
            return Some(function.code.to_owned());
        }
        let mut arguments = self.arguments(function, terms, outlives)?;
        let owner = if is_here { Some(function.owner) } else { on.path.as_deref() };
        let receiver = match function.receiver {
            None => None,
            Some(Passing::Move) => Some(("", self.variables.read(on.variable?))),
            Some(Passing::Lend { is_mut: false, .. }) => Some(("&", self.variables.read(on.variable?))),
            Some(Passing::Lend { .. }) => Some(("&mut ", self.variables.change(on.variable?))),
        };
        let callee = match receiver {
            Some((_, receiver)) if function.of_trait.is_empty() && !PRELUDE.contains(&name) => {
                format!("{receiver}.{name}")
            }
            _ => {
                arguments.splice(0..0, receiver.map(|(borrow, receiver)| format!("{borrow}{receiver}")));
                match (owner?, function.of_trait) {
                    ("", _) => {
                        self.variables.avoid(name);
                        name.to_owned()
                    }
                    (owner, "") => format!("{}::{name}", qualifier(owner)),
                    (owner, of_trait) => format!("<{owner} as {of_trait}>::{name}"),
                }
            }
        };
        let code = format!("{callee}({})", arguments.join(", "));
        Some(if function.is_async { format!("{}({code})", self.executor()) } else { code })
    }
}

/// A type as it stands before `::`.
pub(super) fn qualifier(ty: &str) -> String {
    if ty.starts_with(|char: char| char.is_alphabetic() || char == ':') { ty.to_owned() } else { format!("<{ty}>") }
}

/// What stands before and after a value of the type `whole` to reach the state in it.
fn next_in(whole: &str, state: &str) -> Option<(&'static str, String)> {
    match types::inside(whole, "alloc::boxed::Box") {
        Some(boxed) if whole != state => (boxed == [state]).then(|| ("*", String::new())),
        _ => Some(("", types::accessor(whole, state, 0).filter(|accessor| !accessor.starts_with('['))?)),
    }
}
