//! The runner on a plain plan, under a law that only takes notes.

use super::interest::{Interest, Occasion};
use super::{
    Axis, Case, Declaration, Earlier, Judges, Law, Needs, Runner, Step, StepKind, StepResult, Story, Tally, Trial,
};
use crate::draw::{Input, Mode, Profile, Span};
use crate::plan::{Answer, Failure, FailureKind, Operation, Phase, Plan, Role, Stop, Traits, Vacancy, Verdict, cast};
use crate::tape::Choice;
use std::any::TypeId;
use std::sync::{Arc, Mutex};

static NOTES: Axis = Axis { name: "Notes", law: "", consequence: "", is_about_panics: false };

/// What the law was shown of one step.
#[derive(Debug, Clone, PartialEq)]
struct Note {
    operation: String,
    is_judged: bool,
    before: i128,
    after: i128,
    before_is_a_clone: bool,
}

type Notes = Arc<Mutex<Vec<Note>>>;

struct NoteTaker(Notes);

impl Law for NoteTaker {
    fn judges(&self) -> Judges {
        Judges::Calls
    }

    fn before(&mut self, _: &Case, _: &Step) -> Needs {
        Needs { past: 1, ..Needs::NOTHING }
    }

    fn after(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        let before = case.past().before(step)?;
        let mut fork = case.past().fork(step.since)?;
        fork.attempt(case, &step.call)?;
        assert!(case.sameness(&case.lens, &()).against_case(fork.version())?.is_none(), "a fork repeats the call");
        self.0.lock().unwrap().push(Note {
            operation: case.operation(&step.call).name.clone(),
            is_judged: result.is_judged,
            before: *cast(before.state()),
            after: *cast(case.state()),
            before_is_a_clone: matches!(*before, Earlier::Cloned(_)),
        });
        Ok(())
    }

    fn after_other(&mut self, case: &Case, step: &Step, result: &StepResult<'_>) -> Verdict {
        self.after(case, step, result)
    }

    fn exercised(&self) -> u64 {
        1
    }

    fn gap(&self, _: &Tally) -> Option<Vacancy> {
        None
    }
}

/// A number that `add` raises and `halve` lowers.
fn counter(has_clone: bool) -> Plan {
    let mut plan = Plan::new(TypeId::of::<i128>(), "Counter");
    let clone = has_clone.then(Traits::cloner::<i128>);
    plan.traits = Traits::of::<i128>(Some(Traits::shower::<i128>()), Some(Traits::comparer::<i128>()), clone);
    plan.start_as(Operation::fixed("start", || 0_i128));
    plan.add(Operation::new(
        "add",
        Role::Method,
        |_, source| {
            source.argument(
                "amount",
                Some(std::fmt::Debug::fmt),
                |_, _| Default::default(),
                |source| Some(source.integer(&Span::written(1, 9))),
            )
        },
        None,
        |slot, amount, _| {
            *slot.get_mut::<i128>() += amount;
            Answer::Done
        },
    ));
    plan.add(Operation::new(
        "halve",
        Role::Method,
        |_, _| Some(()),
        Some(|state, ()| cast::<i128>(state) % 2 == 0),
        |slot, (), _| {
            *slot.get_mut::<i128>() /= 2;
            Answer::Done
        },
    ));
    plan
}

fn runner(plan: Plan, refine: fn(Declaration) -> Declaration) -> (Runner, Notes) {
    let notes = Notes::default();
    let shared = notes.clone();
    let declaration = refine(Declaration::new(&NOTES, move |_: &Plan| Ok(NoteTaker(shared.clone()))));
    (Runner::new(Arc::new(plan.finished()), Arc::new(declaration), Arc::default(), Arc::default()).unwrap(), notes)
}

fn search(runner: &mut Runner, seed: u64) -> Verdict {
    let input = Input {
        tape: None,
        mode: Mode::Search,
        seed,
        profile: Profile { calls: 20, ..Profile::default() },
        world: None,
    };
    runner.run(&mut Trial { input: &input, story: None, gate: None })
}

fn narrate(runner: &mut Runner, tape: &[Choice]) -> (Verdict, Story) {
    let mut story = Story::default();
    let verdict =
        runner.run(&mut Trial { input: &Input::following(tape, Mode::Token), story: Some(&mut story), gate: None });
    (verdict, story)
}

fn take(notes: &Notes) -> Vec<Note> {
    std::mem::take(&mut notes.lock().unwrap())
}

#[test]
fn the_past_is_the_same_by_cloning_and_by_rebuilding() {
    let [cloned, rebuilt] = [true, false].map(|has_clone| {
        let (mut runner, notes) = runner(counter(has_clone), |law| law);
        search(&mut runner, 3).unwrap();
        take(&notes)
    });
    assert_eq!(cloned.len(), 20);
    assert!(cloned.windows(2).all(|pair| pair[0].after == pair[1].before));
    assert!(cloned.iter().all(|note| note.before_is_a_clone));
    assert_eq!(Vec::from_iter(cloned.into_iter().map(|note| Note { before_is_a_clone: false, ..note })), rebuilt);
}

