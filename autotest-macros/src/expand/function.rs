//! Laws on functions that have no receiver.

use super::call::Arguments;
use super::constants::Harvest;
use super::sketch::{self, Context};
use super::test::{self, Names};
use super::{keep_alive, law, method, perform, scope, support, unlinted};
use crate::parse::attributes::{self, Laws};
use crate::parse::concrete::Surroundings;
use crate::parse::item::Function;
use crate::parse::law::{Kind, Law, as_closure};
use crate::parse::signature::Signature;
use crate::parse::tokens;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Result, Type};

/// The function, and a test for each of its laws. A `#[property]` becomes its test.
pub(super) fn expand_free(function: &Function) -> Result<TokenStream> {
    let (ident, first) = (&function.signature.ident, &function.helpers[0]);
    if function.signature.receiver().is_some()
        || tokens::mentions(&function.signature, &Ident::new("Self", Span::call_site()))
    {
        let what = if function.signature.receiver().is_some() { "a method" } else { "an associated function" };
        return Err(
            first.error(format!("`#[{}]` on {what} needs `#[autotest]` on its `impl` block: add it there", first.name))
        );
    }
    if let Some(stray) = function.helpers.iter().find(|helper| helper.name == "autotest") {
        return Err(stray.error(
            "`#[autotest]` goes on an `impl` block. A free function takes its law, or `#[property]`, without it",
        ));
    }
    let (laws, name, cfgs) =
        (Laws::of(&function.helpers)?, ident.unraw().to_string(), attributes::cfgs(&function.attributes));
    let property = laws.laws.iter().find(|law| law.kind == Kind::Property);
    if laws.laws.is_empty() {
        return Err(first.error("a precondition needs a law on the same function, such as `#[never_panics]`"));
    }
    if let Some(property) = property {
        property.refuse(&["name"], "is not needed: a property's test has the function's name")?;
        if laws.laws.len() > 1 {
            return Err(property.error("a `#[property]` is a test of its own, and takes no other law"));
        }
    }
    let names = Names::new(name.clone())
        .of(&laws, &cfgs, |law| if property.is_some() { String::new() } else { law.kind.name().to_owned() })?;
    let mut expansion = if property.is_some() { TokenStream::new() } else { function.to_token_stream() };
    for (position, law) in laws.laws.iter().enumerate() {
        let (mut aliases, type_parameters) =
            scope::aliases(&function.signature.generics, &law.terms.common.generics, None)?;
        let generics = &function.signature.generics;
        let is_all_given = type_parameters.len() == generics.type_params().count() + generics.const_params().count();
        let callee = if is_all_given { quote!(#ident::<#(#type_parameters),*>) } else { quote!(#ident) };
        let signature = Signature::of(function, &Surroundings { type_parameters, ..Surroundings::default() })?;
        aliases.extend(signature.aliases.clone());
        signature.parameters.as_ref().map_err(|obstacle| method::uncallable(ident, obstacle))?;
        let mut harvest = Harvest::default();
        harvest.function(function, &signature, &laws);
        let constants = harvest.offers();
        let filling = quote!(let __constants = __plan.constants(); #constants);
        let mut context = Context::new(None, &law.terms.common.generics);
        context.functions.push((ident.clone(), signature.is_async));
        let sketch = sketch::of_free_function(function, &signature, &callee, property.is_some(), &context);
        let run =
            run(law, &name, (&callee, &sketch, &context), &signature, &test::about(&laws, &names, position), &filling)?;
        expansion.extend(if property.is_some() {
            let Function { signature, body, attributes, .. } = function;
            let attributes = attributes.iter().filter(|attribute| !attribute.path().is_ident("test"));
            test::test(ident, law, &quote!(#(#attributes)*), &quote!(#signature #body { #aliases #run }))
        } else {
            test::test(&test::ident(&names[position]), law, &cfgs, &quote!(#aliases #run))
        });
    }
    // A property exists only in tests, so there is no other use for what it names.
    let vanishing = property.map(|_| function);
    let attributes = keep_alive::attributes_of(function);
    expansion.extend(placement_check(function, &keep_alive::names(quote!(#attributes #vanishing))));
    Ok(expansion)
}

/// Items that fail to compile, with advice, if the function stands in an `impl` block. They also hold the `mentions`.
///
/// The attribute is not told where it stands. But a bare name finds a constant only in a module, and otherwise makes a
/// pattern that binds and leaves the literal an `i32`.
fn placement_check(function: &Function, mentions: &TokenStream) -> TokenStream {
    let (name, first, unlinted) = (function.signature.ident.unraw(), &function.helpers[0], unlinted());
    // Attributes that were imported under other names expand one by one.
    let [mark, check] =
        ["mark", "check"].map(|part| format_ident!("__autotest_{part}_{}_{name}", function.attributes.len()));
    let message =
        format!("`#[{}]` on an associated function needs `#[autotest]` on its `impl` block: add it there", first.name);
    let demand = quote_spanned!(Span::call_site().located_at(name.span())=> __must_be_free(__literal));
    quote! {
        #unlinted
        const #mark: ::core::primitive::u8 = 0;
        #unlinted
        fn #check() {
            #[diagnostic::on_unimplemented(message = #message, label = "this is not a free function")]
            trait __Free {}
            #[diagnostic::do_not_recommend]
            impl __Free for ::core::primitive::u8 {}
            #[diagnostic::do_not_recommend]
            impl __Free for ::core::primitive::u16 {}
            fn __must_be_free(_: impl __Free) {}
            let __literal = 0;
            if let #mark = __literal {}
            #demand;
            #mentions
        }
    }
}

/// Statements that test one law of a function. `filling` adds to `__plan`, before the settings of the law do.
pub(super) fn run(
    law: &Law,
    name: &str,
    (callee, sketch, context): (&TokenStream, &TokenStream, &Context),
    signature: &Signature,
    about: &TokenStream,
    filling: &TokenStream,
) -> Result<TokenStream> {
    law.refuse(
        &["only", "except", "steps", "redelivered"],
        "is about sequences of calls, and a case of a function is one call",
    )?;
    let (support, arguments) = (support(), Arguments(signature.parameters.as_deref().unwrap_or_default()));
    let judge = Judge { law, callee, signature, arguments };
    let (kind, judgement) = match law.kind {
        Kind::Property => (quote!(Property), judge.property()),
        Kind::NeverPanics => (quote!(NeverPanics), judge.never_panics()),
        Kind::Ensures => (quote!(Ensures), judge.ensures()?),
        Kind::Idempotent => (quote!(Idempotent), judge.idempotent()?),
        Kind::Confluent => (quote!(Confluent), judge.confluent()?),
        other => {
            return Err(law.error(format!(
                "`#[{}]` judges a state, so it goes on a method with `self` or on its block. A function without `self` \
                 takes `ensures`, `idempotent`, `confluent(over = …)`, `never_panics` or `property`",
                other.name()
            )));
        }
    };
    let requires =
        arguments.precondition(&quote!(let __state = &();), signature.requires.iter().chain(&law.terms.when));
    let (tuple, draw, settings) = (arguments.tuple_type(), arguments.draw(), test::settings(&law.terms.common));
    let sketched = sketch::of_law(law, false, arguments.0, context);
    Ok(quote! {
        let mut __plan =
            #support::Plan::of_function::<#tuple>(#name, #sketch, |_, __source| #draw, #requires, |__call, __tuple| { #judgement });
        #filling
        #settings
        #support::Declaration::of_function(#support::FunctionLaw::#kind) #sketched #about.test_on(__plan)
    })
}

struct Judge<'a> {
    law: &'a Law,
    callee: &'a TokenStream,
    signature: &'a Signature,
    arguments: Arguments<'a>,
}

impl Judge<'_> {
    /// Statements that call the function with `__{tuple}`, and leave what it gave in `__{tuple}_result`.
    fn call(&self, tuple: &str) -> TokenStream {
        let (places, result, tuple) =
            (self.arguments.places(tuple), quote::format_ident!("__{tuple}_result"), quote::format_ident!("__{tuple}"));
        let call = self.arguments.call(self.callee, None, &places, &result.to_token_stream());
        let support = support();
        let classify = (self.law.kind != Kind::Property).then(|| {
            quote!({
                let __tag = #support::Tag::of(&#result);
                __context.classify(__tag.shape(), &#result, __tag.message(&#result));
            })
        });
        quote!(let (#(mut #places,)*) = #tuple; #call #classify)
    }

    fn returns_nothing(&self) -> bool {
        matches!(&self.signature.output, Some(Type::Tuple(tuple)) if tuple.elems.is_empty())
    }

    fn refuse_part(&self) -> Result<()> {
        self.law.terms.subject.as_ref().map_or(Ok(()), |part| {
            Err(Error::new_spanned(part, "a function has no state to take a part of: its whole result is compared"))
        })
    }

    fn property(&self) -> TokenStream {
        let (call, this, result) = (self.call("tuple"), quote!(__call), quote!(__tuple_result));
        let judge = quote_spanned!(self.signature.output.span()=> #this.property(&#result));
        quote!(let __context = &mut __call.context; #call #judge)
    }

    fn never_panics(&self) -> TokenStream {
        let call = self.call("tuple");
        let (support, read) = (support(), perform::read_items(self.signature, ""));
        let read = read.map(|read| {
            quote!({
                let mut __result = __tuple_result;
                let __shape = #support::Tag::of(&__result).shape();
                let __inner = __shape.inner_tag(#support::Tag::of(&__result));
                #read
            })
        });
        quote!(let __context = &mut __call.context; #call #read __call.property(&()))
    }

    fn ensures(&self) -> Result<TokenStream> {
        let subject = self
            .law
            .terms
            .subject
            .as_ref()
            .filter(|subject| as_closure(subject).is_none_or(|closure| closure.inputs.len() == 1));
        let subject = subject
            .ok_or_else(|| Error::new_spanned(&self.law.terms.subject, "on a function, `ensures` takes `|result|`"))?;
        let (support, call, text, bindings) = (
            support(),
            self.call("tuple"),
            law::quoted_promise(subject, self.arguments),
            self.arguments.in_scope(subject),
        );
        let holds = super::call::condition(subject);
        let judgement = if self.arguments.are_meant_as_left(subject) {
            let left = self.arguments.as_left(subject, &self.arguments.places("tuple"));
            // The result may borrow the argument, so it goes first.
            quote! {
                let __tag = #support::Tag::of(&__tuple_result);
                let (__state, __answer) = (&(), __tag.shape().answer(&__tuple_result));
                ::core::mem::drop(__tuple_result);
                __call.ensures(#text, ::core::option::Option::None, __answer, || { #bindings #left #holds })
            }
        } else {
            quote! {
                let (__state, __tag) = (&__tuple_result, #support::Tag::of(&__tuple_result));
                __call.ensures(#text, __tag.shown(__state), __tag.shape().answer(__state), || { #bindings #holds })
            }
        };
        Ok(quote!(let __arguments = __call.arguments()?; let __context = &mut __call.context; #call #judgement))
    }

    fn idempotent(&self) -> Result<TokenStream> {
        self.refuse_part()?;
        let Some(first) = self.arguments.0.first().filter(|first| first.is_lent_mutably() || !self.returns_nothing())
        else {
            return Err(self.law.error("`#[idempotent]` feeds a function's result back as its first argument, so it needs both (or a first argument that is `&mut`)"));
        };
        let (support, call, owned, inner) = (support(), self.call("tuple"), &first.owned, quote!(__inner));
        let fed = if first.is_lent_mutably() {
            quote!(::core::mem::drop(__inner); ::core::option::Option::Some(__tuple0))
        } else {
            quote_spanned!(self.law.span=> ::autotest::__support::std::option::Option::Some(::autotest::__support::Feeds::<#owned>::feed(#inner)))
        };
        // An `Option` or a `Result` is a refusal, unless it is what the function takes.
        let takes_wrapper = crate::parse::types::is_named(owned, &["Option", "Result"]);
        let shape =
            if takes_wrapper { quote!(#support::AsPlain) } else { quote!(#support::Tag::of(&__tuple_result).shape()) };
        Ok(quote!(__call.idempotent::<#owned>(__tuple, |__arguments| &mut __arguments.0, |__tuple, __context| {
            #call
            let __inner = #shape.into_inner(__tuple_result)?;
            #fed
        })))
    }

    fn confluent(&self) -> Result<TokenStream> {
        self.refuse_part()?;
        let Some(over) = &self.law.terms.over else {
            return Err(self.law.error("on a function, say which argument to reorder: `#[confluent(over = items)]`"));
        };
        let (rearrange, name, ours, theirs) =
            (law::rearranger(over, self.arguments)?, over.unraw().to_string(), self.call("ours"), self.call("theirs"));
        let outcomes = if self.returns_nothing() {
            let changed: Vec<usize> =
                (0..self.arguments.0.len()).filter(|&position| self.arguments.0[position].is_lent_mutably()).collect();
            if changed.is_empty() {
                return Err(self.law.error(
                    "this function returns nothing and changes no argument, so there is no outcome to compare",
                ));
            }
            ["ours", "theirs"].map(|side| {
                let places = self.arguments.places(side);
                let places = changed.iter().map(|&position| &places[position]);
                quote!((#(#places),*))
            })
        } else {
            [quote!(__ours_result), quote!(__theirs_result)]
        };
        let differ = quote_spanned!(self.law.span=> ::autotest::__support::differ(#(&#outcomes),*));
        let muted = quote!(let __muted = ::autotest::__support::mute_labels(););
        Ok(quote!(__call.confluent(#name, #rearrange, |__ours, __theirs, __context| { #ours #muted #theirs #differ })))
    }
}
