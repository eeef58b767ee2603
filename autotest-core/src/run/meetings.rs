//! What the search is told of a group: which operations met in it, and at which addresses.

use super::Call;
use super::overlap::Overlap;
use crate::draw::effects::{self, Act, Played};
use crate::draw::{Contest, Feedback, Meeting};
use crate::tape::hash::combine;

/// Later turns of a call are told apart only by their order of magnitude.
const EXACT_TURNS: u32 = 32;

fn roughly(turn: u32) -> u64 {
    if turn <= EXACT_TURNS { turn } else { EXACT_TURNS + turn.ilog2() }.into()
}

pub(super) fn tell(played: &[(Call, Played)], overlap: &Overlap, feedback: &mut Feedback) {
    let is_contested = effects::contested(&Vec::from_iter(played.iter().map(|(_, played)| &played.accesses[..])));
    let company = played.iter().fold(0_u64, |sum, (call, _)| sum.wrapping_add(combine(1, call.operation as u64)));
    let contests = feedback.contests.len();
    for (nth, (call, played)) in played.iter().enumerate() {
        let role = combine(combine(company, call.operation as u64), (nth == 0).into());
        for (turn, _) in (0..).zip(&played.accesses).filter(|(_, access)| is_contested(**access)) {
            feedback.contests.push(Contest { position: call.position, turn });
            feedback.encounters.push(combine(role, roughly(turn)));
            if played.met.iter().any(|met| met.effect.atomic_turn() == Some(turn)) {
                feedback.encounters.push(combine(!role, roughly(turn)));
            }
        }
    }
    let switches = played
        .iter()
        .flat_map(|(_, played)| &played.met)
        .filter(|met| matches!(met.effect.act, Act::Switch | Act::Stall));
    // Each call begins once, and goes on once after each switch. Any other handover is down to a wait.
    let has_waited = overlap.handovers.len() > played.len() + switches.count();
    let is_contended = has_waited || overlap.has_suspended || feedback.contests.len() > contests;
    if overlap.stints.did_overlap() {
        let meeting = |(other, _): &(Call, Played)| Meeting {
            operations: (played[0].0.operation, other.operation),
            is_contended,
        };
        feedback.meetings.extend(played[1..].iter().map(meeting));
    }
}
