//! The assertions of the laws that judge a state.

use super::calls::{Demand, Recipient};
use super::types::{self, Returns, Wrapper};
use super::variables::Variable;
use super::writer::TestWriter;
use crate::plan::{Answer, Lens};
use crate::sketch::{Assertion, Callee, Invocation, Loans, Passing, Snippet};

/// What a law saw before a call.
enum Beforehand {
    /// A value that borrows nothing.
    Value(String),
    /// A second state, on which the call is not made.
    Twin(Variable),
}

impl<'a> TestWriter<'a> {
    pub(super) fn states(&mut self) -> Option<()> {
        let (brief, last) = (self.brief, self.brief.last());
        if brief.has_panicked() {
            return self.replay("", last + 1).map(drop);
        }
        match &brief.law.assertion {
            Assertion::Invariant(condition) => self.invariant(condition),
            Assertion::Ensures(promise) => self.ensures(promise),
            Assertion::Idempotent => self.idempotent(),
            Assertion::Atomic => {
                let sides = self.around_the_last_call(Demand::SameAnswer)?;
                self.assert_same(sides)
            }
            Assertion::Conserves { tolerance } => self.conserves(tolerance.as_ref()),
            &Assertion::Monotonic { decreasing, strict, per_key } => self.monotonic(decreasing, strict, per_key),
            Assertion::NeverPanics | Assertion::Mirrors { .. } | Assertion::Property => None,
        }
    }

