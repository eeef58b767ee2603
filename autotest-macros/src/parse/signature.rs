//! What a function's signature says about calling it.

use super::attributes::Helper;
use super::concrete::{Concrete, Obstacle, Surroundings};
use super::item::Function;
use super::law::as_closure;
use super::parameter::Parameter;
use super::types::{bare, inside, is_named, is_standard, last_segment, traits, type_arguments};
use proc_macro2::TokenStream;
use syn::{Expr, FnArg, PatType, ReceiverKind, ReturnType, Safety, Type, parse_quote};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Receiver {
    None,
    Shared,
    Mutable,
    Value,
}

pub(crate) struct Signature {
    pub receiver: Receiver,
    pub is_async: bool,
    /// What it gives once awaited, if that can be written down.
    pub output: Option<Type>,
    /// The same as it stands in the signature.
    pub written: Type,
    pub requires: Vec<Expr>,
    /// Present if its calls wait for some of those. It holds the others.
    pub besides_waiting: Option<Vec<Expr>>,
    pub parameters: Result<Vec<Parameter>, Obstacle>,
    /// What must hold for a call to compile, as the predicates of a `where` clause.
    pub bounds: Vec<TokenStream>,
    /// Items that its types refer to.
    pub aliases: TokenStream,
    /// Whether it takes a closure in any way but behind an owning pointer.
    pub makes_up_closures: bool,
}

/// What a type that is plainly a future gives, and `None` for any other type.
pub(super) fn future_output(ty: &Type) -> Option<&Type> {
    match bare(ty) {
        Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) | Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => {
            type_arguments(traits(bounds).find(|bound| bound.ident == "Future" || bound.ident == "IntoFuture")?).pop()
        }
        _ if is_named(ty, &["BoxFuture", "LocalBoxFuture"]) => type_arguments(last_segment(ty)?).pop(),
        _ if is_named(ty, &["Pin", "Box"]) => future_output(type_arguments(last_segment(ty)?).pop()?),
        _ => None,
    }
}

/// How the function takes `self`, and what keeps a state from being passed that way.
fn receiver(receiver: &syn::Receiver, concrete: &Concrete<'_>) -> (Receiver, Option<Obstacle>) {
    let unusual = || Some(Obstacle::new(receiver, "its receiver is not `self`, `&self` or `&mut self`"));
    let borrowed = |lifetime: &Option<syn::Lifetime>, is_mut: bool| {
        let lasting = lifetime.as_ref().filter(|lifetime| concrete.is_lasting(lifetime));
        let obstacle = lasting.map(|it| Obstacle::new(it, "its lifetimes may keep `self` borrowed after the call"));
        (if is_mut { Receiver::Mutable } else { Receiver::Shared }, obstacle)
    };
    match &receiver.kind {
        ReceiverKind::Reference(_, lifetime, mutability) => borrowed(lifetime, mutability.is_some()),
        ReceiverKind::Typed(_, ty) => match bare(ty) {
            Type::Reference(it) if is_named(&it.elem, &["Self"]) => borrowed(&it.lifetime, it.mutability.is_some()),
            Type::Reference(it) => (borrowed(&None, it.mutability.is_some()).0, unusual()),
            _ if is_named(ty, &["Pin"]) => (Receiver::Mutable, unusual()),
            _ if is_named(ty, &["Arc", "Rc"]) => (Receiver::Shared, unusual()),
            _ => (Receiver::Value, unusual().filter(|_| !is_named(ty, &["Self"]))),
        },
        _ => (Receiver::Value, None),
    }
}

/// What rules out a call, whatever the arguments are.
fn danger(function: &Function, output: &Type) -> Option<Obstacle> {
    if let Safety::Unsafe(keyword) = &function.signature.safety {
        return Some(Obstacle::new(keyword, "it is `unsafe`, and generated arguments would not keep its contract"));
    }
    if matches!(bare(output), Type::Never(_)) {
        return Some(Obstacle::new(output, "it never returns"));
    }
    let feature = function.attributes.iter().find(|attribute| attribute.path().is_ident("target_feature"));
    feature.map(|feature| Obstacle::new(feature.path(), "it needs a target feature that the test may not have"))
}

impl Signature {
    pub(crate) fn of(function: &Function, surroundings: &Surroundings) -> syn::Result<Self> {
        let signature = &function.signature;
        let mut concrete = Concrete::new(signature, surroundings);
        let (receiver, unfit) = signature.receiver().map_or((Receiver::None, None), |it| receiver(it, &concrete));
        let unit = parse_quote!(());
        let returned = if let ReturnType::Type(_, ty) = &signature.output { ty } else { &unit };
        let output = future_output(returned).unwrap_or(returned);
        let obstacle = danger(function, output).or(unfit).or(concrete.generics().err());
        let typed = signature
            .inputs
            .iter()
            .filter_map(|input| if let FnArg::Typed(typed) = input { Some(typed) } else { None });
        let mut parameters = Vec::new();
        for (typed, helpers) in typed.zip(&function.parameter_helpers) {
            if let Some(stray) = helpers.iter().enumerate().find(|(at, helper)| *at > 0 || helper.name != "with") {
                return Err(stray.1.error("a parameter takes one `#[with(…)]` and nothing else of autotest's"));
            }
            let with = helpers.first().map(|helper| helper.expression("1..=12")).transpose()?;
            if let Some(closure) = with
                .as_ref()
                .and_then(as_closure)
                .filter(|closure| receiver == Receiver::None || closure.inputs.len() != 1)
            {
                let message = "a closure here takes the state, as in `|s| 0..=s.balance`, and only a method has one. Otherwise give a generator, such as `gens::from_fn(…)`";
                return Err(syn::Error::new_spanned(closure, message));
            }
            parameters.push(parameter(typed, with, &mut concrete));
        }
        let requires = function.helpers.iter().filter(|helper| helper.name == "requires");
        let requires = requires.map(Helper::precondition).collect::<syn::Result<Vec<_>>>()?;
        if let Some(waits) = requires.iter().find_map(|it| it.1).filter(|_| receiver != Receiver::Shared) {
            let message = "only a method on `&self` can wait for another call, so take `waits` off this one";
            return Err(syn::Error::new(waits, message));
        }
        let others = requires.iter().filter(|(_, waits)| waits.is_none()).map(|(condition, _)| condition.clone());
        let besides_waiting = Some(Vec::from_iter(others)).filter(|others| others.len() < requires.len());
        let is_closure = |it: &Result<Parameter, _>| it.as_ref().is_ok_and(|it| it.closure().is_some());
        Ok(Self {
            makes_up_closures: concrete.has_closures || parameters.iter().any(is_closure),
            receiver,
            is_async: signature.asyncness.is_some() || future_output(returned).is_some(),
            output: concrete.output(output).filter(|output| !matches!(output, Type::Never(_))),
            written: output.clone(),
            requires: requires.into_iter().map(|(condition, _)| condition).collect(),
            besides_waiting,
            parameters: obstacle.map_or_else(|| parameters.into_iter().collect(), Err),
            bounds: concrete.bounds,
            aliases: concrete.aliases.into_iter().map(|alias| alias.1).collect(),
        })
    }

