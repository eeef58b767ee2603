//! A value that a call returned is offered to later arguments of its type.

use crate::harness::planted;
use autotest::prelude::*;

/// States the same law about a cloakroom, whatever its ticket derives and however that is handed out.
macro_rules! cloakroom {
    ($module:ident, derive($($derived:ident),*), $returned:ty, $wrap:expr) => {
        mod $module {
            use super::*;

            #[derive($($derived),*)]
            struct Ticket(usize);

            #[derive(Debug, Default, PartialEq)]
            struct Cloakroom {
                hooks: Vec<bool>,
            }

            #[autotest(cases = 100, steps = 8)]
            impl Cloakroom {
                fn hang(&mut self) -> $returned {
                    self.hooks.push(true);
                    $wrap(Ticket(self.hooks.len() - 1))
                }

                #[idempotent]
                fn brush(&mut self, ticket: &Ticket) {
                    self.hooks[ticket.0] = planted("toggles") && !self.hooks[ticket.0];
                }

                #[ensures(|old, new| old.hooks.len() == new.hooks.len())]
                fn collect(&mut self, ticket: Ticket) {
                    self.hooks[ticket.0] = false;
                    if planted("second hook falls") && ticket.0 == 1 {
                        self.hooks.pop();
                    }
                }
            }

            #[test]
            fn the_right_one_is_passed_on() {
                let report = law!(cloakroom_collect_ensures).plant("second hook falls").fails("Invariant failed.");
                report.calls(&["hang()", "hang()", "collect(Ticket(1))"]);
            }

            #[test]
            fn a_repeat_gets_the_same_one() {
                let report = law!(cloakroom_brush_idempotent).plant("toggles").fails("Idempotency failed.");
                report.calls(&["hang()", "brush(Ticket(0))"]);
            }
        }
    };
}

cloakroom!(plain, derive(Debug, Clone), Ticket, std::convert::identity);
cloakroom!(not_clone, derive(Debug), Ticket, std::convert::identity);
cloakroom!(in_a_result, derive(Debug, Clone), Result<Ticket, ()>, Ok);
cloakroom!(in_an_option, derive(Debug), Option<Ticket>, Some);

#[derive(Debug, Clone, Copy, PartialEq)]
struct End(usize);

#[derive(Debug, Default)]
struct Pipes {
    open: Vec<bool>,
    closed: usize,
}

#[autotest(cases = 100, steps = 8)]
#[invariant(|pipes| pipes.open.iter().filter(|open| !**open).count() == pipes.closed)]
impl Pipes {
    fn pair(&mut self) -> (End, End) {
        self.open.extend([true; 2]);
        (End(self.open.len() - 2), End(self.open.len() - 1))
    }

    fn close(&mut self, end: End) {
        let was_open = std::mem::take(&mut self.open[end.0]);
        self.closed += usize::from(was_open && !(planted("far end") && end.0 % 2 == 1));
    }
}

#[test]
fn every_part_of_a_tuple_is_passed_on() {
    law!(pipes_invariant).plant("far end").fails("Invariant failed.").calls(&["pair()", "close(End(1))"]);
}

#[derive(Debug, Default)]
struct Manifold {
    outlets: usize,
}

#[autotest(cases = 100, steps = 8)]
impl Manifold {
    fn fit(&mut self, #[with(0..8)] count: usize) -> Vec<End> {
        self.outlets += count;
        (0..count).map(End).collect()
    }

    #[never_panics]
    fn drain(&mut self, end: End) {
        assert!(end.0 < self.outlets && !(planted("later outlets") && end.0 >= 2));
    }
}

#[test]
fn later_items_of_a_vec_are_passed_on_and_shrunk() {
    for report in super::found(law!(manifold_drain_never_panics), "later outlets", "A call panicked.") {
        report.calls(&["fit(3)", "drain(End(2))"]);
    }
}

#[derive(Debug, Default)]
struct Bundle(usize);

#[autotest(steps = 3)]
impl Bundle {
    #[never_panics]
    fn tie(&mut self, ends: Vec<End>) -> End {
        self.0 = ends.len().min(40);
        End(self.0)
    }
}

#[test]
fn a_long_list_of_handles_that_do_not_exist_yet_is_passed_over() {
    law!(bundle_tie_never_panics).passes().says("held in 1000 cases");
}