    /// The call that broke the law.
    pub(super) fn judged(&self) -> &'a Invocation {
        &self.brief.calls[self.brief.last()]
    }

    pub(super) fn when(&mut self, state: Option<Variable>) -> Option<()> {
        self.brief.law.when.as_ref().map_or(Some(()), |when| self.guard(when, state, self.judged()))
    }

    fn invariant(&mut self, condition: &Snippet) -> Option<()> {
        self.brief.row("That value").is_none().then_some(())?;
        let state = self.replay("", self.brief.calls.len())?.variable?;
        self.when(Some(state))?;
        let holds = self.quote(condition, &[state], self.judged())?;
        self.say(format!("assert!({holds});"));
        Some(())
    }

    fn ensures(&mut self, promise: &Snippet) -> Option<()> {
        let (brief, last) = (self.brief, self.brief.last());
        let Callee::Function(function) = self.judged().callee else { return None };
        let reads = |input: usize| {
            promise.code.contains(&format!("__autotest_{input}"))
                || promise.patterns.get(input).is_some_and(|it| !it.is_empty())
        };
        let keeps_it_borrowed =
            function.borrows && matches!(function.receiver, Some(Passing::Lend { is_mut: true, .. }));
        (!(keeps_it_borrowed && reads(1) && reads(2))).then_some(())?;
        let is_clone = brief.runner.plan().traits.clone.is_some() && !brief.runner.has_seen_sharing();
        let twin = if reads(0) && !is_clone { Some(self.twin("old", last)?) } else { None };
        let mut receiver = self.replay("", last)?;
        let state = receiver.variable?;
        self.when(Some(state))?;
        let old = match twin {
            None if reads(0) => {
                let state = self.variables.read(state);
                self.declare("old", &format!("{state}.clone()"))
            }
            _ => twin.unwrap_or(state),
        };
        let result = match promise.patterns.len() {
            3 if reads(2) => self.step(&mut receiver, last, Demand::Result)?,
            3 => self.step(&mut receiver, last, Demand::Nothing)?,
            _ => self.accepted_call(&mut receiver).map(|()| None)?,
        };
        let new = if reads(1) { receiver.variable? } else { state };
        let holds = self.quote(promise, &[old, new, result.unwrap_or(state)], self.judged())?;
        self.say(format!("assert!({holds});"));
        Some(())
    }

    /// Makes the last call, and ends the test if it is refused. A `None` is a refusal only if it changes nothing.
    fn accepted_call(&mut self, receiver: &mut Recipient<'_>) -> Option<()> {
        let (story, last) = (self.brief.story, self.brief.last());
        if story.lines[last].answer != Some(Answer::None) {
            return self.step(receiver, last, Demand::SameAnswer).map(drop);
        }
        let is_shown =
            self.brief.runner.plan().view.is_none() && story.before.as_ref()?.line != story.after.as_ref()?.line;
        let text = format!("format!(\"{{:?}}\", {})", self.variables.read(receiver.variable.filter(|_| is_shown)?));
        let before = self.name("unchanged", &text);
        let result = self.step(receiver, last, Demand::Result)??;
        let result = self.variables.read(result);
        let is_none = self.name("is_none", &format!("{result}.is_none()"));
        receiver.variable?;
        self.say(format!("if {is_none} && {text} == {before} {{ return; }}"));
        Some(())
    }

    /// A second state that has had the calls before the `end`. It must come first, as later calls take the latest results.
    fn twin(&mut self, wish: &str, end: usize) -> Option<Variable> {
        (!self.brief.is_noisy).then_some(())?;
        self.replay(wish, end)?.variable
    }

    fn lens(&self) -> Option<&'a Lens> {
        // A NaN is unlike itself, with the bug or without.
        let has_nan = self.brief.story.before.as_ref().is_some_and(|before| before.line.contains("NaN"));
        self.brief.runner.lens().filter(|_| !has_nan)
    }

    /// Whether what the lens sees can be kept while the state changes.
    fn can_keep(&self, lens: &Lens) -> bool {
        let is_owned = match lens.sketch {
            Some(sketch) => sketch.loans != Loans::Parts,
            None => lens.traits.clone.is_some(),
        };
        is_owned && !self.brief.runner.has_seen_sharing()
    }

    /// An expression for what the lens sees, which is a copy if it `is_kept`.
    fn look(&mut self, state: Variable, is_kept: bool) -> Option<String> {
        let lens = self.lens()?;
        let Some(sketch) = lens.sketch else {
            let state = lens.sees_the_state_itself().then(|| self.variables.read(state))?;
            return Some(if is_kept { format!("{state}.clone()") } else { state });
        };
        if !is_kept || sketch.loans == Loans::Nothing {
            return self.quote(sketch.snippet, &[state], self.judged());
        }
        let code = self.operand(sketch.snippet, &[state], self.judged())?;
        let field = code.strip_prefix("(&").and_then(|code| code.trim_start().strip_suffix(')'));
        let field = field.filter(|field| field.chars().all(|char| char.is_alphanumeric() || "_.".contains(char)));
        Some(format!("{}.to_owned()", field.unwrap_or(&code)))
    }

    /// What the lens sees after a call and before it, as two values of one type.
    fn compare(&mut self, earlier: Beforehand, state: Variable, wishes: [&str; 2]) -> Option<[String; 2]> {
        let is_whole = self.lens()?.sees_the_state_itself();
        let is_kept = matches!(earlier, Beforehand::Value(_)) && !is_whole;
        let look = |writer: &mut Self, state, wish| {
            let value = writer.look(state, is_kept)?;
            Some(if is_whole { value } else { writer.name(wish, &value) })
        };
        let before = match earlier {
            Beforehand::Value(before) => before,
            Beforehand::Twin(twin) => look(self, twin, wishes[1])?,
        };
        Some([look(self, state, wishes[0])?, before])
    }

    /// Makes the calls before the `end`, and notes what the lens then sees.
    fn up_to(&mut self, end: usize, wish: &str, last_call: Demand) -> Option<(Recipient<'a>, Beforehand)> {
        let last = self.brief.last();
        let twin = if self.can_keep(self.lens()?) { None } else { Some(self.twin(wish, end)?) };
        let mut receiver = self.replay("", last)?;
        self.when(receiver.variable)?;
        if end > last {
            self.step(&mut receiver, last, last_call)?;
        }
        let earlier = match twin {
            Some(twin) => Beforehand::Twin(twin),
            None => {
                let value = self.look(receiver.variable?, true)?;
                Beforehand::Value(self.name(wish, &value))
            }
        };
        Some((receiver, earlier))
    }

    fn around_the_last_call(&mut self, demand: Demand) -> Option<[String; 2]> {
        let last = self.brief.last();
        let (mut receiver, earlier) = self.up_to(last, "before", Demand::Nothing)?;
        self.step(&mut receiver, last, demand)?;
        self.compare(earlier, receiver.variable?, ["after", "before"])
    }

    fn assert_same(&mut self, [new, old]: [String; 2]) -> Option<()> {
        let traits = self.lens().filter(|lens| lens.can_compare())?.traits;
        self.say(match traits.debug {
            Some(_) => format!("assert_eq!({new}, {old});"),
            None => format!("assert!({new} == {old});"),
        });
        Some(())
    }

    fn idempotent(&mut self) -> Option<()> {
        let last = self.brief.last();
        self.brief.value("Once gave").filter(|once| !once.line.contains("NaN"))?;
        // A call that is refused is no first call.
        let first = if self.judged().is_refused? { Demand::Nothing } else { Demand::SameAnswer };
        let (mut receiver, earlier) = self.up_to(last + 1, "once", first)?;
        self.step(&mut receiver, last, Demand::Nothing)?;
        let sides = self.compare(earlier, receiver.variable?, ["twice", "once"])?;
        self.assert_same(sides)
    }

    fn conserves(&mut self, tolerance: Option<&Snippet>) -> Option<()> {
        let sides = self.around_the_last_call(Demand::Nothing)?;
        let Some(tolerance) = tolerance else { return self.assert_same(sides) };
        let sketch = self.lens()?.sketch.filter(|it| types::is_number(it.type_name) && it.loans == Loans::Nothing)?;
        let ([after, before], ty) = (sides, sketch.type_name);
        let tolerance = self.operand(tolerance, &[], self.judged())?;
        let within = match ty {
            "f32" | "f64" => {
                let rounding =
                    self.name("rounding", &format!("4.0 * {ty}::EPSILON * {ty}::max({before}, {after}).abs()"));
                format!("({after} - {before}).abs() <= {tolerance} + {rounding}")
            }
            _ => format!("{after}.max({before}) - {after}.min({before}) <= {tolerance}"),
        };
        self.say(format!("assert!({within}, \"it was {{}} and became {{}}\", {before}, {after});"));
        Some(())
    }

    fn monotonic(&mut self, decreasing: bool, strict: bool, per_key: bool) -> Option<()> {
        let (last, forward) = (self.brief.last(), if decreasing { '<' } else { '>' });
        // A value that went back has gone back whether the call was accepted or not.
        let has_stayed = strict && self.brief.failure.detail.ends_with("wants every accepted call to move it");
        if per_key {
            return if has_stayed { None } else { self.monotonic_per_key(forward) };
        }
        let (mut receiver, earlier) = self.up_to(last, "before", Demand::Nothing)?;
        if has_stayed {
            self.accepted_call(&mut receiver)?
        } else {
            self.step(&mut receiver, last, Demand::Nothing).map(drop)?
        }
        let [after, before] = self.compare(earlier, receiver.variable?, ["after", "before"])?;
        let message =
            self.lens()?.traits.debug.map(|_| format!(", \"it was {{:?}} and became {{:?}}\", {before}, {after}"));
        let or_equal = if has_stayed { "" } else { "=" };
        self.say(format!("assert!({after} {forward}{or_equal} {before}{});", message.unwrap_or_default()));
        Some(())
    }

    fn monotonic_per_key(&mut self, forward: char) -> Option<()> {
        let (lens, last) = (self.lens()?, self.brief.last());
        let sketch = lens.sketch.filter(|_| lens.traits.clone.is_some() && self.can_keep(lens))?;
        // `to_owned` would leave the borrows inside a key or a value.
        let is_flat = |ty: &&str| Returns::of(ty).wrapper == Wrapper::Plain && !ty.contains(['(', '<']);
        types::fields(types::inside(sketch.type_name, "alloc::vec::Vec")?.first()?)?
            .iter()
            .all(is_flat)
            .then_some(())?;
        let mut receiver = self.replay("", last)?;
        self.when(receiver.variable)?;
        let pairs = |writer: &mut Self, state: Option<Variable>, wish| {
            let pairs = writer.operand(sketch.snippet, &[state?], writer.judged())?;
            let owned = ".into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect::<Vec<_>>()";
            Some(writer.name(wish, &(pairs + owned)))
        };
        let before = pairs(self, receiver.variable, "before")?;
        self.step(&mut receiver, last, Demand::Nothing)?;
        let after = pairs(self, receiver.variable, "after")?;
        let holds = format!("{before}.iter().all(|old| old.0 != new.0 || new.1 {forward}= old.1)");
        self.say(format!("for new in &{after} {{ assert!({holds}, \"{{:?}} became {{:?}}\", {before}, {after}); }}"));
        Some(())
    }
}
