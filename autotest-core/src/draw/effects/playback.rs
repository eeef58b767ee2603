//! Plays a script while its call runs. The user's code finds it through the thread.

use super::atomics::{Access, AtomicLog};
use super::dead::DeadAttempts;
use super::files::FileLog;
use super::places::{Extent, Places};
use super::{
    ANYWHERE, AT_FILES, Act, CodeStats, Effect, IN_MACROS, LAST_TURN, OUTSIDE_MACROS, Script, sharing, warm_up,
};
use crate::draw::{Constants, Input, Mode, Source};
use crate::host::instruments::places;
use crate::host::{Site, panics};
use crate::tape::{Choice, hash};
use crate::world;
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

/// After this many values in one call, `choose` gives the simplest, so that a loop on it ends.
const MOST_CHOSEN: u32 = 64;
/// A call of a group that suspends this often has another go on, as it may be spinning.
pub(super) const SPIN: u32 = 200;

thread_local! {
    static CURRENT: RefCell<Option<Effects>> = const { RefCell::new(None) };
    /// Whether the current effects do anything at a point. Most points ask only this.
    static MINDS_POINTS: Cell<bool> = const { Cell::new(false) };
    static HAS_ATTEMPTED: Cell<bool> = const { Cell::new(false) };
    static HAS_CHOSEN: Cell<bool> = const { Cell::new(false) };
    static HAS_TASK_AWAITED: Cell<bool> = const { Cell::new(false) };
}

/// The same two for the threads of a world.
static THREAD_HAS_ATTEMPTED: AtomicBool = AtomicBool::new(false);
static THREAD_HAS_CHOSEN: AtomicBool = AtomicBool::new(false);

/// An effect that has happened, and where.
#[derive(Debug, Clone)]
pub(crate) struct Met {
    pub effect: Effect,
    /// The function, or what `fault` was told.
    pub name: String,
    pub file: &'static str,
    pub line: u32,
    /// What the call had done to its files before a crash, if the case is being put into words.
    pub deeds: Vec<String>,
}

#[derive(Default)]
pub(super) struct Playback {
    pub script: Script,
    met: Vec<Met>,
    /// How many of those, and which turns, earlier pieces of a wait have had.
    cut: (usize, Vec<(Act, u32, u32)>),
    /// A cancellation or a crash.
    pub halt: Option<Act>,
    /// It has crashed, and the value has been restarted.
    is_restarted: bool,
    pub files: FileLog,
    pub atomics: AtomicLog,
    places: Places,
    extent: Extent,
    /// The crash was due at a place that may be in the initialiser of a static.
    is_crash_put_off: bool,
    dead_attempts: DeadAttempts,
    /// Where the call last came to an `.await`.
    awaiting: Option<Site>,
    /// Present while the points that an async call passes are wanted.
    trail: Option<Vec<Site>>,
    /// Which of the others an async call has just given way to.
    gave_way: Option<usize>,
    has_attempts: bool,
    has_choices: bool,
}

/// What came of a script.
pub(crate) struct Played {
    pub met: Vec<Met>,
    /// Has the call meet just the same again.
    pub script: Script,
    pub has_crashed: bool,
    /// Whether a fault in the script has not come about.
    pub has_missed_a_fault: bool,
    /// Its atomic operations, if it was part of a group in an instrumented build.
    pub accesses: Vec<Access>,
    pub extent: Extent,
    /// A function that ran after the crash, as a destructor kept on retrying it.
    pub let_through: Option<String>,
}

struct Shared {
    /// A bit for each act that the script has, so that most points need no lock.
    acts: AtomicU32,
    constants: Arc<Constants>,
    playback: Mutex<Playback>,
}

/// The effects of one running call.
#[derive(Clone)]
pub(crate) struct Effects(Arc<Shared>);

/// Puts back the effects that were current before.
pub(crate) struct EnteredEffects(Option<Effects>);

impl Drop for EnteredEffects {
    fn drop(&mut self) {
        make_current(self.0.take());
    }
}

/// Has the code on this thread meet these effects, or none, until the result is dropped.
pub(crate) fn enter(effects: Option<Effects>) -> EnteredEffects {
    EnteredEffects(make_current(effects))
}

