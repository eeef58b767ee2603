//! Which threads there are, whose turn it is, and what the others wait for. Nothing here blocks.

use super::World;
use super::grace::Suspects;
use super::scheduler::Turnstile;
use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct ThreadId {
    slot: usize,
    /// Tells it from others that have had the slot.
    pub serial: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Part {
    Driver,
    /// It makes the calls of groups, in case after case.
    Worker,
    Code,
}

pub(super) enum Awaited {
    /// A wake-up at this address that shares a bit with the mask.
    Word(usize, u32),
    Time,
    Input(Probe, Writers),
    End(ThreadId),
}

/// Says whether a socket, a pipe or a child process is ready, and really waits for that as long as it is told to.
pub(super) type Probe = Arc<dyn Fn(Option<Duration>) -> bool + Send + Sync>;

/// Who can make an input ready.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writers {
    Anyone,
    ThisProcess,
}

pub(super) enum Deadline {
    Virtual(Arc<World>, Duration),
    Real(Instant),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Activity {
    Running,
    Ready,
    Waiting,
    /// It kept the turn too long, in a call or a loop that no hook sees. The others have gone on without it.
    Astray,
}

pub(super) struct Thread {
    pub id: ThreadId,
    pub part: Part,
    pub turnstile: Arc<Turnstile>,
    pub activity: Activity,
    pub wait: Option<(Awaited, Option<Deadline>)>,
    pub has_timed_out: bool,
    /// Present while it is in no case: what its clock showed when it left the last one, and when that was.
    pub freedom: Option<(Duration, Instant)>,
    /// That of a thread of the code. A *guest* has none: it serves whichever instance is present, as a static's pool does.
    pub world: Option<Arc<World>>,
    /// What `pthread_join` knows it by, and whether that can still come.
    pub handle: usize,
    pub is_joinable: bool,
    /// A restart has left it behind.
    pub is_dead: bool,
    /// Its latest panic, unless it has gone on since.
    pub panic: Option<Box<dyn Any + Send>>,
}

impl Thread {
    pub(super) fn belongs_to(&self, world: &World) -> bool {
        self.world.as_deref().is_some_and(|own| std::ptr::eq(own, world))
    }

    /// Whether it is a free thread that may act without being woken.
    fn is_astir(&self) -> bool {
        self.freedom.is_some()
            && !matches!(self.wait, Some((Awaited::Word(..) | Awaited::Input(_, Writers::ThisProcess), None)))
    }

    /// Whether it is a free thread that a case may wake through a descriptor.
    fn is_listening(&self) -> bool {
        self.freedom.is_some() && matches!(self.wait, Some((Awaited::Input(_, Writers::ThisProcess), _)))
    }

    fn has_input(&self) -> bool {
        matches!(&self.wait, Some((Awaited::Input(probe, _), _)) if probe(Some(Duration::ZERO)))
    }
}

pub(super) struct Table {
    slots: Vec<Option<Thread>>,
    vacant: Vec<usize>,
    pub births: u64,
    /// The threads that take turns, oldest first.
    pub inside: Vec<ThreadId>,
    pub ready: VecDeque<ThreadId>,
    pub running: Option<ThreadId>,
    pub driver: Option<ThreadId>,
    pub turns: u64,
    /// At this turn the driver goes on, whoever else is ready.
    pub turn_limit: u64,
    waiters: BTreeMap<usize, Vec<ThreadId>>,
    /// The world that the driver is in.
    pub present: Option<Arc<World>>,
    /// The free threads that are listening, and how many are astir.
    listeners: Vec<ThreadId>,
    astir: usize,
    /// The threads of this case that have ended in a panic, and have not been joined.
    pub unjoined: Vec<Thread>,
    /// Are to be opened once the table is unlocked.
    pub turnstiles: Vec<Arc<Turnstile>>,
}

impl Table {
    pub(super) const fn new() -> Self {
        Self {
            slots: Vec::new(),
            vacant: Vec::new(),
            births: 0,
            inside: Vec::new(),
            ready: VecDeque::new(),
            running: None,
            driver: None,
            turns: 0,
            turn_limit: u64::MAX,
            waiters: BTreeMap::new(),
            present: None,
            listeners: Vec::new(),
            astir: 0,
            unjoined: Vec::new(),
            turnstiles: Vec::new(),
        }
    }

