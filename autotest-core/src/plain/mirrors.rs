//! The test of `mirrors`: each call on the value and on its model, and a comparison of the last results.

use super::calls::{Demand, qualifier};
use super::likeness;
use super::types::{self, Returns, Wrapper};
use super::variables::Variable;
use super::writer::{KeptResult, Side, TestWriter};
use crate::plan::Exhibit;
use crate::sketch::{Callee, FunctionSketch, ModelCall, ModelResult, Passing};

impl<'a> TestWriter<'a> {
    pub(super) fn mirrors(&mut self, model_type: &str) -> Option<()> {
        let (brief, last) = (self.brief, self.brief.last());
        let mut own = self.receiver("");
        self.step(&mut own, 0, Demand::Nothing).filter(|_| last > 0)?;
        let model = self.start_of_model(model_type)?;
        for position in 1..last {
            let (function, call) = self.mirrored(position)?;
            let noted = self.model_result(position)?;
            // A walk may have changed the state, as one of `drain` does.
            (noted.items.is_none() || !matches!(function.receiver, Some(Passing::Lend { is_mut: true, .. })))
                .then_some(())?;
            let demand = if sees_result(call) { Demand::Result } else { Demand::Nothing };
            let result = self.step(&mut own, position, demand)?;
            let (annotation, code) = self.call_of_model(position, model, result, false)?;
            let (variable, returns) = (self.variables.add("models"), Returns::of(noted.types[1]));
            match noted.types[1] {
                _ if !self.variables.is_unused(variable) => self.bind(variable, returns, false, &code),
                "()" => self.say(format!("{code};")),
                _ => self.say(format!("let _{annotation} = {code};")),
            }
            // A part of a result would have to be found on each side.
            if types::fields(returns.value).is_none() && types::inside(returns.value, "alloc::vec::Vec").is_none() {
                let is_copy = types::is_primitive(returns.value);
                self.held.push(KeptResult { position, is_of_model: true, variable, type_name: returns.value, is_copy });
            }
        }
        let (function, call) = self.mirrored(last)?;
        self.when(own.variable)?;
        self.guards_of(self.judged(), own.variable)?;
        let code = self.expression(function, &self.judged().arguments, &own, function.borrows)?;
        let actual = self.declare("actual", &code);
        let has_panicked = brief.has_panicked() || brief.failure.detail.ends_with("panicked, and the model did not");
        if has_panicked && brief.row("Steps taken").is_none() && !call.is_unordered {
            return Some(());
        }
        let (annotation, code) = self.call_of_model(last, model, Some(actual), true)?;
        let expected = self.variables.add("expected");
        self.say(format!("let {}{annotation} = {code};", self.variables.pattern(expected)));
        (!brief.is_noisy && !brief.failure.detail.ends_with("and the model did")).then_some(())?;
        let results = [self.variables.read(actual), self.variables.read(expected)];
        self.compare_with_model(function, call, results, has_panicked)
    }

    fn mirrored(&self, position: usize) -> Option<(&'static FunctionSketch, &'static ModelCall)> {
        let Callee::Function(function) = self.brief.calls[position].callee else { return None };
        Some((function, function.model.as_ref()?))
    }

