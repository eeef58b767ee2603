//! What a function's signature says about calling it.

use super::generics::{Concrete, Obstacle, Surroundings, bare, is_named, last_segment, traits, type_arguments};
use super::item::Function;
use super::law::as_closure;
use super::parameter::Parameter;
use super::tokens;
use proc_macro2::Ident;
use syn::visit_mut::{self, VisitMut};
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
    pub requires: Vec<Expr>,
    pub parameters: Result<Vec<Parameter>, Obstacle>,
}

/// What a type that is plainly a future gives, and `None` for any other type.
fn future_output(ty: &Type) -> Option<&Type> {
    match bare(ty) {
        Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) | Type::TraitObject(syn::TypeTraitObject { bounds, .. }) => {
            type_arguments(traits(bounds).find(|bound| bound.ident == "Future" || bound.ident == "IntoFuture")?).pop()
        }
        _ if is_named(ty, &["BoxFuture", "LocalBoxFuture"]) => type_arguments(last_segment(ty)?).pop(),
        _ if is_named(ty, &["Pin", "Box"]) => future_output(type_arguments(last_segment(ty)?).pop()?),
        _ => None,
    }
}

/// Whether a lifetime of the function's own is an argument of some type, which may then be tied to another borrow.
fn ties_lifetimes(signature: &syn::Signature) -> Option<&syn::Lifetime> {
    struct Finder(Vec<Ident>);
    impl VisitMut for Finder {
        fn visit_path_segment_mut(&mut self, segment: &mut syn::PathSegment) {
            if let (syn::PathArguments::AngleBracketed(arguments), false) = (&segment.arguments, segment.ident == "Cow")
            {
                let lifetimes = arguments.args.iter().filter_map(|argument| {
                    if let syn::GenericArgument::Lifetime(it) = argument { Some(it) } else { None }
                });
                self.0.extend(lifetimes.map(|lifetime| lifetime.ident.clone()));
            }
            visit_mut::visit_path_segment_mut(self, segment);
        }
    }
    let mut finder = Finder(Vec::new());
    signature.inputs.iter().for_each(|input| finder.visit_fn_arg_mut(&mut input.clone()));
    let uses = |name: &Ident| tokens::identifiers(&signature.inputs).iter().filter(|found| found.0 == *name).count();
    signature
        .generics
        .lifetimes()
        .map(|own| &own.lifetime)
        .find(|own| finder.0.contains(&own.ident) && uses(&own.ident) > 1)
}

impl Signature {
    /// With `trusted`, the user has asked for the function to be called.
    pub(crate) fn of(function: &Function, surroundings: &Surroundings, trusted: bool) -> syn::Result<Self> {
        let signature = &function.signature;
        let (mut concrete, mut obstacle) = Concrete::new(signature, surroundings, trusted);
        let mut hinder = |found: Result<(), Obstacle>| obstacle = found.err().or(obstacle.take());
        let receiver = signature.receiver().map_or(Receiver::None, |receiver| {
            let (kind, is_plain) = match &receiver.kind {
                ReceiverKind::Reference(_, lifetime, mutability) => (
                    if mutability.is_some() { Receiver::Mutable } else { Receiver::Shared },
                    !lifetime.as_ref().is_some_and(|it| concrete.is_static(it)),
                ),
                ReceiverKind::Typed(_, ty) => match bare(ty) {
                    Type::Reference(it) => (
                        if it.mutability.is_some() { Receiver::Mutable } else { Receiver::Shared },
                        is_named(&it.elem, &["Self"]) && it.lifetime.is_none(),
                    ),
                    _ if is_named(ty, &["Pin"]) => (Receiver::Mutable, false),
                    _ if is_named(ty, &["Arc", "Rc"]) => (Receiver::Shared, false),
                    _ => (Receiver::Value, is_named(ty, &["Self"])),
                },
                _ => (Receiver::Value, true),
            };
            hinder(if is_plain {
                Ok(())
            } else {
                Obstacle::at(receiver, "its receiver is not `self`, `&self` or `&mut self`")
            });
            kind
        });
        let unit = parse_quote!(());
        let returned = if let ReturnType::Type(_, ty) = &signature.output { ty } else { &unit };
        let output = future_output(returned).unwrap_or(returned);
        if let Some(lifetime) = ties_lifetimes(signature) {
            hinder(Obstacle::at(lifetime, "a lifetime ties one of its arguments to another"));
        }
        if matches!(bare(output), Type::Never(_)) {
            hinder(Obstacle::at(output, "it never returns"));
        }
        if let Safety::Unsafe(keyword) = &signature.safety {
            hinder(Obstacle::at(keyword, "it is `unsafe`, and generated arguments would not keep its contract"));
        }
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
        Ok(Self {
            receiver,
            is_async: signature.asyncness.is_some() || future_output(returned).is_some(),
            output: concrete.output(output).filter(|output| !matches!(output, Type::Never(_))),
            requires: requires
                .map(|helper| helper.expression("|s| amount <= s.balance"))
                .collect::<syn::Result<_>>()?,
            parameters: obstacle.map_or_else(|| parameters.into_iter().collect(), Err),
        })
    }

    /// The output without its `Result` or `Option`.
    fn payload(&self) -> Option<&Type> {
        let output = self.output.as_ref()?;
        let wrapper = last_segment(output).filter(|segment| segment.ident == "Result" || segment.ident == "Option");
        Some(wrapper.and_then(|segment| type_arguments(segment).first().copied()).unwrap_or(output))
    }

    /// Whether it plainly returns the type called `own`.
    pub(crate) fn surely_returns(&self, own: &str) -> bool {
        self.payload().is_some_and(|payload| is_named(payload, &["Self", own]))
    }

    /// Whether it could, through an alias. Only the compiler can tell.
    pub(crate) fn may_return(&self, own: &str) -> bool {
        const OTHERS: [&str; 19] = [
            "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64",
            "u128", "usize", "String", "Vec", "Duration",
        ];
        self.surely_returns(own)
            || self.payload().is_some_and(|payload| {
                matches!(bare(payload), Type::Path(_) | Type::Macro(_)) && !is_named(payload, &OTHERS)
            })
    }
}

fn parameter(typed: &PatType, with: Option<Expr>, concrete: &mut Concrete<'_>) -> Result<Parameter, Obstacle> {
    if let Some(cfg) = typed.attrs.iter().find(|attribute| attribute.path().is_ident("cfg")) {
        return Obstacle::at(cfg, "one of its parameters is under a `cfg`");
    }
    Parameter::new(&typed.pat, concrete.input(&typed.ty)?, with)
}
