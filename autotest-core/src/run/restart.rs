//! Ends the process of an instance, and brings its value back from what is durable.

use super::built;
use super::crashes::REFUSED_RESTART;
use super::instance::Instance;
use crate::draw::Source;
use crate::draw::effects::{self, Act, Effects};
use crate::host::panics;
use crate::plan::{Answer, Detail, Failure, KeptArguments, Operation, Output, Phase, Request, Stop, Verdict};
use crate::tape::Choice;
use crate::world;
use crate::world::files::Shutdown;
use std::any::Any;

/// What it takes to call the constructor again with the arguments that the value started with.
pub(super) struct FirstCall {
    choices: Vec<Choice>,
    kept: KeptArguments,
    source: Source,
}

impl Instance {
    /// A start has been drawn from the `source`, and is about to be made.
    pub(super) fn remember_start(&mut self, start: &Operation, arguments: &mut dyn Any, source: &Source) {
        let Some((_, reopening)) = self.plan.reopener() else { return };
        let choices = Vec::from_iter(source.tape().iter().skip(1).take_while(|choice| !choice.is_effects()).copied());
        // `create(dir)` has the same arguments as `open(dir)`.
        let takes_only_a_folder = choices.len() == 1 && source.folders.taken() == 1 && reopening.parameters == 1;
        self.first_call = (start.reopening.is_some() || takes_only_a_folder).then(|| {
            let mut kept = KeptArguments::default();
            start.reopening.inspect(|reopening| (reopening.keeper)(arguments, &mut kept));
            let source = built::source_for(&self.plan, &self.surroundings.disk);
            Box::new(FirstCall { choices, kept, source })
        });
    }

    /// False where the restart is a constructor, and the value began by another.
    pub(super) fn can_restart(&self) -> bool {
        self.first_call.is_some() || self.plan.reopener().is_none()
    }

    /// No fault reaches a restart but a crash at its files. It then runs to its end, and comes once more.
    pub(super) fn restart(&mut self, shutdown: Shutdown, source: &mut Source, request: &Request) -> Verdict<Output> {
        let effects = self.surroundings.effects.clone();
        let _dead = effects::share_with_the_old(Effects::of_the_dead());
        self.meeting(None, |instance| {
            let disk = instance.surroundings.disk.clone();
            let mut round = |round: u32, shutdown: Shutdown| {
                let births = world::births();
                instance.end_process(shutdown)?;
                disk.thaw(|files| effects.iter().for_each(|effects| effects.cut_power(round, files)));
                let crashing = effects.as_ref().filter(|_| round == 0);
                let _watch = crashing.and_then(|it| it.watch_files(&disk, Act::CrashRestart, source.is_narrated()));
                recovery(|| instance.come_back(shutdown, births, source, request))
            };
            let (output, is_stale) = round(0, shutdown)?;
            if is_stale || disk.is_frozen() { Ok(round(1, Shutdown::Killed)?.0) } else { Ok(output) }
        })
    }

    /// Ends the tasks. Where the restart is a constructor, the old value goes too.
    fn end_process(&mut self, shutdown: Shutdown) -> Verdict {
        let disk = self.surroundings.disk.clone();
        if shutdown == Shutdown::Killed {
            disk.freeze();
        }
        if self.first_call.is_none() {
            self.surroundings.reboot()?;
            if shutdown == Shutdown::Killed {
                self.surroundings.bury_threads();
            }
            return Ok(());
        }
        self.surroundings.forgive_threads();
        // Whatever goes wrong from here on does so in a process that is gone.
        let _ = panics::catch(|| {
            let old = self.slot.0.take();
            self.surroundings.entrance().enter(|| Effects::of_the_dead().around(|| drop(old)));
            if shutdown == Shutdown::Orderly { self.surroundings.settle_tasks() } else { Ok(()) }
        });
        self.surroundings.reboot()?;
        self.surroundings.bury_threads();
        disk.sever();
        Ok(())
    }

    /// Also says whether the new value may have missed something that the old one wrote as it was dropped. There had
    /// been so many `births` of threads before the restart.
    fn come_back(
        &mut self,
        shutdown: Shutdown,
        births: u64,
        source: &mut Source,
        request: &Request,
    ) -> Verdict<(Output, bool)> {
        let plan = self.plan.clone();
        let Some(restart) = plan.restart() else { return Ok((Output::of(Answer::Done), false)) };
        let detail =
            if request.detail == Detail::Nothing && source.is_narrated() { Detail::Whole } else { request.detail };
        let telling = Request { detail, ..Request::default() };
        let request = if detail == request.detail { request } else { &telling };
        let (output, is_stale) = if let Some((constructor, _)) = plan.reopener() {
            let mut arguments = self.arguments_of_the_start()?;
            let _no_effects = effects::enter(None);
            (self.perform(constructor, &mut *arguments, source, request, true)?, false)
        } else {
            let disk = self.surroundings.disk.clone();
            let perform = || self.perform(restart, &mut Some(()), source, request, true);
            let (output, is_stale) = disk.recovering(shutdown, || effects::restarting(&disk, perform));
            // A method that starts no threads of its own goes on with those that there are.
            if world::births() == births {
                self.surroundings.revive_threads();
            }
            (output?, is_stale)
        };
        if !self.slot.is_empty() && !output.answer.may_be_refusal() {
            return Ok((output, is_stale));
        }
        let answer = output.text().map(|text| format!(": {text}")).unwrap_or_default();
        let detail = format!("`{}` was refused, so the value cannot come back{answer}", restart.name);
        Failure { advice: Some(REFUSED_RESTART), ..Failure::of_law(detail) }.raise()
    }

    /// Clones of them, and where there are none, the same choices drawn again.
    fn arguments_of_the_start(&mut self) -> Verdict<Box<dyn Any>> {
        let (Some((constructor, reopening)), Some(first_call)) = (self.plan.reopener(), &mut self.first_call) else {
            return super::fork::unrepeatable();
        };
        let FirstCall { choices, kept, source } = &mut **first_call;
        self.surroundings.entrance().enter(|| {
            let mut arguments = constructor.body.no_arguments();
            source.follow(choices);
            source.folders.begin_call(0);
            if !constructor.body.draw(&(), source, &mut *arguments, false) {
                return Stop::Discarded(source.skip).raise();
            }
            (reopening.keeper)(&mut *arguments, kept);
            Ok(arguments)
        })
    }
}

/// A restart has no input to rule out, so its panic gets other advice than a call's.
fn recovery<T>(come_back: impl FnOnce() -> Verdict<T>) -> Verdict<T> {
    panics::catch(come_back).unwrap_or_else(|caught| match Stop::from_caught(caught, Phase::Call) {
        Stop::Failed(failure) => Failure { advice: Some(REFUSED_RESTART), ..failure }.raise(),
        stop => stop.raise(),
    })
}
