//! The assertions of the laws of a free function.

use super::types::{self, Returns, Wrapper};
use super::writer::TestWriter;
use crate::sketch::{Assertion, Callee, FunctionSketch, Invocation, Passing, Term};

impl TestWriter<'_> {
    pub(super) fn function(&mut self) -> Option<()> {
        let (call, law) = (self.judged(), self.brief.law);
        let Callee::Function(function) = call.callee else { return None };
        match &law.assertion {
            Assertion::Property => self.property(function),
            Assertion::Idempotent => self.feed_back(function),
            Assertion::Ensures(promise) if !self.brief.has_panicked() => {
                let code = self.guarded(function, call, function.borrows)?;
                let result = self.declare("result", &code);
                let holds = self.quote(promise, &[result], call)?;
                self.say(format!("assert!({holds});"));
                Some(())
            }
            _ => {
                let code = self.guarded(function, call, false)?;
                self.discard(function, &code, true);
                Some(())
            }
        }
    }

    fn guarded(&mut self, function: &FunctionSketch, call: &Invocation, outlives: bool) -> Option<String> {
        self.guards_of(call, None)?;
        self.brief.law.when.iter().try_for_each(|when| self.guard(when, None, call))?;
        self.expression(function, &call.arguments, &self.receiver(""), outlives)
    }

    /// Its function exists only inside its own test, so this one gets a copy.
    fn property(&mut self, function: &FunctionSketch) -> Option<()> {
        let (mut ty, mut results) = ((function.output)(), 0);
        while let Returns { wrapper: Wrapper::Result, value, .. } = Returns::of(ty) {
            (ty, results) = (value, results + 1);
        }
        let pass =
            format!("{}{}{}", "Ok(".repeat(results), if ty == "bool" { "true" } else { "()" }, ")".repeat(results));
        let definition = function.code.replace("__autotest_pass", if pass == "()" { "" } else { &pass });
        self.say(format!("#[allow(unused)] {definition}\n"));
        let code = self.guarded(function, self.judged(), false)? + &".unwrap()".repeat(results);
        self.say(if ty == "bool" { format!("assert!({code});") } else { format!("{code};") });
        Some(())
    }

    fn feed_back(&mut self, function: &FunctionSketch) -> Option<()> {
        let has_nan = self.brief.value("Once gave").is_some_and(|once| once.line.contains("NaN"));
        (!self.brief.is_noisy && !has_nan).then_some(())?;
        let (call, first) = (self.judged(), function.parameters.first()?);
        let fed = |name: String| {
            let arguments = [Term::of(name)].into_iter().chain(call.arguments[1..].iter().cloned()).collect();
            Invocation { arguments, ..call.clone() }
        };
        let output = (function.output)();
        let takes_wrapper = ["Option", "Result"].contains(&types::path(first.ty).1.trim());
        let returns = if takes_wrapper {
            Returns { wrapper: Wrapper::Plain, value: output, error: "" }
        } else {
            Returns::of(output)
        };
        let has_guards = !function.guards.is_empty() || self.brief.law.when.is_some();
        let [once, twice] = match first.passing {
            Passing::Lend { is_mut: true, is_optional: false, .. } if !has_guards && !first.is_generic => {
                return self.repeat_in_place(function, returns);
            }
            Passing::Lend { is_mut: false, is_optional: false, .. } if !first.is_generic => {
                let code = self.guarded(function, call, function.borrows)?;
                let once = self.unwrap("once", returns, false, &code);
                let once = self.variables.read(once);
                [once.clone(), self.guarded(function, &fed(once), function.borrows)?]
            }
            // Of any other type, the result would need a conversion.
            Passing::Move if !has_guards || function.is_copy => {
                (!function.borrows && !first.is_generic && is_same(first.ty, returns.value)).then_some(())?;
                let mut result = |wish| {
                    let code = self.guarded(function, call, false)?;
                    let result = self.unwrap(wish, returns, false, &code);
                    Some(self.variables.read(result))
                };
                let once = result("once")?;
                let again = if function.is_copy { once.clone() } else { result("again")? };
                [once, self.guarded(function, &fed(again), false)?]
            }
            _ => return None,
        };
        let twice = self.name("twice", &(twice + unwrapping(returns)));
        self.say(format!("assert_eq!({twice}, {once});"));
        Some(())
    }

    /// For a function that changes its first argument.
    fn repeat_in_place(&mut self, function: &FunctionSketch, returns: Returns<'_>) -> Option<()> {
        let call = self.judged();
        let mut names = Vec::new();
        for (wish, times) in [("once", 1), ("twice", 2)] {
            let first = self.arguments(function, &call.arguments, false)?.swap_remove(0);
            let ty = Some(function.parameters[0].ty).filter(|ty| !ty.is_empty())?;
            let variable = self.variables.add(wish);
            self.say(format!("let {}: &mut {ty} = {first};", self.variables.pattern(variable)));
            let name = self.variables.read(variable);
            let mut arguments = call.arguments.clone();
            arguments[0] = Term::of(format!("*{name}"));
            for time in 0..times {
                let code = self.expression(function, &arguments, &self.receiver(""), false)?;
                match returns.wrapper {
                    Wrapper::Plain => self.discard(function, &code, false),
                    _ if time == 0 => {
                        self.say(format!("let {} = {code} else {{ return }};", returns.pattern(false, "_")))
                    }
                    _ => self.say(format!("let _ = {code}{};", unwrapping(returns))),
                }
            }
            names.push(name);
        }
        self.say(format!("assert_eq!({}, {});", names[1], names[0]));
        Some(())
    }
}

/// Whether a type as it is written is, on the face of it, the one that the compiler names.
fn is_same(written: &str, type_name: &str) -> bool {
    let words = |ty: &str| {
        let paths = ty.split(|char: char| !(char.is_alphanumeric() || "_:".contains(char)));
        paths.filter_map(|path| path.rsplit(':').find(|word| !word.is_empty())).collect::<Vec<_>>().join(" ")
    };
    words(written) == words(type_name)
}

/// What takes the value out of a result that must not be a refusal. The error need have no `Debug`.
fn unwrapping(returns: Returns<'_>) -> &'static str {
    match returns.wrapper {
        Wrapper::Plain => "",
        Wrapper::Option => ".expect(\"the second call was refused\")",
        Wrapper::Result => ".unwrap_or_else(|_| panic!(\"the second call was refused\"))",
    }
}