    pub(super) fn get(&self, id: ThreadId) -> Option<&Thread> {
        self.slots[id.slot].as_ref().filter(|thread| thread.id.serial == id.serial)
    }

    pub(super) fn change<T>(&mut self, id: ThreadId, change: impl FnOnce(&mut Thread) -> T) -> Option<T> {
        let thread = self.slots[id.slot].as_mut().filter(|thread| thread.id.serial == id.serial)?;
        self.astir -= usize::from(thread.is_astir());
        let was_listening = thread.is_listening();
        let outcome = change(thread);
        self.astir += usize::from(thread.is_astir());
        match (was_listening, thread.is_listening()) {
            (false, true) => self.listeners.push(id),
            (true, false) => self.listeners.retain(|&other| other != id),
            _ => {}
        }
        Some(outcome)
    }

    /// The world of a thread of the code, unless it is free.
    pub(super) fn world_of(&self, id: ThreadId) -> Option<Arc<World>> {
        let thread = self.get(id).filter(|thread| thread.part == Part::Code && thread.freedom.is_none())?;
        thread.world.clone().or_else(|| self.present.clone())
    }

    fn insiders(&self) -> impl Iterator<Item = &Thread> {
        self.inside.iter().filter_map(|&id| self.get(id))
    }

    /// A new thread is ready, unless it is born free.
    pub(super) fn add(
        &mut self,
        part: Part,
        world: Option<Arc<World>>,
        freedom: Option<(Duration, Instant)>,
    ) -> ThreadId {
        let slot = self.vacant.pop().unwrap_or(self.slots.len());
        self.slots.resize_with(self.slots.len().max(slot + 1), || None);
        self.births += 1;
        let id = ThreadId { slot, serial: self.births };
        self.slots[slot] = Some(Thread {
            id,
            part,
            turnstile: Arc::default(),
            activity: Activity::Running,
            wait: None,
            has_timed_out: false,
            freedom,
            world,
            handle: 0,
            is_joinable: true,
            is_dead: false,
            panic: None,
        });
        if freedom.is_some() {
            self.astir += 1;
        } else {
            self.inside.push(id);
            self.make_ready(id);
        }
        id
    }

    /// Forgets a thread. If it was waiting, it goes on as an outsider.
    pub(super) fn remove(&mut self, id: ThreadId) -> Option<Thread> {
        self.get(id)?;
        self.end_wait(id, false);
        self.leave_the_turns(id);
        let thread = self.slots[id.slot].take()?;
        self.vacant.push(id.slot);
        self.astir -= usize::from(thread.is_astir());
        self.turnstiles.push(Arc::clone(&thread.turnstile));
        let awaits_it = |other: &&Thread| matches!(other.wait, Some((Awaited::End(ended), _)) if ended == id);
        for joiner in Vec::from_iter(self.insiders().filter(awaits_it).map(|joiner| joiner.id)) {
            self.wake(joiner, false);
        }
        Some(thread)
    }

    fn leave_the_turns(&mut self, id: ThreadId) {
        self.inside.retain(|&other| other != id);
        self.ready.retain(|&other| other != id);
        if self.running == Some(id) {
            self.pass_the_turn();
        }
    }

    /// Has a thread go on by itself, on real time.
    pub(super) fn set_free(&mut self, id: ThreadId) {
        self.leave_the_turns(id);
        let reading = self.world_of(id).map(|world| world.with_clock(|clock| clock.peek()));
        let turnstile = self.change(id, |thread| {
            let now = Instant::now();
            (thread.world, thread.freedom) = (None, Some((reading.unwrap_or_default(), now)));
            if let Some((_, deadline)) = &mut thread.wait
                && let Some(Deadline::Virtual(world, due)) = deadline
            {
                *deadline = Some(Deadline::Real(now + due.saturating_sub(world.elapsed())));
            }
            Arc::clone(&thread.turnstile)
        });
        self.turnstiles.extend(turnstile);
    }

