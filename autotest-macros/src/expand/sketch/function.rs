//! The sketch of a function: how it is called, and what is known of its result.

use super::snippet::{Snippet, bare, lent, untyped};
use super::{Context, constant, optional, property, reach, width};
use crate::expand::method::Method;
use crate::expand::support;
use crate::parse::item::Function;
use crate::parse::law::as_closure;
use crate::parse::marks::Marker;
use crate::parse::mirroring::{Form, Manner};
use crate::parse::parameter::{Parameter, Passing};
use crate::parse::signature::{Receiver, Signature};
use crate::parse::tokens;
use crate::parse::types::{inside, is_named, is_standard};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, FnArg, Pat, Type};

/// A function as its sketch tells of it.
struct Callee<'a> {
    function: &'a Function,
    signature: &'a Signature,
    context: &'a Context,
    name: String,
    of_trait: String,
    code: String,
    model: Option<TokenStream>,
}

impl<'a> Callee<'a> {
    fn new(function: &'a Function, signature: &'a Signature, context: &'a Context) -> Self {
        let name = function.signature.ident.to_string();
        Self { function, signature, context, name, of_trait: String::new(), code: String::new(), model: None }
    }

    fn of_method(method: &'a Method<'a>) -> Option<Self> {
        let context = &method.owner.context;
        let of_trait = method.owner.trait_path.as_ref().map_or(Some(String::new()), |path| context.path(path))?;
        // The next value in a tuple that has no name could not be found.
        let is_plain =
            method.marker != Some(Marker::Restart) && method.signature.next_field(&method.owner.ty).is_none();
        is_plain.then(|| Self { of_trait, ..Self::new(method.function, &method.signature, context) })
    }

