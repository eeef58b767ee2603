//! Two iterators, walked together.

use super::comparison::text_of;
use super::hints::Hints;
use super::{Comparison, Panicked, attempt};
use crate::draw::Source;
use crate::host::debug_text::{Formatter, Text};
use std::any::type_name;

pub type Formatters<A, B> = (Option<Formatter<A>>, Option<Formatter<B>>);
type Texts<'a, A, B> = (&'a dyn Fn(&A) -> Text, &'a dyn Fn(&B) -> Text);

/// An iterator that promises to end within so many items is walked to its end. Any other is cut off sooner.
const MOST_ITEMS: usize = 5000;
const CUT_OFF: usize = 300;
const MOST_STEPS: usize = 16;
/// It reaches past a word of bits.
const LONGEST_SKIP: usize = 70;
const STEPS_SHOWN: usize = 20;

#[derive(Clone, Copy)]
struct Advance {
    from_back: bool,
    /// The argument of `nth`, or nothing for `next`.
    skip: Option<usize>,
}

/// What is done with the items that the steps leave. Iterators often have code of their own for each of these.
#[derive(Clone, Copy, Default, PartialEq)]
enum Ending {
    #[default]
    Front,
    Back,
    Drop,
    Fold,
    Count,
    Last,
}

#[derive(Default)]
pub struct Steps(Vec<Advance>, Ending);

impl Steps {
    /// What this records is part of the lasting format.
    pub fn draw(source: &mut Source) -> Self {
        use Ending::*;
        let mut steps = Vec::new();
        source.list(0, MOST_STEPS, &mut |source| {
            steps.push(source.variant(4, &[], &|_, _| true, |source, kind| Advance {
                from_back: kind % 2 == 1,
                skip: (kind > 1).then(|| source.draw(0..=LONGEST_SKIP)),
            }));
        });
        Self(steps, [Front, Back, Drop, Fold, Count, Last][source.pick(6)])
    }

    /// Which of the values of the type that a call leaves to go on with. Up to three get equal turns.
    pub fn draw_turn(source: &mut Source) -> usize {
        source.pick(6)
    }
}

impl Advance {
    fn text(self) -> String {
        let back = if self.from_back { "_back" } else { "" };
        self.skip.map_or_else(|| format!("next{back}()"), |skip| format!("nth{back}({skip})"))
    }
}

/// `next_back` and `nth_back` of the type's iterator, and `next_back` of the model's.
pub(crate) type Back<A, B> = (
    fn(&mut A) -> Option<<A as Iterator>::Item>,
    fn(&mut A, usize) -> Option<<A as Iterator>::Item>,
    fn(&mut B) -> Option<<B as Iterator>::Item>,
);

/// How many items to take before an iterator with this hint counts as endless.
fn limit(hint: (usize, Option<usize>)) -> usize {
    if hint.1.is_some_and(|most| most < MOST_ITEMS) { MOST_ITEMS } else { CUT_OFF }
}

fn item_text<T>(item: &Option<T>, debug: Option<Formatter<T>>) -> Text {
    item.as_ref().map_or_else(|| "None".to_owned(), |item| format!("Some({})", text_of(item, debug).line)).into()
}

fn items_text<T>(items: &[T], debug: Option<Formatter<T>>) -> Text {
    struct Item<'a, T>(&'a T, Option<Formatter<T>>);
    impl<T> std::fmt::Debug for Item<'_, T> {
        fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            match self.1 {
                Some(debug) => debug(self.0, out),
                None => out.write_str("(no Debug)"),
            }
        }
    }
    Text::of(&|out| out.debug_list().entries(items.iter().map(|item| Item(item, debug))).finish())
}

