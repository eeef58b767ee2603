//! A bug at a queue depth of 20, where two of the four operations undo the climb.

use super::peers::{Machine, check, peer_tests};
use autotest::prelude::*;
use chaos_theory::Source;
use proptest::{arbitrary::any, prop_oneof, strategy::Just, strategy::Strategy};
use quickcheck::{Arbitrary, Gen};
use rand::{RngExt, rngs::SmallRng};
use std::collections::VecDeque;

const PAGE_LENGTH: usize = 20;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Backlog {
    jobs: VecDeque<u32>,
    depth: usize,
}

#[autotest]
#[invariant(Self::depth_is_right, name = "by_autotest")]
impl Backlog {
    /// The bug: the job that fills a page is lost.
    pub fn submit(&mut self, job: u32) {
        self.jobs.push_back(job);
        self.jobs.truncate(PAGE_LENGTH - 1);
        self.depth += 1;
    }

    pub fn take(&mut self) -> Option<u32> {
        let job = self.jobs.pop_front()?;
        self.depth -= 1;
        Some(job)
    }

    pub fn postpone(&mut self) -> Option<()> {
        let job = self.jobs.pop_front()?;
        self.jobs.push_back(job);
        Some(())
    }

    pub fn purge(&mut self) {
        self.jobs.clear();
        self.depth = 0;
    }

    pub fn depth_is_right(&self) -> bool {
        self.depth == self.jobs.len()
    }
}

#[derive(Debug, Clone)]
pub enum Call {
    Submit(u32),
    Take,
    Postpone,
    Purge,
}

fn call(index: usize, job: impl FnOnce() -> u32) -> Call {
    match index {
        0 => Call::Submit(job()),
        1 => Call::Take,
        2 => Call::Postpone,
        _ => Call::Purge,
    }
}

impl Machine for Backlog {
    type Call = Call;

    fn apply(&mut self, call: Call) -> bool {
        let mut accepted = true;
        match call {
            Call::Submit(job) => self.submit(job),
            Call::Take => accepted = self.take().is_some(),
            Call::Postpone => accepted = self.postpone().is_some(),
            Call::Purge => self.purge(),
        }
        check(self.depth_is_right());
        accepted
    }

    fn hand_call(rng: &mut SmallRng) -> Call {
        call(rng.random_range(0..4), || rng.random())
    }

    fn proptest_call() -> impl Strategy<Value = Call> {
        prop_oneof![any::<u32>().prop_map(Call::Submit), Just(Call::Take), Just(Call::Postpone), Just(Call::Purge)]
    }

    fn quickcheck_call(source: &mut Gen) -> Call {
        call(*source.choose(&[0, 1, 2, 3]).unwrap(), || u32::arbitrary(source))
    }

    fn chaos_theory_call(source: &mut Source) -> Call {
        let names = ["submit", "take", "postpone", "purge"];
        source.select("call", &names, |source, _, index| call(index, || source.any("job")))
    }
}

peer_tests!(Backlog);
