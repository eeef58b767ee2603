//! Where each job of a group stands, and who goes on next.

use super::detector::BlockDetector;
use super::group::{Payload, Start};
use super::{Decision, GroupRun, Others, Picker, Point, Segment, Stints, Until};
use std::panic::{self, AssertUnwindSafe};

/// A ready job is passed over at most about this often, so that one that spins cannot starve it.
const MOST_TURNS_MISSED: u64 = 500;

#[derive(Clone, Copy, PartialEq)]
enum JobState {
    /// At its start or at a point.
    Ready,
    /// Running or blocked.
    Absent,
    Parked,
    /// At a point, and passed over while others can move.
    Stalled,
    Ended,
}

struct Seat {
    status: JobState,
    start: Option<Start>,
    /// The last point that it is on record as reaching.
    site: Option<Point>,
    /// How its segment ended, until that is put on record.
    news: Option<Until>,
    last_turn: u64,
}

pub(super) struct State {
    seats: Vec<Seat>,
    /// The ready jobs, in rising order.
    ready: Vec<usize>,
    pub absent: usize,
    ended: Vec<usize>,
    /// The job that was given the last turn.
    current: usize,
    turns: u64,
    /// How often a job has come to a point or to its end.
    pub arrivals: u64,
    last_forced_turn: u64,
    last_resumption: u64,
    choose: Option<Picker>,
    pub detector: BlockDetector,
    has_stalled_in_vain: bool,
    trace: Option<Vec<Segment>>,
    stints: Stints,
    handovers: Vec<usize>,
    /// The first panic that escaped from a job or from the chooser.
    pub panic: Option<Payload>,
    /// Once it is set, a stranded job that wakes after all runs on freely.
    pub is_over: bool,
}

impl State {
    pub(super) fn new(choose: Picker, detector: BlockDetector, is_traced: bool) -> Self {
        Self {
            seats: Vec::new(),
            ready: Vec::new(),
            absent: 0,
            ended: Vec::new(),
            current: 0,
            turns: 0,
            arrivals: 0,
            last_forced_turn: 0,
            last_resumption: 0,
            choose: Some(choose),
            detector,
            has_stalled_in_vain: false,
            trace: is_traced.then(Vec::new),
            stints: Stints::default(),
            handovers: Vec::new(),
            panic: None,
            is_over: false,
        }
    }

    pub(super) fn seat(&mut self, start: Start, is_parked: bool) {
        let status = if is_parked { JobState::Parked } else { JobState::Ready };
        self.seats.push(Seat { status, start: Some(start), site: None, news: None, last_turn: 0 });
    }

    /// What a job is to be sent, if it has not begun.
    pub(super) fn take_start(&mut self, job: usize) -> Option<Start> {
        self.seats[job].start.take()
    }

    pub(super) fn is_held(&self, job: usize) -> bool {
        !matches!(self.seats[job].status, JobState::Absent | JobState::Ended)
    }

    fn have_all_ended(&self) -> bool {
        self.ended.len() == self.seats.len()
    }

    fn has(&self, status: JobState) -> bool {
        self.seats.iter().any(|seat| seat.status == status)
    }

    pub(super) fn has_stalled(&self) -> bool {
        self.has(JobState::Stalled)
    }

    pub(super) fn arrive(&mut self, job: usize, until: Until) {
        let seat = &mut self.seats[job];
        seat.news = Some(until);
        seat.status = match until {
            Until::Ended => JobState::Ended,
            Until::Parked => JobState::Parked,
            Until::Point(_) | Until::Blocked => JobState::Ready,
        };
        if seat.status != JobState::Ready {
            self.stints.end(job);
        }
        self.absent -= 1;
        self.arrivals += 1;
        self.detector.note_arrival(job == self.current);
    }

    pub(super) fn note_passing(&mut self, job: usize, site: Point) {
        if let Some(trace) = &mut self.trace {
            trace.push(Segment { job, from: self.seats[job].site.replace(site), until: Until::Point(site) });
        }
    }

    /// Gives a job the turn, if things have settled and one is ready. The caller must wake it.
    pub(super) fn advance(&mut self) -> Option<usize> {
        if self.absent == 0 && !self.has(JobState::Ready) {
            self.end_stall();
        }
        if self.absent > 0 && !(self.has(JobState::Ready) && self.detector.is_settled()) {
            return None;
        }
        self.record();
        let next = self.choose_next()?;
        self.turns += 1;
        self.stints.run(next);
        self.handovers.extend((self.handovers.last() != Some(&next)).then_some(next));
        let seat = &mut self.seats[next];
        // It stands as blocked unless it arrives somewhere before the next record.
        (seat.status, seat.news, seat.last_turn) = (JobState::Absent, Some(Until::Blocked), self.turns);
        (self.current, self.absent) = (next, self.absent + 1);
        self.detector.note_departure();
        Some(next)
    }