    /// Its return type, if that has a name which may be that of a future. Only the compiler can tell.
    pub(crate) fn possible_future(&self) -> Option<&Type> {
        let is_possible = |output: &&Type| may_be_alias(output) && !is_named(output, &["Result", "Option", "Self"]);
        self.output.as_ref().filter(|_| !self.is_async).filter(is_possible)
    }

    /// Whether the output can be written down, and shows no borrow.
    pub(crate) fn owns_output(&self) -> bool {
        self.output.as_ref().is_some_and(|output| !quote::quote!(#output).to_string().contains("'_"))
    }

    /// The output without its `Result` or `Option`.
    pub(crate) fn payload(&self) -> Option<&Type> {
        self.output.as_ref().map(|output| inside(output, &["Result", "Option"]).unwrap_or(output))
    }

    /// Whether it plainly returns the type called `own`.
    pub(crate) fn surely_returns(&self, own: &str) -> bool {
        self.payload().is_some_and(|payload| is_named(payload, &["Self", own]))
    }

    /// Whether it returns that type in a tuple or behind a pointer.
    pub(crate) fn wraps(&self, own: &str) -> bool {
        let is_own = |ty: &Type| is_named(inside(ty, &["Box", "Rc", "Arc"]).unwrap_or(ty), &["Self", own]);
        self.payload().is_some_and(|payload| match bare(payload) {
            Type::Tuple(tuple) => tuple.elems.iter().any(is_own),
            other => is_own(other) && !self.surely_returns(own),
        })
    }

    /// Whether it could, through an alias. Only the compiler can tell.
    pub(crate) fn may_return(&self, own: &str) -> bool {
        self.surely_returns(own) || self.payload().is_some_and(may_be_alias)
    }

    /// Whether a tuple or the error could hold that type.
    pub(crate) fn may_carry(&self, own: &str) -> bool {
        let (Some(output), Some(payload)) = (self.output.as_ref().filter(|_| self.owns_output()), self.payload())
        else {
            return false;
        };
        let is_tuple = matches!(bare(payload), Type::Tuple(tuple) if !tuple.elems.is_empty());
        let has_error = self.receiver == Receiver::Value && is_named(output, &["Result"]);
        self.receiver != Receiver::Mutable
            && (is_tuple || has_error || (may_be_alias(payload) && !self.surely_returns(own)))
    }

    fn written_payload(&self) -> &Type {
        bare(inside(&self.written, &["Result", "Option"]).unwrap_or(&self.written))
    }

    /// Where `Self` stands in a returned tuple that borrows or has no name. `own` is how the block writes it.
    pub(crate) fn next_field(&self, own: &Type) -> Option<usize> {
        let Type::Tuple(tuple) = self.written_payload() else { return None };
        let text = |ty: &Type| quote::quote!(#ty).to_string();
        let at = tuple.elems.iter().position(|field| text(field) == "Self" || text(field) == text(own));
        at.filter(|_| !self.owns_output() && self.receiver != Receiver::Mutable)
    }

    pub(crate) fn returns_nothing(&self) -> bool {
        matches!(&self.written, Type::Tuple(tuple) if tuple.elems.is_empty())
    }

    pub(crate) fn returns_opaque(&self) -> bool {
        matches!(self.written_payload(), Type::ImplTrait(_))
    }

    /// Whether it could return an iterator that is not the state itself.
    pub(crate) fn may_return_iterator(&self, own: &str) -> bool {
        match self.written_payload() {
            Type::Reference(reference) => reference.mutability.is_some() && !is_named(&reference.elem, &["Self", own]),
            Type::Tuple(_) => false,
            other => !is_standard(other),
        }
    }
}

fn may_be_alias(ty: &Type) -> bool {
    matches!(bare(ty), Type::Path(_) | Type::Macro(_)) && !is_standard(ty)
}

fn parameter(typed: &PatType, with: Option<Expr>, concrete: &mut Concrete<'_>) -> Result<Parameter, Obstacle> {
    if !super::attributes::cfgs(&typed.attrs).is_empty() {
        return Err(Obstacle::new(typed, "one of its parameters is under a `cfg`"));
    }
    Parameter::new(&typed.pat, concrete.input(&typed.ty)?, with)
}
