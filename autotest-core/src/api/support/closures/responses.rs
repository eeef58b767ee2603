//! All that one closure can do, as it is drawn: a List of responses, or of ranks.

use super::ClosureType;
use super::dialogue::Dialogue;
use super::habit::{Habit, Question};
use super::supplier::{Mould, Remaker, Replacements, Supplier, mould_of, text_of};
use crate::draw::{Mode, Source};
use crate::gens;
use crate::host::Site;
use crate::plan::Shower;
use crate::tape::{Choice, Kind, order};
use std::cmp::Ordering;
use std::sync::Arc;

/// The most responses that inputs are spread over, and the most that come in turn.
const MOST_CLASSES: usize = 8;
const MOST_IN_TURN: usize = 32;
/// A retry that has not given up after so many calls is meant to go on until it succeeds.
const LONGEST_RETRY: usize = 128;
/// One input in so many is answered from the reserve, so that a search for a free name ends. It is a prime.
const RARE_INPUT: u64 = 1021;
// Probabilities are out of 256.
/// Responses come in runs, as many failures in a row would be rare by chance. Each then repeats the one before.
const HAS_RUNS: u8 = 128;
const REPEATS: u8 = 200;

/// What a closure does in one call.
pub struct Response {
    answer: Mould,
    /// What it leaves in its `&mut` inputs, by their positions.
    writes: Vec<(usize, Mould)>,
    /// Where its future waits, if it does.
    pub(super) pause: Option<&'static Site>,
    /// Empty unless the case is being put into words.
    text: String,
}

pub(super) struct Responses {
    pub habit: Habit,
    of: &'static ClosureType,
    /// Of a comparison, those for less, equal and greater.
    all: Vec<Arc<Response>>,
    ranks: Vec<usize>,
    /// Present if answers can be made beyond those that were drawn.
    reserve: Option<Reserve>,
    dialogue: Option<Arc<Dialogue>>,
}

/// The simplest value of each variant in turn, or each number. So a loop ends whatever it waits for.
struct Reserve {
    remake: Remaker,
    show: Option<Shower>,
    /// The first choice of some answer.
    root: Choice,
}

/// Whether it is a `bool`, an `Option` or the like, on which a loop may end.
fn is_a_decision(root: &Choice) -> bool {
    matches!(root.kind, Kind::Variant | Kind::Pick)
}