pub(super) fn make_current(effects: Option<Effects>) -> Option<Effects> {
    MINDS_POINTS.set(matches!(&effects, Some(it) if it.expects(Act::Crash) || it.expects(Act::LoseReply)));
    CURRENT.replace(effects)
}

/// Passes a point. True if the call that this thread is in crashes there.
pub(crate) fn crashes_at(site: &Site) -> bool {
    MINDS_POINTS.get() && !panics::is_unwinding() && current(false).is_some_and(|effects| effects.crashes_at(site))
}

/// Whether the call that this thread is in is to crash.
pub(crate) fn may_crash() -> bool {
    MINDS_POINTS.get() && current(false).is_some_and(|effects| effects.expects(Act::Crash))
}

/// The effects of the call that this thread is in. `is_attempt` says that the asker could fail.
pub(crate) fn current(is_attempt: bool) -> Option<Effects> {
    if is_attempt {
        HAS_ATTEMPTED.set(true);
    }
    if world::is_thread_of_the_code() {
        THREAD_HAS_ATTEMPTED.fetch_or(is_attempt, Relaxed);
        return sharing::shared();
    }
    // A destructor may run after the thread's own values have gone.
    CURRENT.try_with(|current| current.borrow().clone()).ok()?
}

/// Passes an `.await` in a spawned task. True if that is to let the other tasks go on first.
pub(crate) fn task_gives_way(site: &Site) -> bool {
    HAS_TASK_AWAITED.set(true);
    current(false).is_some_and(|effects| effects.expects(Act::GiveWay) && effects.gives_way(site).is_some())
}

/// Learns whether code on this thread could have failed, or has chosen, since the last look.
pub(crate) fn take_sightings(stats: &mut CodeStats) {
    stats.has_attempts |= HAS_ATTEMPTED.take();
    stats.has_choices |= HAS_CHOSEN.take();
    stats.has_company |= HAS_TASK_AWAITED.take();
    stats.has_files = world::Usage::FileOperation.is_seen();
    if world::Usage::Threads.is_seen() {
        stats.has_company = true;
        stats.has_attempts |= THREAD_HAS_ATTEMPTED.load(Relaxed);
        stats.has_choices |= THREAD_HAS_CHOSEN.load(Relaxed);
    }
}

impl Playback {
    fn count(&mut self, occasion: Act, function: u32) -> u32 {
        let turns = &mut self.script.turns;
        for known in &mut *turns {
            if known.0 == occasion && known.1 == function {
                known.2 += 1;
                return known.2 - 1;
            }
        }
        turns.push((occasion, function, 1));
        0
    }

    /// Counts an occasion, and gives its turn and the effect that is due there, both by its function.
    pub(super) fn due(&mut self, occasion: Act, function: u32) -> (u32, Option<Effect>) {
        let overall = self.count(occasion, ANYWHERE);
        let turn = if function == ANYWHERE { overall } else { self.count(occasion, function) };
        for effect in &self.script.effects {
            let is_now = (effect.function == ANYWHERE && effect.turn == overall)
                || (effect.function == function && effect.turn == turn);
            if is_now && effect.act.occasion() == occasion {
                return (turn, Some(Effect { function, turn, ..effect.clone() }));
            }
        }
        (turn, None)
    }

    pub(super) fn note(&mut self, effect: Effect, name: &str, site: &Site) {
        let deeds = if effect.act.is_of_a_restart() { self.files.take_deeds(effect.act) } else { Vec::new() };
        self.met.push(Met { effect, name: name.to_owned(), file: site.file, line: site.line, deeds });
    }

    /// Whether the call halts here.
    fn halts(&mut self, act: Act, counted_as: u32, site: &Site) -> bool {
        self.extent.add(site);
        let (turn, mut due) = self.due(act, counted_as);
        if act == Act::Crash && self.places.visit(site, &self.script.effects) {
            due = Some(Effect { function: counted_as, ..Effect::new(act, turn) });
        }
        let Some(effect) = due.filter(|_| self.halt.is_none()) else { return false };
        if act == Act::Crash && (self.is_crash_put_off || !warm_up::allows_crash(site)) {
            self.is_crash_put_off = true;
            return false;
        }
        self.note(effect, site.function, site);
        self.halt = Some(act);
        true
    }

