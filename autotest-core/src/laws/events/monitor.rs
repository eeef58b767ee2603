//! Keeps track of the triggers that are open. Its work is linear in the number of events.

use super::pattern::{EventRule, Key, Link, OtherType};
use super::timeline::Timeline;
use crate::host::debug_text::{self, duration};
use crate::plan::{Event, Exhibit, Failure, Stop, Vacancy, Verdict};
use std::collections::{HashMap, VecDeque};
use std::time::Duration;

/// When an event happened: at `latest`, or if it is not exact, at some time from `earliest` on.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stamp {
    pub earliest: Duration,
    pub latest: Duration,
}

impl Stamp {
    pub(super) fn at(time: Duration) -> Self {
        Self { earliest: time, latest: time }
    }
}

pub(super) struct Trigger {
    /// Its position in the log.
    pub position: usize,
    pub stamp: Stamp,
    is_open: bool,
}

/// The open triggers under each hash of a key.
#[derive(Default)]
struct Index(HashMap<u64, Vec<(Key, VecDeque<usize>)>>);

impl Index {
    fn insert(&mut self, key: Key, trigger: usize) {
        let bucket = self.0.entry(key.hash).or_default();
        match bucket.iter_mut().find(|entry| entry.0 == key) {
            Some(entry) => entry.1.push_back(trigger),
            None => bucket.push((key, [trigger].into())),
        }
    }

    fn get(&mut self, key: &Key) -> Option<&mut VecDeque<usize>> {
        self.0.get_mut(&key.hash)?.iter_mut().find(|entry| entry.0 == *key).map(|entry| &mut entry.1)
    }

    fn remove(&mut self, key: &Key) -> VecDeque<usize> {
        let Some(bucket) = self.0.get_mut(&key.hash) else { return VecDeque::new() };
        bucket.iter().position(|entry| entry.0 == *key).map(|at| bucket.swap_remove(at).1).unwrap_or_default()
    }
}

/// What all cases so far have seen.
#[derive(Default)]
struct Counts {
    events: u64,
    triggers: u64,
    answers: u64,
    deadlines_passed: u64,
    /// The triggers of cases that settled.
    settled: u64,
}

pub(super) struct Monitor {
    pub rule: EventRule,
    pub timeline: Option<Timeline>,
    /// In order of time, and so of deadline.
    pub triggers: Vec<Trigger>,
    /// When a trigger was last closed, and which.
    pub last_closed: Option<(Duration, usize)>,
    link: Link,
    unless: Option<Link>,
    /// An answer closes only the oldest trigger with its key.
    one_each: bool,
    counts: Counts,
    by_answer: Index,
    by_cancel: Index,
    /// No trigger before the first of these is open, and none before the second has its deadline ahead.
    oldest_open: usize,
    oldest_pending: usize,
    seen: usize,
    judged: bool,
    /// The text of the last event, where the log is being checked for rewriting.
    last_text: Option<String>,
}

fn other_type(_: OtherType) -> Box<Stop> {
    Box::new(Stop::Misuse("the law's patterns are about another type than the events that `events` gives".to_owned()))
}

impl Monitor {
    pub(super) fn new(rule: EventRule, link: Link, unless: Option<Link>, one_each: bool) -> Self {
        Self {
            rule,
            timeline: None,
            triggers: Vec::new(),
            last_closed: None,
            link,
            unless,
            one_each,
            counts: Counts::default(),
            by_answer: Index::default(),
            by_cancel: Index::default(),
            oldest_open: 0,
            oldest_pending: 0,
            seen: 0,
            judged: true,
            last_text: None,
        }
    }

    pub(super) fn begin(&mut self, narrated: bool, watched: bool) {
        self.triggers.clear();
        self.by_answer.0.clear();
        self.by_cancel.0.clear();
        (self.oldest_open, self.oldest_pending, self.seen, self.last_closed) = (0, 0, 0, None);
        self.timeline = narrated.then(Timeline::default);
        self.last_text = watched.then(String::new);
    }

    /// The events that follow belong to the step on this line of the report.
    pub(super) fn enter_step(&mut self, judged: bool, line: Option<usize>) {
        self.judged = judged;
        if let Some(timeline) = &mut self.timeline {
            timeline.line = line;
        }
    }

    pub(super) fn seen(&self) -> usize {
        self.seen
    }

    pub(super) fn is_trigger(&self, event: &dyn Event) -> bool {
        matches!((self.link.first)(event), Ok(Some(_)))
    }