impl Comparison<'_> {
    /// What a step gave on both sides, unless one has panicked.
    fn stepped<A, B>(
        &mut self,
        step: &dyn Fn() -> String,
        sides: (Result<A, Panicked>, Result<B, Panicked>),
        texts: Texts<'_, A, B>,
    ) -> Option<(A, B)> {
        if let Some(transcript) = &mut self.transcript {
            let own = sides.0.as_ref().map_or_else(Panicked::text, texts.0);
            if transcript.steps.len() > STEPS_SHOWN {
                transcript.steps.splice(MOST_STEPS..MOST_STEPS + 2, ["…".to_owned()]);
            }
            transcript.steps.push(format!("{} -> {}", step(), own.line));
            transcript.results = [own, sides.1.as_ref().map_or_else(Panicked::text, texts.1)];
        }
        match sides {
            (Ok(own), Ok(twin)) => Some((own, twin)),
            (own, twin) => {
                self.panicked(own.err(), twin.err());
                None
            }
        }
    }

    /// Judges the items of two collections in any order. Those that belong together are then given to `write`.
    pub fn unordered<A: IntoIterator, B: IntoIterator>(
        &mut self,
        own: A,
        twin: B,
        debug: Formatters<A::Item, B::Item>,
        mut judge: impl FnMut(&A::Item, &B::Item, &mut Comparison<'_>),
        mut write: impl FnMut(A::Item, B::Item, &mut Comparison<'_>),
    ) {
        self.note_items([type_name::<A::Item>(), type_name::<B::Item>()]);
        let (mut hints, mut own, twin) = (Hints::NONE, own.into_iter(), twin.into_iter());
        let twins = attempt(|| Vec::from_iter(twin.take(MOST_ITEMS)));
        let owns = attempt(|| {
            let hinted = (0..MOST_ITEMS).map_while(|passed| {
                hints.add(own.size_hint(), passed);
                own.next()
            });
            Vec::from_iter(hinted)
        });
        let texts: Texts<'_, Vec<_>, Vec<_>> =
            (&|items| items_text(items, debug.0), &|items| items_text(items, debug.1));
        let Some((owns, mut twins)) = self.stepped(&String::new, (owns, twins), texts) else { return };
        self.transcript.iter_mut().for_each(|transcript| transcript.steps.clear());
        if owns.len() == MOST_ITEMS && twins.len() == MOST_ITEMS {
            // The beginnings of two endless ones need have nothing in common.
            return self.unjudged();
        }
        let mut partners = Vec::new();
        let are_alike = owns.len() == twins.len()
            && owns.iter().all(|own| {
                let at = twins.iter().position(|twin| {
                    judge(own, twin, self);
                    self.difference.take().is_none()
                });
                partners.extend(at.map(|at| twins.remove(at)));
                at.is_some()
            });
        if !are_alike {
            self.differs("gave other items than the model, in any order");
        }
        self.compared(are_alike);
        hints.judge(owns.len(), true, self);
        for (own, twin) in owns.into_iter().zip(partners) {
            write(own, twin, self);
        }
    }
}

pub(crate) struct Walker<A: Iterator, B: Iterator, J> {
    pub own: A,
    pub twin: B,
    /// Present if both can be walked from the back.
    pub back: Option<Back<A, B>>,
    /// Both promise to give nothing more after a `None`. No other is asked again.
    pub are_fused: bool,
    pub debug: Formatters<A::Item, B::Item>,
    pub judge: J,
}

impl<A: Iterator, B: Iterator, J: FnMut(A::Item, B::Item, &mut Comparison<'_>)> Walker<A, B, J> {
    pub(crate) fn walk(mut self, comparison: &mut Comparison<'_>) {
        if comparison.is_over() {
            return;
        }
        comparison.note_items([type_name::<A::Item>(), type_name::<B::Item>()]);
        // One inside an item is walked from front to end, and is shown as a part of that item.
        let Steps(steps, ending) = comparison.steps.take().unwrap_or_default();
        let is_inner = comparison.transcript.as_ref().is_some_and(|transcript| !transcript.steps.is_empty());
        let outer = comparison.transcript.take_if(|_| is_inner);
        let (mut hints, mut passed, mut has_ended, limit) = (Hints::NONE, 0, false, limit(self.twin.size_hint()));
        let is_bulk = matches!(ending, Ending::Fold | Ending::Count | Ending::Last) && limit == MOST_ITEMS;
        let rest = if is_bulk || ending == Ending::Drop { 0 } else { limit };
        let rest = std::iter::repeat_n(Advance { from_back: ending == Ending::Back, skip: None }, rest);
        for (position, step) in steps.iter().copied().chain(rest).enumerate() {
            if comparison.is_over() || (has_ended && (!self.are_fused || position > steps.len())) {
                break;
            }
            match attempt(|| self.own.size_hint()) {
                Ok(hint) => hints.add(hint, passed),
                Err(panic) => {
                    let texts: Texts<'_, (), ()> = (&|()| Text::default(), &|()| Text::default());
                    comparison.stepped(&|| "size_hint()".to_owned(), (Err(panic), Ok(())), texts);
                    break;
                }
            }
            has_ended |= !self.step(step, &mut passed, comparison);
            hints.judge(passed, has_ended, comparison);
        }
        if is_bulk && !comparison.is_over() && (!has_ended || self.are_fused) {
            passed += self.finish(ending, comparison);
            hints.judge(passed, true, comparison);
        }
        if is_inner {
            comparison.transcript = outer;
        }
    }

    /// False once the end is reached. The model skips item by item, so that `passed` is exact.
    fn step(&mut self, step: Advance, passed: &mut usize, comparison: &mut Comparison<'_>) -> bool {
        let (back, debug) = (self.back.filter(|_| step.from_back), self.debug);
        let own = attempt(|| match (back, step.skip) {
            (None, None) => self.own.next(),
            (None, Some(skip)) => self.own.nth(skip),
            (Some(back), None) => back.0(&mut self.own),
            (Some(back), Some(skip)) => back.1(&mut self.own, skip),
        });
        let twin = attempt(|| {
            let mut item = None;
            for _ in 0..=step.skip.unwrap_or(0) {
                item = Some(back.map_or(B::next as fn(&mut B) -> _, |back| back.2)(&mut self.twin)?);
                *passed += 1;
            }
            item
        });
        let text = || Advance { from_back: back.is_some(), ..step }.text();
        let items = comparison.stepped(
            &text,
            (own, twin),
            (&|item| item_text(item, debug.0), &|item| item_text(item, debug.1)),
        );
        items.is_some_and(|items| judge_items(items, &mut self.judge, comparison))
    }

    /// Uses up the rest in one call, and gives the number of items in it.
    fn finish(self, ending: Ending, comparison: &mut Comparison<'_>) -> usize {
        let Self { own, twin, debug, mut judge, .. } = self;
        let twins = attempt(|| Vec::from_iter(twin));
        let count = twins.as_ref().map_or(0, Vec::len);
        if ending == Ending::Count {
            let (sides, text) =
                ((attempt(|| own.count()), twins.map(|_| count)), |count: &usize| count.to_string().into());
            if let Some((own, twin)) = comparison.stepped(&|| "count()".to_owned(), sides, (&text, &text)) {
                comparison.compared(own == twin);
            }
        } else if ending == Ending::Last {
            let sides = (attempt(|| own.last()), twins.map(|mut twins| twins.pop()));
            let step = || "last()".to_owned();
            if let Some(items) =
                comparison.stepped(&step, sides, (&|item| item_text(item, debug.0), &|item| item_text(item, debug.1)))
            {
                judge_items(items, &mut judge, comparison);
            }
        } else {
            let push = |mut items: Vec<_>, item| {
                assert!(items.len() <= MOST_ITEMS, "the iterator does not end");
                items.push(item);
                items
            };
            let (sides, step) = ((attempt(|| own.fold(Vec::new(), push)), twins), || "fold(…)".to_owned());
            if let Some((owns, twins)) =
                comparison.stepped(&step, sides, (&|all| items_text(all, debug.0), &|all| items_text(all, debug.1)))
            {
                comparison.compared(owns.len() == twins.len());
                owns.into_iter().zip(twins).for_each(|(own, twin)| judge(own, twin, comparison));
            }
        }
        count
    }
}

/// Whether both sides had an item.
fn judge_items<A, B>(
    items: (Option<A>, Option<B>),
    judge: &mut impl FnMut(A, B, &mut Comparison<'_>),
    comparison: &mut Comparison<'_>,
) -> bool {
    let has_both = items.0.is_some() && items.1.is_some();
    match items {
        (Some(own), Some(twin)) => judge(own, twin, comparison),
        (own, twin) => comparison.compared(own.is_none() && twin.is_none()),
    }
    has_both
}