    fn model_result(&self, position: usize) -> Option<&'a ModelResult> {
        self.brief.story.aftermath.model_results.iter().rfind(|result| result.position == position)
    }

    /// The model's variable is a `&mut`, as nothing tells whether its methods need one.
    fn start_of_model(&mut self, ty: &str) -> Option<Variable> {
        let (start, path) = (&self.brief.calls[0], qualifier(ty));
        let code = match self.mirrored(0) {
            None => format!("{path}::default()"),
            Some((_, call)) if (call.is_default)() => {
                format!("{path}::default()")
            }
            Some((function, call)) => {
                self.side = Side::Model;
                let code = match &call.instead {
                    Some(instead) => self.operand(instead, &[], start)?,
                    None => format!(
                        "{path}::{}({})",
                        function.name,
                        self.arguments(function, &start.arguments, false)?.join(", ")
                    ),
                };
                self.side = Side::Own;
                let returns = Returns::of(self.model_result(0)?.types[1]);
                (!function.is_async && types::fields(returns.value).is_none()).then_some(())?;
                match returns.wrapper {
                    Wrapper::Plain => code,
                    _ => {
                        let started = self.unwrap("started", returns, false, &code);
                        self.variables.change(started)
                    }
                }
            }
        };
        let model = self.variables.add("model");
        let annotation = if code.starts_with(&path) { String::new() } else { format!(": &mut {ty}") };
        self.say(format!("let {}{annotation} = &mut {code};", self.variables.pattern(model)));
        Some(model)
    }

    /// The model's side of a call, and the annotation for its result: a closure may leave that type open.
    fn call_of_model(
        &mut self,
        position: usize,
        model: Variable,
        result: Option<Variable>,
        outlives: bool,
    ) -> Option<(String, String)> {
        let ((function, call), invocation) = (self.mirrored(position)?, &self.brief.calls[position]);
        let [own, twin] = self.model_result(position)?.types;
        self.side = Side::Model;
        let code = match &call.instead {
            Some(instead) => self.quote(instead, &[model, result.unwrap_or(model)], invocation)?,
            None => {
                // Only the compiler knows whether the model's method is async too.
                (!function.is_async).then_some(())?;
                let arguments =
                    self.arguments(function, &invocation.arguments, outlives && twin.contains(['&', '\'']))?;
                format!("{}.{}({})", self.variables.read(model), function.name, arguments.join(", "))
            }
        };
        self.side = Side::Own;
        let is_annotated = call.instead.is_some() && own == twin && !call.output.is_empty();
        Some((if is_annotated { format!(": {}", call.output) } else { String::new() }, code))
    }

    fn compare_with_model(
        &mut self,
        function: &FunctionSketch,
        call: &ModelCall,
        results: [String; 2],
        has_panicked: bool,
    ) -> Option<()> {
        let (brief, [actual, expected]) = (self.brief, results);
        let noted = self.model_result(brief.last())?;
        let texts = [&brief.value("Result")?.line, &brief.value("Model gave")?.line];
        let is_shown =
            texts[0] != texts[1] && !texts.iter().any(|text| text.contains("(no Debug)") || text.contains("NaN"));
        let [a, b] = noted.types.map(Returns::of);
        let is_wrapped = a.wrapper != Wrapper::Plain || b.wrapper != Wrapper::Plain;
        let Some(items) = noted.items else {
            let assertion = match likeness::assertion([&actual, &expected], noted.types, call.is_comparable) {
                Some(assertion) => assertion,
                // The two sides refuse with errors of their own.
                None if a.wrapper == Wrapper::Result
                    && b.wrapper != Wrapper::Plain
                    && !texts.iter().all(|it| it.starts_with("Err")) =>
                {
                    let twin = format!("{expected}{}", if b.wrapper == Wrapper::Result { ".ok()" } else { "" });
                    let [a, b] = [a, b].map(|it| format!("core::option::Option<{}>", it.value));
                    likeness::assertion([&format!("{actual}.ok()"), &twin], [&a, &b], call.is_comparable)?
                }
                None => return None,
            };
            self.say(assertion);
            return (is_shown && brief.failure.detail.ends_with("gave another result than the model")).then_some(());
        };
        (is_shown && !is_wrapped && (has_panicked || !brief.failure.detail.contains("size_hint"))).then_some(())?;
        let own = if function.is_iterator { actual } else { actual + ".into_iter()" };
        if call.is_unordered {
            likeness::reads_alike(items[0], items[1]).then_some(())?;
            let sorted = [(own, "items"), (expected + ".into_iter()", "models")].map(|(all, wish)| {
                let texts =
                    self.declare(wish, &format!("{all}.map(|item| format!(\"{{:?}}\", item)).collect::<Vec<_>>()"));
                let texts = self.variables.change(texts);
                self.say(format!("{texts}.sort();"));
                texts
            });
            self.say(format!("assert_eq!({}, {});", sorted[0], sorted[1]));
            return brief.failure.detail.ends_with("in any order").then_some(());
        }
        self.walk([own, expected + ".into_iter()"], items)
    }

    /// Takes the steps that the law took on both iterators.
    fn walk(&mut self, [own, twin]: [String; 2], items: [&str; 2]) -> Option<()> {
        let Exhibit::Block(steps) = self.brief.row("Steps taken")? else { return None };
        let walkers = [self.declare("items", &own), self.declare("models", &twin)];
        let items = items.map(|item| format!("core::option::Option<{item}>"));
        for step in steps {
            let (step, _) = step.split_once(" -> ").filter(|(step, _)| !step.starts_with(['f', 's']))?;
            let is_last = ["count()", "last()"].contains(&step);
            let [own, twin] =
                walkers.map(|it| if is_last { self.variables.read(it) } else { self.variables.change(it) });
            let types = if step == "count()" { ["usize"; 2] } else { [items[0].as_str(), &items[1]] };
            self.say(likeness::assertion([&format!("{own}.{step}"), &format!("{twin}.{step}")], types, false)?);
        }
        Some(())
    }
}

fn sees_result(call: &ModelCall) -> bool {
    call.instead.as_ref().is_some_and(|instead| instead.patterns.len() == 2)
}
