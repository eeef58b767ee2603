//! What to do about a failure that is not the law's own verdict.

use crate::host::panics::Panic;
use crate::plan::Phase;

pub(super) const STUCK: &str = "Look for locks that are taken in two orders, and for a thread that is never woken. If the \
                                call is meant to wait for another, say when it may be made with `#[requires(…)]`.";

pub(super) const WRAPPED: &str = "This build has no overflow checks and the case has an extreme number, so a sum may have \
                                  wrapped. If such numbers cannot occur, write `extremes = off`.";

pub(super) fn rule_out(is_function: bool) -> &'static str {
    if is_function {
        "If the input is one that callers must not give, rule it out with `#[with(…)]` or `#[requires(…)]`."
    } else {
        "If the input is one that callers must not give, rule it out with `#[with(…)]` or `#[requires(…)]`, or leave \
         the method out with `#[autotest(skip)]`."
    }
}

pub(super) fn on_panic(panic: &Panic, phase: Phase, is_function: bool) -> &'static str {
    match phase {
        _ if panic.wants_tokio() => {
            "This code needs tokio. Add `runtime = tokio` to the attribute, and run `cargo add autotest --dev --features tokio`."
        }
        Phase::Call => rule_out(is_function),
        Phase::Law if panic.is_overflow() => "Compute the law's expression in a wider type, such as `i128`.",
        Phase::Law => {
            "The law's expression must give a value for every state. Make it do so, or narrow the law with `when`."
        }
        Phase::Arguments => {
            "A generator or a precondition must work in every state, an empty one too, and so must the calls that build \
             an argument."
        }
        Phase::Experiment => {
            "The call must bear being made again or out of turn. Where it need not, say so with `#[requires(…)]`."
        }
        Phase::Watch => "The state must be fit to show, clone and compare after every call.",
        Phase::Drop => {
            "A value can be dropped after any call, so its `Drop` must accept every state that calls can reach."
        }
        Phase::Thread => {
            "Its panic goes unnoticed, and its work is lost. Have the thread handle this case, or join it."
        }
        Phase::Task => "The runtime hides a task's panic, and its work is lost. Have the task handle this case.",
    }
}
