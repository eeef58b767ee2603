//! Takes the turn from a thread that keeps it, as one does that spins, or blocks where no hook sees it.

use super::membership::in_private;
use super::scheduler::{SCHEDULER, Scheduler};
use super::table::Activity;
use std::sync::Once;
use std::thread;
use std::time::Duration;

/// Looks are counted in place of the time, so that a suspended machine or a debugger takes no turn away.
const LOOKS: u32 = 5;
/// Code that has strayed is likely to do so in each case, so the naps get shorter.
const FIRST_NAP: Duration = Duration::from_millis(25);
const SHORTEST_NAP: Duration = Duration::from_micros(200);

pub(super) fn start() {
    static STARTED: Once = Once::new();
    // Without it, a thread that strays is left to the watchdog.
    STARTED.call_once(|| drop(thread::Builder::new().name("autotest".to_owned()).spawn(|| in_private(watch))));
}

fn watch() {
    let (mut nap, mut last_turn, mut looks) = (FIRST_NAP, 0, 0);
    loop {
        thread::sleep(nap);
        let turn = SCHEDULER.table().turns;
        looks = if turn == last_turn { looks + 1 } else { 0 };
        last_turn = turn;
        if looks >= LOOKS && SCHEDULER.take_the_turn(turn) {
            nap = SHORTEST_NAP.max(nap / 2);
        }
    }
}

impl Scheduler {
    /// Has the others go on without the thread that has this `turn`, if any can.
    pub(super) fn take_the_turn(&self, turn: u64) -> bool {
        let mut table = self.table();
        let Some(holder) = table.running.filter(|_| table.turns == turn) else { return false };
        if table.driver == Some(holder) {
            if table.get(holder).is_some_and(|driver| driver.wait.is_some()) {
                return false;
            }
            table.poll_inputs();
            if table.ready.is_empty() {
                return false;
            }
        }
        table.change(holder, |thread| thread.activity = Activity::Astray);
        table.pass_the_turn();
        true
    }
}