    /// Checks that the last event seen has not been replaced, as it is in a log of limited length.
    pub(super) fn recognise(&self, event: &dyn Event) -> Verdict {
        if self.last_text.as_ref().is_some_and(|last| !debug_text::is_same(last, &debug_text::of(event))) {
            return Err(super::log_was_rewritten());
        }
        Ok(())
    }

    pub(super) fn see(&mut self, event: &dyn Event, stamp: Stamp) -> Verdict {
        // A trigger whose deadline has passed cannot be answered any more, but the report should show what came too late.
        let overdue = self.overdue(stamp.earliest);
        if let Some(timeline) = &mut self.timeline {
            timeline.add(stamp, debug_text::of(event));
        }
        if let Some(text) = &mut self.last_text {
            *text = debug_text::of(event);
        }
        self.seen += 1;
        self.counts.events += 1;
        if let Some(trigger) = overdue {
            return self.missed(trigger);
        }
        // An event does not follow itself, so it answers and cancels before it triggers.
        if self.rule != EventRule::NeverBefore {
            self.cancel(event, stamp)?;
        }
        if let Some(key) = (self.link.second)(event).map_err(other_type)? {
            self.answer(&key, stamp)?;
        }
        if self.rule == EventRule::NeverBefore {
            self.cancel(event, stamp)?;
        }
        (self.link.first)(event).map_err(other_type)?.map_or(Ok(()), |key| self.trigger(event, key, stamp))
    }

    fn cancel(&mut self, event: &dyn Event, stamp: Stamp) -> Verdict {
        let Some(unless) = &self.unless else { return Ok(()) };
        if let Some(key) = (unless.second)(event).map_err(other_type)? {
            self.by_cancel.remove(&key).into_iter().for_each(|trigger| self.close(trigger, stamp));
        }
        Ok(())
    }

    fn close(&mut self, trigger: usize, stamp: Stamp) {
        if std::mem::take(&mut self.triggers[trigger].is_open) {
            self.last_closed = Some((stamp.latest, trigger));
        }
        while self.triggers.get(self.oldest_open).is_some_and(|trigger| !trigger.is_open) {
            self.oldest_open += 1;
        }
    }

    fn answer(&mut self, key: &Key, stamp: Stamp) -> Verdict {
        self.counts.answers += 1;
        if self.one_each {
            let waiting = self.by_answer.get(key);
            let oldest = waiting
                .and_then(|waiting| std::iter::from_fn(|| waiting.pop_front()).find(|&it| self.triggers[it].is_open));
            oldest.into_iter().for_each(|trigger| self.close(trigger, stamp));
            return Ok(());
        }
        if matches!(self.rule, EventRule::Within(_) | EventRule::Eventually) {
            self.by_answer.remove(key).into_iter().for_each(|trigger| self.close(trigger, stamp));
            return Ok(());
        }
        let open = self.by_answer.get(key).and_then(|triggers| {
            while triggers.back().is_some_and(|&trigger| !self.triggers[trigger].is_open) {
                triggers.pop_back();
            }
            triggers.back().copied()
        });
        let ([first, second], position) = (self.link.texts, self.seen - 1);
        match (self.rule, open) {
            (EventRule::NeverAfter, Some(trigger)) if self.judged => {
                let earlier = self.name(self.triggers[trigger].position, first);
                self.broken(format!("{} came after {earlier}", self.name(position, second)), Some(position), None)
            }
            (EventRule::NeverBefore, None) if self.judged => self.broken(
                format!("{} came with no `{first}` before it", self.name(position, second)),
                Some(position),
                None,
            ),
            _ => Ok(()),
        }
    }

    fn trigger(&mut self, event: &dyn Event, key: Key, stamp: Stamp) -> Verdict {
        let position = self.seen - 1;
        if !self.judged && !matches!(self.rule, EventRule::NeverAfter | EventRule::NeverBefore) {
            return Ok(());
        }
        if self.rule == EventRule::Never {
            return self.broken(format!("{} happened", self.name(position, self.link.texts[0])), Some(position), None);
        }
        self.counts.triggers += 1;
        self.by_answer.insert(key, self.triggers.len());
        if let Some(key) = self.unless.as_ref().map_or(Ok(None), |unless| (unless.first)(event)).map_err(other_type)? {
            self.by_cancel.insert(key, self.triggers.len());
        }
        self.triggers.push(Trigger { position, stamp, is_open: true });
        Ok(())
    }

