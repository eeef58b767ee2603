//! When each job of a group was under way.

/// A job's run from its start or its resumption until it parked or ended. Times count such moments.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Stint {
    pub job: usize,
    pub began: usize,
    pub ended: usize,
}

/// The stints of a group, in the order that they began.
#[derive(Debug, Clone, Default)]
pub(crate) struct Stints {
    pub all: Vec<Stint>,
    now: usize,
}

impl Stints {
    const OPEN: usize = usize::MAX;

    /// The job runs, which begins a stint unless it is in one.
    pub(crate) fn run(&mut self, job: usize) {
        if self.open(job).is_none() {
            self.now += 1;
            self.all.push(Stint { job, began: self.now, ended: Self::OPEN });
        }
    }

    pub(crate) fn end(&mut self, job: usize) {
        self.now += 1;
        if let Some(at) = self.open(job) {
            self.all[at].ended = self.now;
        }
    }

    /// Whether one began while another was under way.
    pub(crate) fn did_overlap(&self) -> bool {
        self.all.windows(2).any(|pair| pair[1].began < pair[0].ended)
    }

    fn open(&self, job: usize) -> Option<usize> {
        self.all.iter().position(|stint| stint.job == job && stint.ended == Self::OPEN)
    }
}
