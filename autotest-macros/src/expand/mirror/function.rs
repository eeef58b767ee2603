//! The operation of one mirrored function.

use super::arguments::Argument;
use super::results::{Part, Results, may_lend_mutably, same};
use super::{Sides, mirror};
use crate::expand::call::{siblings, typed_state};
use crate::expand::method::Method;
use crate::expand::supply::imports;
use crate::expand::{sketch, support};
use crate::parse::attributes;
use crate::parse::law::as_closure;
use crate::parse::mirroring::{Form, Manner};
use crate::parse::parameter::Parameter;
use crate::parse::signature::Receiver;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

pub(super) struct Mirrored<'a> {
    pub method: &'a Method<'a>,
    pub form: Form,
    pub sides: &'a Sides<'a>,
    pub results: Results<'a>,
    position: usize,
    /// The code that judges its result.
    judged: TokenStream,
}

fn is_visitor(parameter: &Parameter) -> bool {
    parameter.closure().is_some_and(|closure| closure.is_visitor())
}

impl<'a> Mirrored<'a> {
    pub(super) fn new(method: &'a Method<'a>, position: usize, form: Form, sides: &'a Sides<'a>) -> Self {
        let signature = &method.signature;
        let output = signature.output.as_ref().unwrap_or(&signature.written);
        let may_be_written = may_lend_mutably(output, signature.receiver, &sides.owner.name);
        let mut results = Results::new(sides, position, method.function.signature.ident.span(), may_be_written);
        // Where a visitor stands for the result, `unordered` is about that.
        let is_for_visits = signature.returns_nothing() && method.arguments().0.iter().any(is_visitor);
        let manner = if is_for_visits { Manner::Equal } else { form.manner };
        let judged = results.judge(output, signature.output.is_some(), manner);
        Self { method, form, sides, results, position, judged }
    }