    /// Makes a guest of a thread that is not of the present world, as the case has turned out to need it.
    pub(super) fn invite(&mut self, id: ThreadId) {
        let Some(present) = self.present.clone() else { return };
        let was_free = self.change(id, |thread| {
            thread.world.take_if(|own| !Arc::ptr_eq(own, &present));
            match &mut thread.wait {
                Some((_, deadline)) => {
                    if let Some(Deadline::Real(due)) = *deadline {
                        let due = present.elapsed() + due.saturating_duration_since(Instant::now());
                        *deadline = Some(Deadline::Virtual(present, due));
                    }
                }
                None if thread.freedom.is_some() => thread.activity = Activity::Astray,
                None => {}
            }
            thread.freedom.take().is_some()
        });
        self.inside.extend((was_free == Some(true)).then_some(id));
    }

    pub(super) fn by_handle(&self, handle: usize) -> Option<ThreadId> {
        let is_it = |thread: &&Thread| thread.handle == handle;
        self.insiders().find(is_it).or_else(|| self.slots.iter().flatten().find(is_it)).map(|thread| thread.id)
    }

    /// Gives the turn to the thread that has been ready longest, or else to the driver.
    pub(super) fn pass_the_turn(&mut self) {
        let is_there = |&driver: &ThreadId| self.get(driver).is_some_and(|it| it.activity != Activity::Astray);
        let driver = self.driver.filter(is_there);
        let next = if self.turns < self.turn_limit { self.ready.pop_front() } else { None };
        self.running = next.or(driver);
        self.turns += 1;
        let turnstile = self.running.and_then(|id| {
            self.change(id, |thread| {
                thread.activity = if next.is_some() { Activity::Running } else { thread.activity };
                Arc::clone(&thread.turnstile)
            })
        });
        self.turnstiles.extend(turnstile);
    }

    pub(super) fn make_ready(&mut self, id: ThreadId) {
        self.change(id, |thread| thread.activity = Activity::Ready);
        self.ready.push_back(id);
        if self.running.is_none() {
            self.pass_the_turn();
        }
    }

    pub(super) fn begin_wait(&mut self, id: ThreadId, awaited: Awaited, deadline: Option<Deadline>) {
        match awaited {
            Awaited::Word(address, _) => self.waiters.entry(address).or_default().push(id),
            Awaited::End(other) if self.may_invite(id, other) => self.invite(other),
            Awaited::End(_) | Awaited::Time | Awaited::Input(..) => {}
        }
        self.change(id, |thread| (thread.activity, thread.wait) = (Activity::Waiting, Some((awaited, deadline))));
    }

    pub(super) fn end_wait(&mut self, id: ThreadId, has_timed_out: bool) {
        let wait = self.change(id, |thread| {
            thread.has_timed_out = has_timed_out;
            thread.wait.take()
        });
        if let Some(Some((Awaited::Word(address, _), _))) = wait
            && let Some(waiters) = self.waiters.get_mut(&address)
        {
            waiters.retain(|&other| other != id);
            if waiters.is_empty() {
                self.waiters.remove(&address);
            }
        }
    }

    pub(super) fn wake(&mut self, id: ThreadId, has_timed_out: bool) {
        self.end_wait(id, has_timed_out);
        match self.get(id).filter(|thread| thread.freedom.is_some()) {
            Some(free) => self.turnstiles.push(Arc::clone(&free.turnstile)),
            None => self.make_ready(id),
        }
    }

    pub(super) fn workers(&self) -> Vec<ThreadId> {
        self.insiders().filter(|thread| thread.part == Part::Worker).map(|thread| thread.id).collect()
    }

    /// Wakes a thread for no reason, if it waits where that may happen.
    pub(super) fn nudge(&mut self, id: ThreadId) {
        if self.get(id).is_some_and(|thread| matches!(thread.wait, Some((Awaited::Word(..), _)))) {
            self.wake(id, false);
        }
    }

