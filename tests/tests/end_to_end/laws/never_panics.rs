use crate::harness::{failure_of, planted};
use autotest::prelude::*;

#[derive(Debug, Default)]
struct Playlist {
    songs: Vec<u8>,
}

#[autotest(cases = 100, steps = 8)]
#[never_panics]
#[monotonic(|p| if planted("law panics") { usize::from(p.songs[0]) } else { p.songs.len() }, only(add))]
impl Playlist {
    fn add(&mut self, song: u8) {
        self.songs.push(song);
    }

    #[requires(|_| !planted("never allowed"))]
    fn remove(&mut self, at: usize) {
        if at < self.songs.len() || (planted("off by one") && at == self.songs.len() && at > 0) {
            self.songs.remove(at);
        }
    }
}

#[test]
fn a_panic_is_shrunk_and_the_search_prints_no_others() {
    let report = law!(playlist_never_panics).plant("off by one").set("RUST_BACKTRACE", "1").fails("A call panicked.");
    report.calls(&["add(0)", "remove(1)"]).says("removal index").lacks("thread '").lacks("backtrace");
}

#[test]
fn a_panic_fails_any_law_and_points_to_the_ways_out() {
    let report = law!(playlist_monotonic).plant("off by one").fails("A call panicked.");
    report.says("the last call panicked").says("with").says("requires").says("skip");
}

#[test]
fn a_panic_in_the_law_is_told_apart() {
    law!(playlist_monotonic).plant("law panics").fails("A call panicked.").says("the law's own expression");
}

#[test]
fn an_operation_that_was_never_called_makes_it_vacuous() {
    law!(playlist_never_panics).plant("never allowed").is_vacuous().says("remove");
}

#[derive(Debug, Default)]
struct Rack;

const LINE_OF_TAKE: u32 = line!() + 6;

#[autotest(cases = 10, steps = 2)]
impl Rack {
    #[never_panics]
    #[track_caller]
    fn take(&mut self) {
        assert!(!planted("empty"));
    }
}

#[test]
fn a_panic_that_blames_its_caller_is_placed_at_the_method() {
    law!(rack_take_never_panics).plant("empty").fails("A call panicked.").says(&format!("rs:{LINE_OF_TAKE}:"));
}

#[test]
#[allow(unnameable_test_items, reason = "these laws never pass, so they are kept from the test harness")]
#[allow(dead_code, reason = "nothing can call `submit`")]
fn a_start_is_not_enough_where_no_method_can_be_called() {
    trait Job {}
    struct Ticket;

    #[derive(Debug, Default)]
    struct Pool;

    #[autotest(cases = 20, steps = 4)]
    #[never_panics(name = "runs")]
    #[never_panics(except(submit), name = "admits")]
    #[never_panics(except(submit, admit), name = "starts")]
    impl Pool {
        fn submit(&self, _: &dyn Job) {}

        fn admit(&self, _: Ticket) {}
    }

    failure_of(pool_runs).headed("Vacancy failed.").says("`submit` cannot be called");
    failure_of(pool_admits).headed("Vacancy failed.").says("`admit` never ran").lacks("submit");
    pool_starts();
}