    fn arguments(&self) -> impl Iterator<Item = Argument<'_>> {
        let is_method = self.method.signature.receiver != Receiver::None;
        let parameters = self.method.arguments().0.iter().enumerate();
        parameters.map(move |(position, parameter)| Argument::new(parameter, position, is_method, self.sides))
    }

    /// Whether it may take an id that the `other` returns.
    pub(super) fn needs(&self, other: &Self) -> bool {
        self.arguments().any(|it| it.may_differ && other.results.parts.iter().any(|part| same(&part.ty, it.core)))
    }

    /// Whether it returns a type that it does not take, as the function that makes the first id does.
    pub(super) fn is_a_source(&self) -> bool {
        let is_new = |part: &Part| self.arguments().all(|it| !same(&part.ty, it.core));
        let is_likely = |part: &Part| part.is_declared || !crate::parse::types::is_standard(&part.ty);
        self.method.signature.receiver == Receiver::Mutable
            && self.results.parts.iter().any(|it| is_new(it) && is_likely(it))
    }

    fn cfgs(&self) -> TokenStream {
        attributes::cfgs(&self.method.function.attributes)
    }

    /// Statements that add it to `__mirror`. It knows of the ids that the `earlier` ones return.
    pub(super) fn addition(&self, earlier: &[Self]) -> TokenStream {
        let (support, cfgs, all, signature) = (support(), self.cfgs(), self.method.arguments(), &self.method.signature);
        let parts = Vec::from_iter(earlier.iter().flat_map(|it| it.results.parts.iter().map(|part| (part, it.cfgs()))));
        let arguments = Vec::from_iter(self.arguments().map(|argument| argument.settled(&parts)));
        let is_by_name = self.form.instead.is_none();
        let (before, after): (Vec<_>, Vec<_>) = arguments.iter().map(|it| it.typing(&parts, is_by_name).into()).unzip();
        let state = if signature.receiver == Receiver::None { quote!(let __state = &();) } else { typed_state() };
        let (terms, draw, requires, perform) = (
            self.terms(),
            self.draw(&arguments, &parts),
            all.precondition(&state, &signature.requires),
            self.perform(&arguments),
        );
        let (aliases, fallback, wants) = (&signature.aliases, self.fallback(), all.wants());
        let rehearsal = is_by_name.then(|| self.rehearsal(&arguments));
        let (tags, types): (Vec<_>, Vec<_>) = self.results.parts.iter().map(|part| (&part.tag, &part.ty)).unzip();
        let declarations = tags.iter().map(|tag| quote!(#cfgs let #tag = #support::Tag::new();));
        let statements = self.with_ways_out(quote! {
            #aliases
            #fallback
            #(#before)*
            #rehearsal
            #(#after)*
            __mirror.add(#terms, move |__state, __source| #draw, #requires, #perform);
            #(#support::Tag::<#types>::new().beside(#tags).announce(__mirror);)*
            let __plan = &mut __mirror.plan;
            #wants
        });
        quote!(#(#declarations)* #cfgs { #statements })
    }

    /// A call of the model that is never made, from which the compiler learns the types of its arguments.
    fn rehearsal(&self, arguments: &[Argument<'_>]) -> Option<TokenStream> {
        let (support, model, places) = (support(), self.sides.model, self.method.arguments().places("twin"));
        let (absent, call) = (arguments.iter().map(Argument::absent), self.by_name(&places));
        let model =
            if self.method.signature.receiver == Receiver::Value { quote!(#model) } else { quote!(&mut #model) };
        let (gives, call) = match self.may_go_either_way() {
            true => (quote!(let __gives = #support::Tag::new();), quote!(__gives.settle(#call);)),
            false if arguments.is_empty() => return None,
            false => (quote!(), quote!(let _ = #call;)),
        };
        Some(quote! {
            #gives
            if false {
                let mut __model = #support::Tag::<#model>::new().absent();
                #(let mut #places = #absent;)*
                #call
            }
        })
    }

    fn terms(&self) -> TokenStream {
        let (mirror, Self { method, position, .. }, signature) = (mirror(), self, &self.method.signature);
        let (name, owner, words) = (&method.name, &self.sides.owner.trait_text, self.words());
        let (has_closure, reads_state) = (self.form.instead.is_some(), method.arguments().reads_state());
        let may_write =
            signature.is_async || signature.returns_nothing() || method.marker.is_some() || method.seems_to_write();
        let is_query = self.results.own_values == 0
            && !self.results.may_be_written
            && (signature.receiver == Receiver::Value || (signature.receiver == Receiver::Shared && !may_write));
        let receiver = proc_macro2::Ident::new(&format!("{:?}", signature.receiver), Span::call_site());
        let is_plain = self.results.own_values == 0 && !self.results.may_be_written;
        let sketch = sketch::of_mirrored(method, &self.form, self.sides.model, is_plain);
        quote!(#mirror::Mirrored {
            name: #name, owner: #owner, position: #position, receiver: #mirror::Receiver::#receiver, words: #words,
            has_closure: #has_closure, is_query: #is_query, reads_state: #reads_state, sketch: #sketch,
        })
    }

    /// Whether a call leaves more than one value of the type to go on with.
    fn has_turns(&self) -> bool {
        self.results.own_values + usize::from(self.method.signature.receiver == Receiver::Mutable) > 1
    }

    /// A block that draws the type's arguments, and after them the model's and the law's own choices.
    fn draw(&self, arguments: &[Argument<'_>], parts: &[(&Part, TokenStream)]) -> TokenStream {
        let (support, mirror, all) = (support(), mirror(), self.method.arguments());
        let (places, twins) = (all.places("drawn"), all.places("twin"));
        let draws = arguments.iter().zip(&twins).enumerate().map(|(position, (argument, twin))| {
            let (name, owned, pair) = (&argument.parameter.name, &argument.parameter.owned, argument.draw(all, position, parts));
            let draw = quote!(__source.argument::<#owned>(#name, #support::Tag::<#owned>::new().probe_debug(), #support::Tag::<#owned>::new().speller(), |__source| {
                let (__own, __twin) = #pair?;
                #twin = ::core::option::Option::Some(__twin);
                ::core::option::Option::Some(__own)
            }));
            (name.clone(), owned.clone(), draw)
        });
        let (begin, draws) = siblings(draws.collect());
        let imports = all.0.iter().map(|parameter| imports(&parameter.owned));
        let steps = self.results.may_be_walked.then(|| quote!(#mirror::Steps::draw(__source),));
        let turn = self.has_turns().then(|| quote!(#mirror::Steps::draw_turn(__source),));
        let write = self.results.may_be_written.then(|| quote!(#mirror::Write::draw(__source),));
        quote!({
            #(#imports)*
            #begin
            #(let mut #twins = ::core::option::Option::None; let #places = #draws?;)*
            ::core::option::Option::Some((#(#places,)* #(#twins?,)* #steps #turn #write))
        })
    }

    fn perform(&self, arguments: &[Argument<'_>]) -> TokenStream {
        let (support, mirror, all, judged) = (support(), mirror(), self.method.arguments(), &self.judged);
        let (places, twins, receivers) = (all.places("argument"), all.places("twin"), self.receivers());
        let receiver = (self.method.signature.receiver != Receiver::None).then(|| quote!(__own));
        // Bounds that do not hold for the types under test are then reported on the function.
        let (ident, path) = (&self.method.function.signature.ident, &self.sides.owner.trait_path);
        let callee = path.as_ref().map_or(
            quote_spanned!(ident.span()=> Self::#ident),
            |path| quote_spanned!(ident.span()=> <Self as #path>::#ident),
        );
        let (call, model_call) = (all.call(&callee, receiver, &places, &quote!(__result)), self.model_call(&twins));
        let steps = Vec::from_iter(self.results.may_be_walked.then(|| quote!(__steps)));
        let turn = Vec::from_iter(self.has_turns().then(|| quote!(__turn)));
        let write = Vec::from_iter(self.results.may_be_written.then(|| quote!(__write)));
        let afterwards =
            arguments.iter().zip(places.iter().zip(&twins)).map(|(it, (own, twin))| self.afterwards(it, own, twin));
        let visitors = all.0.iter().zip(places.iter().zip(&twins)).filter(|(it, _)| self.compares_visits(it));
        let watching = visitors.map(|(_, (own, twin))| quote!(#own.watch(); #twin.watch();));
        quote!(move |__slot, (#(mut #places,)* #(mut #twins,)* #(#steps,)* #(#turn,)* #(#write,)*), __comparison| {
            #(#watching)*
            #(__comparison.walks(#steps);)*
            #(__comparison.follows(#turn);)*
            #(__comparison.writes(#write);)*
            {
                #receivers
                let __result = #mirror::attempt(|| { #call __result });
                #model_call
                let __debug = (#support::Tag::of_outcome(&__result).probe_debug(), #support::Tag::of_outcome(&__twin).probe_debug());
                if let ::core::option::Option::Some((__a, __b)) = __comparison.returned(__result, __twin, __debug) {
                    __comparison.answered(#support::Tag::of(&__a).shape().answer(&__a));
                    let _ = #judged;
                };
            }
            #(#afterwards)*
        })
    }

    /// Whether it is a closure without an answer that both sides are given, and so must call alike.
    fn compares_visits(&self, parameter: &Parameter) -> bool {
        let is_given = |instead| as_closure(instead).is_none() || parameter.is_mentioned_in(instead);
        is_visitor(parameter) && self.form.instead.as_ref().is_none_or(is_given)
    }

    /// Statements for an argument that was lent: what the sides left in it must agree, and an id is kept for later.
    fn afterwards(&self, argument: &Argument<'_>, own: &TokenStream, twin: &TokenStream) -> TokenStream {
        let (support, parameter, leaf) = (support(), argument.parameter, self.results.leaf());
        let (name, compares_visits) = (&parameter.name, self.compares_visits(parameter));
        let are_ordered = self.form.manner != Manner::Unordered;
        let left =
            |place| if compares_visits { quote!(&#place.visits(#are_ordered)) } else { parameter.passed(place, true) };
        let (a, b) = (left(own), left(twin));
        let judged = (compares_visits || (parameter.is_lent_mutably() && self.form.instead.is_none())).then(|| {
            quote!({
                let (__a, __b) = (#a, #b);
                let __debug = (#support::Tag::of(&__a).probe_debug(), #support::Tag::of(&__b).probe_debug());
                if __comparison.left_in(#name, &__a, &__b, __debug) { let _ = #leaf; }
            })
        });
        let kept = argument.may_be_lent_id().then(|| quote!(__comparison.take_back(*#own, *#twin);));
        quote!(#judged #kept)
    }
}