    /// Puts the news on record. A woken job races with the one that woke it, so the order is fixed here.
    fn record(&mut self) {
        self.ready.clear();
        self.record_job(self.current);
        for job in 0..self.seats.len() {
            self.record_job(job);
            if let JobState::Ready = self.seats[job].status {
                self.ready.push(job);
            }
        }
    }

    fn record_job(&mut self, job: usize) {
        let Some(seat) = self.seats.get_mut(job) else { return };
        let Some(until) = seat.news.take() else { return };
        if let Some(trace) = &mut self.trace {
            trace.push(Segment { job, from: seat.site, until });
        }
        match until {
            Until::Point(site) => seat.site = Some(site),
            Until::Ended => self.ended.push(job),
            Until::Parked => seat.site = None,
            Until::Blocked => {}
        }
    }

    fn choose_next(&mut self) -> Option<usize> {
        // The one that goes on may be spinning for it.
        if self.turns - self.last_forced_turn >= MOST_TURNS_MISSED {
            self.end_stall();
        }
        if self.ready.len() < 2 {
            return self.ready.first().copied();
        }
        if self.turns - self.last_forced_turn >= MOST_TURNS_MISSED {
            let neediest = self.ready.iter().copied().min_by_key(|&job| self.seats[job].last_turn)?;
            if self.turns - self.seats[neediest].last_turn >= MOST_TURNS_MISSED {
                self.last_forced_turn = self.turns;
                return Some(neediest);
            }
        }
        let current = match self.seats[self.current] {
            Seat { status: JobState::Ready, site: Some(site), .. } => Some((self.current, site)),
            _ => None,
        };
        let choice = Decision { current, ready: &self.ready };
        if let (Some(choose), None) = (&mut self.choose, &self.panic) {
            // Left to unwind, the chooser's panic would pass for one of the job on whose thread it ran.
            match panic::catch_unwind(AssertUnwindSafe(|| choose(&choice))) {
                Ok(turn) if self.ready.contains(&turn.job) => {
                    if turn.stalls && current.is_some() && turn.job != self.current {
                        self.seats[self.current].status = JobState::Stalled;
                    }
                    return Some(turn.job);
                }
                Ok(_) => {}
                Err(payload) => self.panic = Some(payload),
            }
        }
        Some(choice.simplest())
    }

    /// The parked jobs, if there are any, and what the others are doing.
    pub(super) fn parking(&mut self) -> Option<(Others, Vec<usize>)> {
        let parked = Vec::from_iter((0..self.seats.len()).filter(|&job| self.seats[job].status == JobState::Parked));
        if parked.is_empty() {
            return None;
        }
        let are_blocked = !self.has(JobState::Ready) && self.detector.is_settled();
        let others = match self.absent {
            0 => Others::Done,
            _ if self.is_stuck() => Others::Stuck,
            _ => Others::Busy { points: self.turns - self.last_resumption, are_blocked },
        };
        Some((others, parked))
    }

    pub(super) fn resume(&mut self, job: usize) {
        self.seats[job].status = JobState::Ready;
        self.last_resumption = self.turns;
    }

    pub(super) fn end_stall(&mut self) {
        for seat in self.seats.iter_mut().filter(|seat| seat.status == JobState::Stalled) {
            seat.status = JobState::Ready;
        }
    }

    fn is_stuck(&self) -> bool {
        self.absent > 0 && !self.has(JobState::Ready) && !self.has_stalled() && self.detector.is_stuck()
    }

    /// In a world, time has passed and no job has moved.
    pub(super) fn note_standstill(&mut self) {
        self.has_stalled_in_vain |= self.has_stalled();
        self.detector = BlockDetector::Exact { is_stuck: !self.has_stalled() };
        self.end_stall();
    }

    /// Whether nothing more can come of the group.
    pub(super) fn is_at_an_end(&self) -> bool {
        self.have_all_ended() || (self.is_stuck() && !self.has(JobState::Parked))
    }

    /// Also lets go of all that a stranded thread should not keep alive.
    pub(super) fn finish(&mut self) -> (GroupRun<()>, Option<Payload>) {
        self.record();
        (self.is_over, self.choose) = (true, None);
        let absent = self.seats.iter().enumerate().filter(|(_, seat)| seat.status == JobState::Absent);
        let overlap = GroupRun {
            results: Vec::new(),
            ended: self.ended.clone(),
            stints: std::mem::take(&mut self.stints),
            handovers: std::mem::take(&mut self.handovers),
            has_stalled_in_vain: self.has_stalled_in_vain,
            trace: self.trace.take().unwrap_or_default(),
            stuck: absent.map(|(job, seat)| (job, seat.site)).collect(),
        };
        (overlap, self.panic.take())
    }
}