#[test]
fn a_tape_gives_its_case_again_and_a_line_for_each_call() {
    let (mut runner, notes) = runner(counter(true), |law| law);
    search(&mut runner, 5).unwrap();
    let first = take(&notes);
    let tape = runner.source().tape().to_vec();
    let (verdict, story) = narrate(&mut runner, &tape);
    verdict.unwrap();
    assert_eq!(take(&notes), first);
    let names = story.lines.iter().skip(1).map(|line| line.name.clone().unwrap());
    assert!(names.eq(first.iter().map(|note| note.operation.clone())));
}

#[test]
fn a_precondition_is_kept_and_a_token_that_breaks_it_is_stale() {
    let (mut runner, notes) = runner(counter(true), |law| law);
    (0..20).for_each(|seed| search(&mut runner, seed).unwrap());
    let halvings = Vec::from_iter(take(&notes).into_iter().filter(|note| note.operation == "halve"));
    assert!(!halvings.is_empty() && halvings.iter().all(|note| note.before % 2 == 0));

    let is_even_amount = |choice: &Choice| choice.kind == crate::tape::Kind::Int && choice.value % 2 == 0;
    let is_stale = (0..20).any(|seed| {
        search(&mut runner, seed).unwrap();
        let mut tape = runner.source().tape().to_vec();
        tape.iter_mut().filter(|choice| is_even_amount(choice)).take(1).for_each(|choice| choice.value += 1);
        matches!(narrate(&mut runner, &tape).0.map_err(|stop| *stop), Err(Stop::Stale(cause)) if cause.contains("ruled out"))
    });
    assert!(is_stale);
}

#[test]
fn a_law_judges_the_calls_in_its_scope_that_meet_its_when() {
    let (mut runner, notes) = runner(counter(true), |law| law.only(&["add"]).when(|state, _| *cast::<i128>(state) > 4));
    (0..20).for_each(|seed| search(&mut runner, seed).unwrap());
    let notes = take(&notes);
    assert!(notes.iter().any(|note| note.is_judged) && notes.iter().any(|note| note.operation == "halve"));
    assert!(notes.iter().all(|note| note.is_judged == (note.operation == "add" && note.before > 4)));
}

#[test]
fn a_call_that_judges_itself_gives_the_verdict_of_the_case() {
    let mut plan = counter(true).keeping(|_| false);
    plan.add(Operation::with_verdict(
        "fail",
        Role::Method,
        |_, _| Some(()),
        None,
        |_, (), _| Failure::of_law("no".to_owned()).raise(),
    ));
    let (mut runner, notes) = runner(plan, |law| law);
    assert!(matches!(*search(&mut runner, 0).unwrap_err(), Stop::Failed(failure) if failure.detail == "no"));
    assert_eq!(take(&notes), []);
}

#[test]
fn a_panic_is_put_down_to_the_code_that_was_running() {
    crate::host::panics::silence_this_thread();
    let phase_of = |operation: Operation| {
        let mut plan = counter(true).keeping(|_| false);
        plan.add(operation);
        match *search(&mut runner(plan, |law| law).0, 0).unwrap_err() {
            Stop::Failed(Failure { kind: FailureKind::Panic(_, phase), .. }) => phase,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(
        phase_of(Operation::new::<()>("a", Role::Method, |_, _| panic!(), None, |_, (), _| Answer::Done)),
        Phase::Arguments
    );
    assert_eq!(phase_of(Operation::new("b", Role::Method, |_, _| Some(()), None, |_, (), _| panic!())), Phase::Call);
}

#[test]
fn what_is_judged_follows_from_what_the_law_is_about() {
    let all = [Judges::States, Judges::Steps, Judges::Calls, Judges::Events];
    let judged = |occasion, meets_when: bool| {
        all.map(|judges| {
            let groups = judges != Judges::Calls;
            let interest = Interest { judges, groups, twins: groups, reads_arguments: false, last_calls: false };
            interest.is_judged(occasion, || meets_when)
        })
    };
    let before = |kind, overtaken| Occasion::Before { kind, is_in_scope: true, has_arguments: false, overtaken };
    let after = |used_the_value_up, defers_tasks| Occasion::After { was_judged: true, used_the_value_up, defers_tasks };
    assert_eq!(judged(before(StepKind::Call, None), true), [true; 4]);
    assert_eq!(judged(before(StepKind::Call, None), false), [true, false, false, false]);
    assert_eq!(judged(before(StepKind::Group { are_twins: false }, None), true), [true, true, false, true]);
    assert_eq!(judged(before(StepKind::Call, Some(true)), false), [true, true, false, false]);
    assert_eq!(judged(before(StepKind::Call, Some(false)), true), [false, false, false, true]);
    assert_eq!(judged(after(false, false), false), [false, true, true, true]);
    assert_eq!(judged(after(true, false), true), [true, false, false, true]);
    assert_eq!(judged(after(false, true), true), [false, false, false, true]);
    assert_eq!(judged(Occasion::Started { is_in_scope: true, defers_tasks: false }, false), [false, true, true, false]);
}