    /// Any thread of the case invites a free one. Only the present instance invites one of another instance.
    fn may_invite(&self, host: ThreadId, other: ThreadId) -> bool {
        let is_free = |id| self.get(id).is_none_or(|thread| thread.freedom.is_some());
        !is_free(host) && (is_free(other) || self.get(host).is_some_and(|host| host.world.is_none()))
    }

    pub(super) fn declare_dead(&mut self, world: &World, are_dead: bool) {
        for id in Vec::from_iter(self.insiders().filter(|thread| thread.belongs_to(world)).map(|thread| thread.id)) {
            self.change(id, |thread| thread.is_dead = are_dead);
        }
    }

    pub(super) fn is_dead(&self, id: ThreadId) -> bool {
        self.get(id).is_some_and(|thread| thread.is_dead && thread.world.is_some())
    }

    /// Wakes up to `most` of those that wait at an address, and says how many that were. If the waker `is_alive`, so are they.
    pub(super) fn wake_at(
        &mut self,
        address: usize,
        mask: u32,
        most: usize,
        waker: Option<ThreadId>,
        is_alive: bool,
    ) -> usize {
        let Some(waiters) = self.waiters.get(&address) else { return 0 };
        let is_meant = |id: &ThreadId| matches!(self.get(*id), Some(Thread { wait: Some((Awaited::Word(_, bits), _)), .. }) if bits & mask != 0);
        let woken = Vec::from_iter(waiters.iter().copied().filter(is_meant).take(most));
        for &id in &woken {
            if waker.is_some_and(|waker| self.may_invite(waker, id)) {
                self.invite(id);
            }
            if is_alive && self.is_dead(id) && !waker.is_some_and(|waker| self.is_dead(waker)) {
                self.change(id, |thread| thread.is_dead = false);
            }
            self.wake(id, false);
        }
        woken.len()
    }

    fn sleepers<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (Duration, ThreadId)> {
        self.insiders().filter_map(move |thread| match &thread.wait {
            Some((_, Some(Deadline::Virtual(own, due)))) if std::ptr::eq(&**own, world) => Some((*due, thread.id)),
            _ => None,
        })
    }

    pub(super) fn timers<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Duration> {
        self.sleepers(world).map(|(due, _)| due)
    }

    pub(super) fn fire_timers(&mut self, world: &World, now: Duration) {
        let mut due = Vec::from_iter(self.sleepers(world).filter(|&(due, _)| due <= now));
        due.sort_by_key(|&(due, _)| due);
        due.into_iter().for_each(|(_, id)| self.wake(id, true));
    }

    /// Wakes the threads whose input has come.
    pub(super) fn poll_inputs(&mut self) {
        let has_input = |id: &ThreadId| self.get(*id).is_some_and(Thread::has_input);
        for id in Vec::from_iter(self.inside.iter().copied().filter(has_input)) {
            self.change(id, |thread| thread.is_dead = false);
            self.wake(id, false);
        }
        let has_input = |id: &ThreadId| self.get(*id).is_some_and(Thread::has_input);
        for id in Vec::from_iter(self.listeners.iter().copied().filter(has_input)) {
            self.invite(id);
            self.wake(id, false);
        }
    }

    pub(super) fn has_strays(&self) -> bool {
        self.insiders().any(|thread| thread.activity == Activity::Astray)
    }

    /// Who might wake a thread of the case without being given the turn.
    pub(super) fn suspects(&self) -> Suspects {
        let awaits_input = |thread: &Thread| matches!(thread.wait, Some((Awaited::Input(_, Writers::Anyone), _)));
        Suspects { own: self.has_strays(), other: self.astir > 0 || self.insiders().any(awaits_input), unseen: false }
    }

    /// Sets the threads of the code free, and forgets the engine's, unless they are kept.
    pub(super) fn end_case(&mut self, is_kept: impl Fn(&Thread) -> bool) {
        self.unjoined.clear();
        let leavers = self.insiders().filter(|thread| !is_kept(thread));
        for (id, part) in Vec::from_iter(leavers.map(|thread| (thread.id, thread.part))) {
            if part == Part::Code { self.set_free(id) } else { drop(self.remove(id)) }
        }
        self.present = None;
    }
}