    /// The triggers that still owe an answer, oldest first, each with its number.
    pub(super) fn owing(&self) -> impl Iterator<Item = (usize, &Trigger)> {
        let owes = matches!(self.rule, EventRule::Within(_) | EventRule::Eventually);
        let from = if owes { self.oldest_open } else { self.triggers.len() };
        (from..).zip(&self.triggers[from..]).filter(|(_, trigger)| trigger.is_open)
    }

    pub(super) fn limit(&self) -> Option<Duration> {
        if let EventRule::Within(limit) = self.rule { Some(limit) } else { None }
    }

    fn overdue(&self, now: Duration) -> Option<usize> {
        let (limit, (number, oldest)) = (self.limit()?, self.owing().next()?);
        (oldest.stamp.latest + limit < now).then_some(number)
    }

    /// Every event up to `now` has been seen.
    pub(super) fn advance(&mut self, now: Duration) -> Verdict {
        let Some(limit) = self.limit() else { return Ok(()) };
        while self.triggers.get(self.oldest_pending).is_some_and(|trigger| trigger.stamp.latest + limit < now) {
            self.oldest_pending += 1;
            self.counts.deadlines_passed += 1;
        }
        self.overdue(now).map_or(Ok(()), |trigger| self.missed(trigger))
    }

    pub(super) fn settled(&mut self) {
        self.counts.settled += self.triggers.len() as u64;
    }

    /// Whether the clock has yet to pass any deadline in any case.
    pub(super) fn awaits_first_deadline(&self) -> bool {
        self.limit().is_some() && self.counts.deadlines_passed == 0 && !self.triggers.is_empty()
    }

    /// Fails for a trigger that was not answered in time, or at all.
    pub(super) fn missed<T>(&self, trigger: usize) -> Verdict<T> {
        let (Trigger { position, stamp, .. }, [first, second]) = (&self.triggers[trigger], self.link.texts);
        let unanswered = format!("{} was not followed by `{second}`", self.name(*position, first));
        match self.limit() {
            Some(limit) => {
                self.broken(format!("{unanswered} within {}", duration(limit)), None, Some(stamp.latest + limit))
            }
            None => self.broken(format!("{unanswered} by the time that the run had settled"), Some(*position), None),
        }
    }

    /// The event at `position` itself, or the pattern that it matched.
    fn name(&self, position: usize, pattern: &str) -> String {
        format!("`{}`", self.timeline.as_ref().map_or(pattern, |timeline| timeline.event(position)))
    }

    fn broken<T>(&self, detail: String, culprit: Option<usize>, deadline: Option<Duration>) -> Verdict<T> {
        let remark = if self.rule == EventRule::Eventually { "never answered" } else { "the law broke here" };
        let timeline =
            self.timeline.as_ref().map(|timeline| timeline.lines(culprit.map(|position| (position, remark)), deadline));
        Failure::of_law(detail).row("Events recorded", Exhibit::Block(timeline.unwrap_or_default())).raise()
    }

    /// Waits that end at an open deadline, or last as long as one.
    pub(super) fn aims(&self, now: Duration) -> Vec<Duration> {
        let Some(limit) = self.limit() else { return Vec::new() };
        let pending = self.triggers[self.oldest_pending..].iter().take(3);
        pending.map(|trigger| (trigger.stamp.latest + limit).saturating_sub(now)).chain([limit]).collect()
    }

    pub(super) fn exercised(&self) -> u64 {
        match self.rule {
            EventRule::Never => self.counts.events,
            EventRule::NeverAfter | EventRule::NeverBefore => self.counts.triggers.min(self.counts.answers),
            EventRule::Within(_) => self.counts.deadlines_passed,
            EventRule::Eventually => self.counts.settled,
        }
    }

    pub(super) fn gap(&self) -> Option<Vacancy> {
        let [first, second] = self.link.texts;
        let because = match self.counts {
            _ if self.exercised() > 0 => return None,
            Counts { events: 0, .. } => "no event was ever recorded".to_owned(),
            Counts { triggers: 0, .. } => format!("no event ever matched `{first}`"),
            _ if self.rule == EventRule::Eventually => format!("no case with a `{first}` got as far as settling"),
            _ if self.limit().is_some() => "the clock never passed a deadline".to_owned(),
            _ => format!("no event ever matched `{second}`"),
        };
        let next =
            "Check the pattern and `events`, and that some operation, or the passing of time, records such an event.";
        Some(Vacancy { because, next: next.to_owned() })
    }
}
