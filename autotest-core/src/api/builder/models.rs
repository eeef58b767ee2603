//! The builder's laws of agreement: with a model, and with what the standard traits promise.

use super::{AutoTest, Returned, draw};
use crate::gens::Generator;
use crate::laws::lawful::Claims;
use crate::laws::mirrors::{Mirror, Mirrored, Mirroring, Model, Receiver, attempt, twice};
use crate::plan::Traits;
use crate::run::Declaration;
use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

impl<S: 'static> AutoTest<S> {
    /// Each [`mirrored`](Self::mirrored) operation gives what it gives on a model that starts as `model()`. No other
    /// operation runs under this law, and the type must have one start, as from [`new`](Self::new).
    #[track_caller]
    pub fn mirrors<M: Debug + 'static>(self, name: &str, model: impl Fn() -> M + Send + Sync + 'static) -> Self {
        let start = Arc::new(move || Box::new(model()) as Box<dyn Any>);
        self.law(
            name,
            Declaration::mirroring(
                Model { id: TypeId::of::<M>(), debug: Some(Traits::shower::<M>()), start: Some(start) },
                Vec::new(),
            ),
        )
    }

    /// Adds an operation, with what the model of the [`mirrors`](Self::mirrors) law before it does in its place. The
    /// results must be equal, and where one side panics the other must. Other laws make the `call` alone.
    pub fn mirrored<M, G, R, Q>(
        self,
        name: &'static str,
        arguments: G,
        call: impl Fn(&mut S, G::Value) -> R + Send + Sync + 'static,
        model: impl Fn(&mut M, G::Value) -> Q + Send + Sync + 'static,
    ) -> Self
    where
        M: 'static,
        G: Generator<Value: Debug + 'static> + Send + Sync + 'static,
        R: Returned + PartialEq<Q>,
        Q: Debug,
    {
        let shared = Arc::new((arguments, call, model));
        let (drawing, calling) = (shared.clone(), shared.clone());
        let test =
            self.add(name, false, move |_, source| draw(source, &drawing.0), move |state, it| (calling.1)(state, it));
        let describe = move |mirror: &mut Mirror| {
            let (drawing, calling) = (shared.clone(), shared.clone());
            if !mirror.has_model::<M>() {
                return mirror.plan.problems.push(format!("`{name}` is mirrored on another type than the law's model"));
            }
            mirror.add(
                Mirrored {
                    name,
                    owner: "",
                    position: 0,
                    receiver: Receiver::Mutable,
                    words: "the model's closure",
                    has_closure: true,
                    is_query: false,
                    reads_state: false,
                    sketch: None,
                },
                move |_, source| twice(source, None, |source| draw(source, &drawing.0)),
                None,
                move |slot, (own, twin), comparison| {
                    let (state, model) = slot.sides();
                    let (own, twin) = (attempt(|| (calling.1)(state, own)), attempt(|| (calling.2)(model, twin)));
                    if let Some((own, twin)) = comparison.returned(own, twin, (Some(R::fmt), Some(Q::fmt))) {
                        comparison.answered(own.answer());
                        comparison.compared(own == twin);
                    }
                },
            );
        };
        test.refine("mirrored", "`mirrors`", |terms: &mut Mirroring| terms.descriptions.push(Box::new(describe)))
    }

    #[track_caller]
    fn lawful(self, name: &str, claims: Claims) -> Self
    where
        S: PartialEq,
    {
        self.comparable().law(name, Declaration::lawful(claims, false))
    }

    /// `==` is reflexive, symmetric and transitive, and `!=` is its opposite.
    #[track_caller]
    pub fn lawful_eq(self, name: &str) -> Self
    where
        S: Eq,
    {
        self.lawful(name, Claims::default().eq::<S>())
    }

    /// The same but for reflexivity, and `partial_cmp` is a partial order that agrees with `==` and the operators.
    #[track_caller]
    pub fn lawful_partial_ord(self, name: &str) -> Self
    where
        S: PartialOrd,
    {
        self.lawful(name, Claims::default().partial_ord::<S>())
    }

    /// `cmp` is a total order that agrees with `==`, `partial_cmp` and the operators.
    #[track_caller]
    pub fn lawful_ord(self, name: &str) -> Self
    where
        S: Ord,
    {
        self.lawful(name, Claims::default().ord::<S>())
    }

    /// Equal values hash alike.
    #[track_caller]
    pub fn lawful_hash(self, name: &str) -> Self
    where
        S: Hash + PartialEq,
    {
        self.lawful(name, Claims::default().hash::<S>())
    }

    /// `clone` and `clone_from` give a value that is equal to the original.
    #[track_caller]
    pub fn lawful_clone(self, name: &str) -> Self
    where
        S: Clone + PartialEq,
    {
        self.lawful(name, Claims::default().clone_of::<S>())
    }
}
