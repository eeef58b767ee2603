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