    /// An optional reference to the sketch.
    fn reference(callee: Option<Self>) -> TokenStream {
        let sketch = constant(callee.as_ref().and_then(Self::sketch));
        match callee.and_then(|callee| callee.signature.possible_future()) {
            // What such a future gives has no name here.
            Some(output) => {
                let (support, none) = (support(), optional(None));
                quote!(const { if #support::Tag::<#output>::IS_FUTURE { #none } else { #sketch } })
            }
            None => sketch,
        }
    }

    fn sketch(&self) -> Option<TokenStream> {
        let (support, Self { function, signature, context, name, of_trait, code, .. }) = (support(), self);
        let parameters = signature.parameters.as_deref().ok()?;
        let written = function
            .signature
            .inputs
            .iter()
            .filter_map(|it| if let FnArg::Typed(it) = it { Some(&*it.ty) } else { None });
        let sketches = parameters.iter().zip(written).map(|(parameter, written)| self.parameter(parameter, written));
        let (sketches, guards) = (sketches.collect::<Option<Vec<_>>>()?, self.guards(parameters)?);
        let receiver = optional(match signature.receiver {
            Receiver::None => None,
            Receiver::Value => Some(quote!(#support::Passing::Move)),
            other => Some(lending(other == Receiver::Mutable, false, false)),
        });
        let (reach, owner, is_async) = (reach(width(&function.visibility)), context.owner()?, signature.is_async);
        let (result, model) = (self.result(), optional(self.model.clone()));
        Some(quote!(#support::FunctionSketch {
            module: ::core::module_path!(), reach: #reach, owner: #owner, of_trait: #of_trait, name: #name, code: #code,
            receiver: #receiver, parameters: &[#(#sketches),*], guards: &[#(#guards),*], is_async: #is_async, #result
            model: #model,
        }))
    }

    fn result(&self) -> TokenStream {
        let (support, signature) = (support(), self.signature);
        let borrows = !signature.owns_output();
        let (Some(output), Some(payload)) = (&signature.output, signature.payload()) else {
            let name = match &signature.written {
                ty if is_named(ty, &["Option"]) => "core::option::Option<_>",
                ty if is_named(ty, &["Result"]) => "core::result::Result<_, _>",
                _ => "_",
            };
            let is_iterator =
                signature.returns_opaque() && signature.written.to_token_stream().to_string().contains("Iterator");
            return quote!(output: || #name, is_copy: false, is_iterator: #is_iterator, borrows: true,);
        };
        let fact = |fact: TokenStream| {
            if signature.returns_nothing() { quote!(false) } else { quote!(#support::Tag::<#payload>::#fact) }
        };
        let (is_copy, is_iterator) = (fact(quote!(IS_COPY)), fact(quote!(IS_ITERATOR)));
        quote!(output: ::core::any::type_name::<#output>, is_copy: #is_copy, is_iterator: #is_iterator, borrows: #borrows,)
    }

    fn parameter(&self, parameter: &Parameter, written: &Type) -> Option<TokenStream> {
        let (support, owned) = (support(), &parameter.owned);
        let referent = |owned: &Type, through_pointer: bool| match (inside(owned, &["Vec"]), inside(owned, &["Box"])) {
            _ if !through_pointer => quote!(#owned),
            (Some(item), _) => quote!([#item]),
            (_, Some(referent)) => quote!(#referent),
            _ => quote!(str),
        };
        let (ty, passing) = match parameter.passing {
            Passing::Move => (quote!(#owned), quote!(#support::Passing::Move)),
            Passing::Lend { is_mut, through_pointer } => {
                (referent(owned, through_pointer), lending(is_mut, false, through_pointer))
            }
            Passing::LendOptional { is_mut, through_pointer } => {
                (referent(inside(owned, &["Option"])?, through_pointer), lending(is_mut, true, through_pointer))
            }
            _ => return None,
        };
        let is_open = |name: &syn::Ident| {
            name == "impl" || self.function.signature.generics.type_params().any(|own| own.ident == *name)
        };
        let is_generic = tokens::identifiers(written).iter().any(|(name, _)| is_open(name));
        let (pattern, ty) = (self.context.code(&untyped(&parameter.pat))?, self.context.path(&ty).unwrap_or_default());
        Some(quote!(#support::ParameterSketch {
            pattern: #pattern, ty: #ty, passing: #passing, is_generic: #is_generic, is_clone: #support::Tag::<#owned>::IS_CLONE,
        }))
    }

    /// Its preconditions, and the ranges that the state sets for its numbers.
    fn guards(&self, parameters: &[Parameter]) -> Option<Vec<Snippet>> {
        let passed = lent(usize::from(self.signature.receiver != Receiver::None));
        let snippet = |expression| Snippet::of(expression, &passed, parameters, self.context);
        let mut guards = Vec::new();
        for (position, parameter) in parameters.iter().enumerate() {
            if let (Some(with), Pat::Ident(name), Passing::Move) = (&parameter.with, &parameter.pat, &parameter.passing)
                && as_closure(with).is_some_and(|closure| matches!(bare(&closure.body), Expr::Range(_)))
                && is_standard(&parameter.owned)
            {
                let mut range = snippet(with)?;
                (range.code, range.is_operand) = (format!("({}).contains(&{})", range.code, name.ident), true);
                range.arguments.push(position);
                guards.push(range);
            }
        }
        for condition in &self.signature.requires {
            guards.push(snippet(condition)?);
        }
        Some(guards)
    }
}

fn lending(is_mut: bool, is_optional: bool, through_pointer: bool) -> TokenStream {
    let support = support();
    quote!(#support::Passing::Lend { is_mut: #is_mut, is_optional: #is_optional, through_pointer: #through_pointer })
}

/// An optional reference to the sketch, as each function here gives.
pub(in crate::expand) fn of_method(method: &Method<'_>) -> TokenStream {
    Callee::reference(Callee::of_method(method))
}

/// `path` calls it, with any generic arguments.
pub(in crate::expand) fn of_free_function(
    function: &Function,
    signature: &Signature,
    path: &TokenStream,
    is_property: bool,
    context: &Context,
) -> TokenStream {
    let callee = || {
        let code = if is_property { property::definition(function)? } else { String::new() };
        let name = context.path(path)?.replace("::<>", "");
        Some(Callee { name, code, ..Callee::new(function, signature, context) })
    };
    Callee::reference(callee())
}

/// With `is_plain`, its result is neither written through nor a value to go on with.
pub(in crate::expand) fn of_mirrored(method: &Method<'_>, form: &Form, model: &Type, is_plain: bool) -> TokenStream {
    let (support, Method { signature, owner, function, .. }) = (support(), method);
    let (parameters, is_constructor) = (method.arguments().0, signature.receiver == Receiver::None);
    let callee = || {
        // The model's method is found only where its trait is in scope.
        let is_in_scope = owner.trait_path.as_ref().is_none_or(|path| path.segments.len() == 1);
        ((is_plain || is_constructor)
            && signature.receiver != Receiver::Value
            && (is_in_scope || form.instead.is_some()))
        .then_some(())?;
        let instead = match &form.instead {
            Some(closure) if as_closure(closure).is_some() => {
                Some(Snippet::of(closure, &[], parameters, &owner.context)?)
            }
            Some(path) if parameters.is_empty() => {
                let model = Vec::from_iter((!is_constructor).then(|| "__autotest_0".to_owned()));
                Some(Snippet::of(path, &model, parameters, &owner.context)?)
            }
            Some(_) => return None,
            None => None,
        };
        let ident = &function.signature.ident;
        let is_default = match instead.is_none() && function.signature.inputs.is_empty() {
            true => quote!(::core::any::type_name_of_val(&<#model>::#ident).contains("__Lacking")),
            false => quote!(false),
        };
        let output = signature.output.as_ref();
        let is_comparable = output.map_or(quote!(false), |output| quote!(#support::Tag::<#output>::IS_COMPARABLE));
        let output = output.and_then(|output| owner.context.path(output)).unwrap_or_default();
        let (instead, is_unordered) =
            (optional(instead.map(Snippet::into_token_stream)), form.manner == Manner::Unordered);
        let model = quote!(#support::ModelCall {
            instead: #instead, is_default: || #is_default, is_unordered: #is_unordered, output: #output, is_comparable: #is_comparable,
        });
        Some(Callee { model: Some(model), ..Callee::of_method(method)? })
    };
    Callee::reference(callee())
}

/// That of a `start` which is a closure or a path.
pub(in crate::expand) fn of_start(start: &Expr, context: &Context) -> TokenStream {
    let (support, reach) = (support(), reach(0));
    let code =
        Snippet::of(start, &[], &[], context).map(|start| start.code).filter(|code| !code.contains("__autotest"));
    let none = optional(None);
    constant(code.map(|code| {
        quote!(#support::FunctionSketch {
            module: ::core::module_path!(), reach: #reach, owner: "", of_trait: "", name: "", code: #code, receiver: #none,
            parameters: &[], guards: &[], is_async: false, output: || #support::result_name(#start), is_copy: false,
            is_iterator: false, borrows: false, model: #none,
        })
    }))
}