    /// Whether the call crashes here, or has caught its crash and must crash again.
    fn crashes_at(&mut self, site: &Site) -> bool {
        match self.halt {
            // A shield hides whether this is a destructor that the crash runs.
            Some(Act::Crash) => std::mem::take(&mut self.files.owes_unwinding) || !panics::is_shielded(),
            _ => self.halts(Act::Crash, function_of(site), site),
        }
    }

    /// Gives the turn, and the effect that has come about there.
    fn switch(&mut self, site: Option<&Site>) -> (u32, Option<Effect>) {
        if site.is_some_and(places::is_atomic) {
            let effect = self.atomics.due.take().inspect(|effect| self.note(effect.clone(), "", &NOWHERE));
            return (0, effect);
        }
        site.inspect(|site| self.extent.add(site));
        let function = if site.is_some_and(|site| site.is_in_macro) { IN_MACROS } else { OUTSIDE_MACROS };
        let (turn, mut effect) = self.due(Act::Switch, function);
        if site.is_none() && effect.is_none() {
            let last = self.script.effects.iter().find(|effect| effect.act == Act::Switch && effect.turn == LAST_TURN);
            effect = last.map(|last| Effect { function, turn, ..last.clone() });
        }
        effect.iter().for_each(|effect| self.note(effect.clone(), "", &NOWHERE));
        (turn, effect)
    }
}

/// What the turns of a cancellation or a crash at the site are counted by.
fn function_of(site: &Site) -> u32 {
    hash::name(site.function) + if site.is_in_macro { IN_MACROS } else { 0 }
}

fn crash_among<'a>(mut effects: impl Iterator<Item = &'a Effect>) -> Option<(u32, u32)> {
    effects.find(|effect| effect.act == Act::Crash).map(|crash| (crash.function, crash.turn))
}

pub(super) const NOWHERE: Site = Site::new("", "", 0);

impl Effects {
    pub(crate) fn new(script: Script, constants: Arc<Constants>) -> Self {
        let acts = script.effects.iter().fold(0_u32, |acts, effect| acts | 1 << effect.act.occasion() as u8);
        let mut playback = Playback { cut: (0, script.turns.clone()), script, ..Playback::default() };
        // These wait for no occasion.
        for act in [Act::Join, Act::DeferTasks, Act::OnThreads, Act::WakeEarly] {
            if acts & 1 << act as u8 != 0 {
                playback.note(Effect::new(act, 0), "", &NOWHERE);
            }
        }
        Self(Arc::new(Shared { acts: acts.into(), constants, playback: Mutex::new(playback) }))
    }

    /// Those of a process that has died: no attempt gets through.
    pub(crate) fn of_the_dead() -> Self {
        let effects = Self::new(Script::default(), Arc::default());
        effects.playback().halt = Some(Act::Crash);
        effects
    }

