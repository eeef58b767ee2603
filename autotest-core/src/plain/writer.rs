//! The statements of a test so far, and the quoting of the user's expressions in them.

use super::Brief;
use super::variables::{Variable, Variables};
use crate::sketch::{Callee, Invocation, Snippet, Term};

const BLOCK_ON: &str = "\
fn block_on<F: std::future::IntoFuture>(future: F) -> F::Output {
        let mut future = std::pin::pin!(future.into_future());
        let mut context = std::task::Context::from_waker(std::task::Waker::noop());
        loop {
            if let std::task::Poll::Ready(output) = std::future::Future::poll(future.as_mut(), &mut context) {
                return output;
            }
        }
    }
";
const RUNTIME: &str = "\
let runtime = tokio::runtime::Builder::new_current_thread().enable_all().start_paused(true).build().unwrap();
    let _entered = runtime.enter();";

/// The accepted value of a call, for later calls to take.
#[derive(Clone, Copy)]
pub(super) struct KeptResult {
    pub position: usize,
    pub is_of_model: bool,
    pub variable: Variable,
    pub type_name: &'static str,
    pub is_copy: bool,
}

/// Whose call an argument is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Own,
    Model,
}

pub(super) struct TestWriter<'a> {
    pub brief: &'a Brief<'a>,
    pub variables: Variables,
    pub statements: Vec<String>,
    pub held: Vec<KeptResult>,
    /// The results without `Clone` that calls have taken.
    pub moved: Vec<String>,
    /// The parameters that are in scope by name, each with its type and its value.
    pub bound: Vec<(&'static str, &'static str, Term)>,
    pub side: Side,
    awaits: bool,
    shadows: bool,
}

impl<'a> TestWriter<'a> {
    pub(super) fn new(brief: &'a Brief<'a>, variables: Variables) -> Self {
        Self {
            brief,
            variables,
            statements: Vec::new(),
            held: Vec::new(),
            moved: Vec::new(),
            bound: Vec::new(),
            side: Side::Own,
            awaits: false,
            shadows: false,
        }
    }

    pub(super) fn say(&mut self, statement: String) {
        self.statements.push(statement);
    }

    /// Gives a value a variable of its own.
    pub(super) fn declare(&mut self, wish: &str, value: &str) -> Variable {
        let variable = self.variables.add(wish);
        self.say(format!("let {} = {value};", self.variables.pattern(variable)));
        variable
    }

    /// The same, for a value that is then read.
    pub(super) fn name(&mut self, wish: &str, value: &str) -> String {
        let variable = self.declare(wish, value);
        self.variables.read(variable)
    }

    /// The name of the function that runs a future to its end.
    pub(super) fn executor(&mut self) -> &'static str {
        self.awaits = true;
        if self.brief.runner.plan().settings.tokio { "runtime.block_on" } else { "block_on" }
    }

    /// The expression, once the `inputs` and the arguments of the `call` that it names are in scope.
    pub(super) fn quote(&mut self, snippet: &Snippet, inputs: &[Variable], call: &Invocation) -> Option<String> {
        (snippet.module == self.brief.module).then_some(())?;
        self.shadows |= snippet.shadows;
        self.variables.avoid(snippet.code);
        self.bring_into_scope(snippet.arguments, call)?;
        let mut code = snippet.code.to_owned();
        for (at, pattern) in snippet.patterns.iter().enumerate() {
            let hole = format!("__autotest_{at}");
            if code.contains(&hole) {
                code = code.replace(&hole, &self.variables.read(*inputs.get(at)?));
            }
            if !pattern.is_empty() {
                self.variables.avoid(pattern);
                self.bound.retain(|bound| bound.0 != *pattern);
                let input = self.variables.read(*inputs.get(at)?);
                self.say(format!("let {pattern} = &{}{input};", if self.is_model(at) { "mut *" } else { "" }));
            }
        }
        Some(if code.contains("__autotest_wait") { code.replace("__autotest_wait", self.executor()) } else { code })
    }

    /// The first input of what a model does is the model, whose variable is a `&mut`.
    fn is_model(&self, input: usize) -> bool {
        self.side == Side::Model && input == 0
    }

    /// The same, fit to stand before a `.` or after a `!`.
    pub(super) fn operand(&mut self, snippet: &Snippet, inputs: &[Variable], call: &Invocation) -> Option<String> {
        let code = self.quote(snippet, inputs, call)?;
        Some(if snippet.is_operand { code } else { format!("({code})") })
    }

    /// Ends the test unless the condition holds. A fix may rule the case out, and the law then demands nothing.
    pub(super) fn guard(&mut self, condition: &Snippet, state: Option<Variable>, call: &Invocation) -> Option<()> {
        let holds = self.operand(condition, state.as_slice(), call)?;
        self.say(format!("if !{holds} {{ return; }}"));
        Some(())
    }

    pub(super) fn guards_of(&mut self, call: &Invocation, state: Option<Variable>) -> Option<()> {
        let Callee::Function(function) = call.callee else { return Some(()) };
        function.guards.iter().try_for_each(|guard| self.guard(guard, state, call))
    }

    /// The body of the function.
    pub(super) fn finish(self) -> Option<String> {
        let has_runtime = self.brief.runner.plan().settings.tokio;
        (!has_runtime || self.brief.law.names_tokio).then_some(())?;
        let head = [
            (self.shadows, "#![allow(unused_variables)]"),
            (has_runtime, RUNTIME),
            (self.awaits && !has_runtime, BLOCK_ON),
        ];
        let head = head.into_iter().filter_map(|(is_needed, code)| is_needed.then_some(code));
        Some(head.chain(self.statements.iter().map(String::as_str)).map(|line| format!("    {line}\n")).collect())
    }
}