impl Response {
    pub fn answer<T: 'static>(&self) -> T {
        *(self.answer)().downcast().expect("a closure gives the type that was drawn for it")
    }

    pub(super) fn written<T: 'static>(&self, input: usize) -> Option<T> {
        let (_, mould) = self.writes.iter().find(|write| write.0 == input)?;
        mould().downcast().ok().map(|value| *value)
    }

    fn plain(answer: Mould, text: String, of: &ClosureType) -> Arc<Self> {
        let text = if of.gives_a_future { format!("async {{ {text} }}") } else { text };
        Arc::new(Self { answer, writes: Vec::new(), pause: None, text })
    }

    /// A Group of the answer, an `Option` for each of the `writes`, and whether its future waits.
    fn draw(
        source: &mut Source,
        of: &'static ClosureType,
        answers: &Supplier<'_>,
        writes: &[(usize, Supplier<'_>)],
        has_words: bool,
    ) -> Option<Self> {
        source.group(|source| {
            let (answer, text) = answers.draw(source, has_words)?;
            let (mut written, mut statements) = (Vec::new(), Vec::new());
            for (input, values) in writes {
                if let Some(drawn) = gens::optional(source, |source| values.draw(source, has_words)) {
                    let (mould, text) = drawn?;
                    written.push((*input, mould));
                    statements.extend(has_words.then(|| format!("*{} = {text};", Dialogue::name_of(*input))));
                }
            }
            let pause = (of.gives_a_future && source.boolean()).then_some(&of.site);
            statements.extend((has_words && pause.is_some()).then(|| "yield_now().await;".to_owned()));
            let text = if has_words { Dialogue::body(statements, text, of.gives_a_future) } else { text };
            Some(Self { answer, writes: written, pause, text })
        })
    }
}

impl Responses {
    pub(super) fn draw(
        source: &mut Source,
        of: &'static ClosureType,
        answers: &Supplier<'_>,
        writes: Vec<(usize, Replacements)>,
    ) -> Option<Self> {
        let (at, habit) = (source.position(), Habit::of(of, source.argument_name(), answers));
        let has_words = source.is_narrated() || Dialogue::is_any_open();
        let mut responses = Self { habit, of, all: Vec::new(), ranks: Vec::new(), reserve: None, dialogue: None };
        if habit.compares() {
            responses.draw_ranks(source, answers);
        } else {
            // What only asks about two values leaves them as they are.
            let is_question = of.takes_a_pair && answers.gives::<bool>();
            let mut possible = Vec::new();
            for (input, replacements) in writes.into_iter().filter(|_| !is_question) {
                match replacements {
                    Ok(values) => possible.push((input, values)),
                    Err(ty) if source.never_written.contains(&ty) => {}
                    Err(ty) => source.never_written.push(ty),
                }
            }
            responses.draw_all(source, answers, &possible, has_words)?;
        }
        if has_words {
            let texts = Vec::from_iter(responses.all.iter().map(|response| response.text.as_str()));
            responses.dialogue = Dialogue::of(source, at, of, &texts);
        }
        Some(responses)
    }

    fn draw_ranks(&mut self, source: &mut Source, answers: &Supplier<'_>) {
        // The two differ on the tape, so that a token goes stale if a new name turns one into the other.
        let is_order = self.habit == Habit::Order;
        let rank = |source: &mut Source| if is_order { source.draw(0..8_u8).into() } else { source.pick(4) };
        self.ranks = source.items(1, MOST_CLASSES, rank);
        let response = |ordering: Ordering| {
            let answer = match () {
                () if answers.gives::<Ordering>() => mould_of(ordering),
                () if answers.gives::<bool>() => mould_of(if is_order { ordering.is_lt() } else { ordering.is_eq() }),
                () => mould_of(Some(ordering)),
            };
            let text = text_of(&*answer(), answers.show);
            Response::plain(answer, text, self.of)
        };
        self.all = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(response).into();
    }

    fn draw_all(
        &mut self,
        source: &mut Source,
        answers: &Supplier<'_>,
        writes: &[(usize, Supplier<'_>)],
        has_words: bool,
    ) -> Option<()> {
        let of = self.of;
        let most = match self.habit.has_turns() {
            _ if answers.gives::<()>() && writes.is_empty() && !of.gives_a_future => 1,
            true => MOST_IN_TURN,
            false if of.inputs.is_empty() => 1,
            false => MOST_CLASSES,
        };
        let has_runs = self.habit.has_turns() && source.is_free() && source.chooser.rng.chance(HAS_RUNS);
        let (mut latest, mut has_failed) = (None, false);
        let all = source.items(1, most, |source| {
            let draw = |source: &mut Source| Response::draw(source, of, answers, writes, has_words).map(Arc::new);
            let response = match latest.replace(source.position()) {
                _ if has_failed => None,
                Some(before) if has_runs && source.chooser.rng.chance(REPEATS) => source.following_own(before, draw),
                _ => draw(source),
            };
            has_failed = response.is_none();
            response
        });
        self.all = all.into_iter().collect::<Option<_>>()?;
        let root =
            source.tape().get(latest? + 1).filter(|root| most > 1 && (self.habit.has_turns() || is_a_decision(root)));
        self.reserve =
            root.and_then(|&root| Some(Reserve { remake: answers.remaker(source)?, show: answers.show, root }));
        Some(())
    }

    /// Whether it has any use for the text of its inputs.
    pub(super) fn reads_inputs(&self) -> bool {
        self.all.len() > 1 || self.reserve.is_some() || self.dialogue.is_some()
    }

    pub(super) fn respond(&self, question: Question, inputs: &[String]) -> Arc<Response> {
        let class = |number: u64, count: usize| (number % count as u64) as usize;
        let (response, turn) = match question {
            Question::Pair(numbers) => {
                let [a, b] = numbers.map(|number| self.ranks[class(number, self.ranks.len())]);
                (self.all[(a.cmp(&b) as isize + 1) as usize].clone(), 0)
            }
            Question::Plain { number, turn } => {
                let drawn = if self.habit == Habit::Retried { LONGEST_RETRY } else { self.all.len() };
                let response = match (&self.reserve, turn.checked_sub(drawn)) {
                    (Some(reserve), Some(beyond)) => self.in_reserve(reserve, beyond),
                    (Some(reserve), None) if number % RARE_INPUT == RARE_INPUT - 1 && turn == 0 => {
                        self.in_reserve(reserve, (number / RARE_INPUT) as u32 as usize)
                    }
                    _ => self.all[(class(number, self.all.len()) + turn).min(self.all.len() - 1)].clone(),
                };
                (response, turn)
            }
        };
        self.dialogue.iter().for_each(|dialogue| dialogue.note(inputs, turn, &response.text));
        response
    }

    fn in_reserve(&self, Reserve { remake, show, root }: &Reserve, turn: usize) -> Arc<Response> {
        let value = match root.kind {
            Kind::Int => Some(order::simplest(root).saturating_add(turn as i128)).filter(|&value| value <= root.high),
            _ => is_a_decision(root).then(|| turn as i128 % (root.high + 1)),
        };
        let choice = value.map(|value| Choice { value, len: 0, ..*root });
        let remake = remake.clone();
        let answer: Mould = Arc::new(move || remake(choice.as_slice(), Mode::Shrink));
        let text = if self.dialogue.is_some() { text_of(&*answer(), *show) } else { String::new() };
        Response::plain(answer, text, self.of)
    }
}