    pub(super) fn playback(&self) -> MutexGuard<'_, Playback> {
        world::lock(&self.0.playback)
    }

    /// An allocator may make an atomic operation while this very thread holds the lock.
    pub(super) fn playback_unless_held(&self) -> Option<MutexGuard<'_, Playback>> {
        self.0.playback.try_lock().ok()
    }

    /// Whether the script has such an effect.
    pub(crate) fn expects(&self, act: Act) -> bool {
        self.0.acts.load(Relaxed) & 1 << act as u8 != 0
    }

    pub(crate) fn halt(&self) -> Option<Act> {
        self.playback().halt
    }

    fn crashes_at(&self, site: &Site) -> bool {
        // No script has a bit for this act, so it stands for the trail.
        if self.expects(Act::LoseReply) {
            self.playback().trail.iter_mut().for_each(|trail| trail.push(*site));
        }
        let crashes = self.expects(Act::Crash) && self.playback().crashes_at(site);
        if crashes {
            self.freeze_files();
        }
        crashes
    }

    /// Whether it has crashed, and is yet to be restarted. If so, a new process meets what is left of the script.
    pub(crate) fn take_crash(&self) -> bool {
        let mut playback = self.playback();
        let has_crashed = playback.halt.take_if(|halt| *halt == Act::Crash).is_some();
        playback.is_restarted |= has_crashed;
        has_crashed
    }

    /// Whether the call has gone on past its crash, so that the case must start again.
    pub(crate) fn is_crash_put_off(&self) -> bool {
        self.playback().is_crash_put_off
    }

    /// The function and the turn of the crash in the script.
    pub(crate) fn scripted_crash(&self) -> Option<(u32, u32)> {
        self.expects(Act::Crash).then(|| crash_among(self.playback().script.effects.iter()))?
    }

    /// The function and the turn of the crash that has come.
    pub(crate) fn met_crash(&self) -> Option<(u32, u32)> {
        crash_among(self.playback().met.iter().map(|met| &met.effect))
    }

    /// Whether the attempt that has just been kept from running is to claim success.
    pub(crate) fn feigns_success(&self) -> bool {
        std::mem::take(&mut self.playback().dead_attempts.feigns_success)
    }

    /// Begins an attempt, and gives the fault that it is to meet. That counts once it is [`Self::met`].
    pub(crate) fn attempt(&self, name: &str) -> Option<(Act, u32)> {
        let mut playback = self.playback();
        playback.has_attempts = true;
        if playback.halt == Some(Act::Crash) {
            return playback.dead_attempts.refuses(name).then_some((Act::Crash, 0));
        }
        if !self.expects(Act::Fail) {
            return None;
        }
        playback.due(Act::Fail, hash::name(name)).1.map(|effect| (effect.act, effect.turn))
    }

    pub(crate) fn met(&self, act: Act, turn: u32, name: &str, site: &Site) {
        self.playback().note(Effect { function: hash::name(name), ..Effect::new(act, turn) }, name, site);
    }

    /// Comes to an `.await` of the call itself. True if it must suspend there.
    pub(crate) fn suspends_at(&self, site: &Site) -> bool {
        let mut playback = self.playback();
        playback.awaiting = Some(*site);
        if playback.halt == Some(Act::Cancel)
            || (self.expects(Act::Cancel) && playback.halts(Act::Cancel, function_of(site), site))
        {
            return true;
        }
        if !self.expects(Act::Join) {
            return false;
        }
        let (turn, switch) = playback.switch(Some(site));
        let whom = switch.as_ref().map(Effect::whom);
        playback.gave_way = whom.or((turn % SPIN == SPIN - 1).then_some((turn / SPIN) as usize)).or(playback.gave_way);
        playback.gave_way.is_some()
    }

    /// The call's future is pending. True if it is to be dropped.
    pub(crate) fn ends_pending(&self) -> bool {
        let mut playback = self.playback();
        let site = playback.awaiting.unwrap_or(NOWHERE);
        playback.halt.is_some()
            || (self.expects(Act::Cancel) && playback.halts(Act::Cancel, hash::name("(pending)"), &site))
    }

    /// Makes the call one of a group, whose points are kept if it `is_traced`.
    pub(crate) fn in_group(self, is_traced: bool) -> Self {
        self.0.acts.fetch_or(1 << Act::Join as u8 | u32::from(is_traced) << Act::LoseReply as u8, Relaxed);
        self.playback().trail = is_traced.then(Vec::new);
        self
    }

    /// Counts a moment at which another call could go on. If one is to, this says which of the others, and whether this
    /// call stalls. There is no `site` if this call has ended or blocked.
    pub(crate) fn switch(&self, site: Option<&Site>) -> Option<(usize, bool)> {
        self.playback().switch(site).1.map(|switch| (switch.whom(), switch.act == Act::Stall))
    }

    /// Counts a point at which another thread or task could go on. If one is to, this says which.
    pub(super) fn gives_way(&self, site: &Site) -> Option<usize> {
        let mut playback = self.playback();
        let effect = playback.due(Act::GiveWay, ANYWHERE).1?;
        let whom = effect.whom();
        playback.note(effect, site.function, site);
        Some(whom)
    }

    /// To whom the call has given way at the `.await` where it has just suspended, and the points that it has passed on its way.
    pub(crate) fn take_progress(&self) -> (Option<usize>, Vec<Site>) {
        let mut playback = self.playback();
        (playback.gave_way.take(), playback.trail.as_mut().map(std::mem::take).unwrap_or_default())
    }

    pub(crate) fn awaiting(&self) -> Option<Site> {
        self.playback().awaiting
    }

    /// Has `draw` make a value for `choose`, which gives the simplest where there are no `effects`.
    pub(crate) fn choose<T>(effects: Option<&Self>, site: &Site, draw: impl FnOnce(&mut Source) -> T) -> T {
        HAS_CHOSEN.set(true);
        THREAD_HAS_CHOSEN.fetch_or(world::is_thread_of_the_code(), Relaxed);
        let (mut source, turn) = Self::source_for_choice(effects);
        let value = draw(&mut source);
        if let (Some(effects), Some(turn)) = (effects, turn) {
            effects.playback().note(
                Effect { value: source.tape().to_vec(), ..Effect::new(Act::Choose, turn) },
                "choose",
                site,
            );
        }
        value
    }

    /// The turn is absent where the value is not to be recorded.
    fn source_for_choice(effects: Option<&Self>) -> (Source, Option<u32>) {
        let (mut input, mut recorded) = (Input::following(&[], Mode::Shrink), None);
        if let Some(mut playback) = effects.map(Self::playback) {
            playback.has_choices = true;
            match (playback.due(Act::Choose, ANYWHERE), playback.script.seed) {
                ((turn, Some(effect)), _) => (input.tape, recorded) = (Some(effect.value.into()), Some(turn)),
                ((turn @ ..MOST_CHOSEN, None), Some(seed)) => {
                    (input.tape, input.mode, input.seed, recorded) =
                        (None, Mode::Search, hash::combine(seed, turn.into()), Some(turn));
                    input.profile.extremes = false;
                }
                _ => {}
            }
        }
        let mut source = Source::new(effects.map(|effects| effects.0.constants.clone()).unwrap_or_default());
        source.begin(&input, false);
        (source, recorded)
    }

    /// What has happened since this was last asked, as a script that repeats it.
    pub(crate) fn cut(&self) -> Script {
        let mut playback = self.playback();
        let next = (playback.met.len(), playback.script.turns.clone());
        let (from, turns) = std::mem::replace(&mut playback.cut, next);
        Script { effects: playback.met[from..].iter().map(|met| met.effect.clone()).collect(), seed: None, turns }
    }

    /// Ends the call, and adds what it has shown of its `operation` to the `stats`.
    pub(crate) fn close(self, operation: usize, is_method: bool, stats: &mut CodeStats) -> Played {
        let playback = &mut *self.playback();
        stats.has_attempts |= playback.has_attempts;
        stats.has_choices |= playback.has_choices;
        for &(act, function, occasions) in &playback.script.turns {
            if function == AT_FILES {
                stats.learn_file_operations(operation, act, occasions);
            } else if is_method {
                stats.learn_length(operation, act, occasions);
            }
        }
        stats.learn_extent(operation, playback.places.count(), playback.atomics.count);
        let met = std::mem::take(&mut playback.met);
        let script = Script { effects: met.iter().map(|met| met.effect.clone()).collect(), ..Script::default() };
        let faults = |script: &Script| script.effects.iter().filter(|effect| effect.act.is_fault()).count();
        let has_missed_a_fault = faults(&playback.script) > faults(&script);
        let let_through = playback.dead_attempts.let_through.take();
        Played {
            met,
            script,
            accesses: std::mem::take(&mut playback.atomics.accesses),
            extent: playback.extent,
            let_through,
            has_crashed: playback.is_restarted || playback.halt == Some(Act::Crash),
            has_missed_a_fault,
        }
    }
}

impl Met {
    /// The choices of the value that was chosen.
    pub(crate) fn value(&self) -> &[Choice] {
        &self.effect.value
    }
}
