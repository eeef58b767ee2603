//! What a block asks to have happen to its calls: cancellation, crashes and overlap.

use super::call::typed_state;
use super::method::Method;
use super::{delegation, perform, support};
use crate::parse::attributes::{self, Laws};
use crate::parse::item::Block;
use crate::parse::law::{Kind, as_closure};
use crate::parse::marks::{Marker, Marks};
use crate::parse::pattern::bindings;
use crate::parse::settings::{GROUP, Settings};
use crate::parse::signature::Receiver;
use crate::parse::tokens;
use crate::rewrite::{Restart, has_points};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Result};

/// Each is where it was asked for.
#[derive(Clone, Copy, Default)]
pub(super) struct Hazards {
    cancel: Option<Span>,
    cancel_on_method: Option<Span>,
    restart: Option<Span>,
    concurrent: Option<(Span, usize)>,
    linearizable: Option<Span>,
    /// The block has `#[interruptible]`.
    is_interruptible: bool,
}

fn is_interruptible(attributes: &[Attribute]) -> bool {
    let name = syn::Ident::new("interruptible", Span::call_site());
    attributes.iter().any(|attribute| tokens::mentions(attribute, &name))
}

/// The methods of the block that drop the old value when it restarts.
pub(super) fn restart_of(block: &Block) -> Restart {
    let mut functions = block.functions();
    let restart = functions.find(|it| Marks::of(&it.helpers).is_ok_and(|marks| marks.marker == Some(Marker::Restart)));
    restart.filter(|it| it.signature.receiver().is_some()).map_or_else(Restart::default, |restart| {
        let functions = block.functions().map(|function| (&function.signature, function.body.to_token_stream()));
        Restart::of(&restart.signature.ident, &Vec::from_iter(functions))
    })
}

impl Hazards {
    pub(super) fn of(block: &Block, settings: &Settings, laws: &Laws) -> Result<Self> {
        let mut restart = None;
        let mut cancel_on_method = None;
        for function in block.functions() {
            let span = function.signature.ident.span();
            let marks = Marks::of(&function.helpers)?;
            cancel_on_method = cancel_on_method.or(marks.cancel);
            if marks.marker == Some(Marker::Restart) && restart.replace(span).is_some() {
                return Err(Error::new(span, "a type has one way to restart, and this is its second: keep one"));
            }
        }
        let linearizable = laws.laws.iter().find(|law| law.kind == Kind::Linearizable).map(|law| (law.span, GROUP));
        Ok(Self {
            cancel: settings.cancel,
            cancel_on_method,
            restart,
            concurrent: settings.concurrent.or(linearizable),
            linearizable: linearizable.map(|(span, _)| span),
            is_interruptible: is_interruptible(&block.header.attrs),
        })
    }

    /// Whether the block's bodies are to have points. Any of them may be a helper of a method that has `cancel`.
    pub(super) fn interrupt(self) -> bool {
        self.reach_every_method() || self.cancel_on_method.is_some()
    }

    fn reach_every_method(self) -> bool {
        self.cancel.is_some() || self.restart.is_some() || self.concurrent.is_some()
    }

    /// Fails if something was asked for that could never happen.
    pub(super) fn check(self, methods: &[Method<'_>]) -> Result<()> {
        methods.iter().try_for_each(Method::check_hazards)?;
        if let Some(span) = self.cancel.filter(|_| !methods.iter().any(Method::is_cancellable)) {
            let message = "`cancel` drops the future of a call, and this block has no async operation on `&self` or \
                           `&mut self`: take it off";
            return Err(Error::new(span, message));
        }
        let message = "calls overlap through `&self`, and this block has no such method that may be called: put this on \
                       a block that has one";
        // `concurrent` alone may be about the type's own threads or tasks.
        (self.linearizable.filter(|_| !methods.iter().any(Method::is_shared)))
            .map_or(Ok(()), |span| Err(Error::new(span, message)))
    }

    /// Statements that let the calls of `__plan` overlap.
    pub(super) fn overlap(self, methods: &[Method<'_>]) -> Option<TokenStream> {
        let ((span, most), plan) = (self.concurrent?, quote!(__plan));
        let has_threads = methods.iter().any(|method| method.is_shared() && !method.may_be_async());
        let threads = has_threads.then(|| quote_spanned!(span=> #plan.is_shared_by_threads::<Self>();));
        Some(quote!(__plan.overlaps(#most); #threads))
    }

    /// Statements that tell `__plan` whether the block's `cancel` has anything to cancel, where only types can say.
    pub(super) fn cancel(self, methods: &[Method<'_>]) -> Option<TokenStream> {
        let is_sure = |method: &Method<'_>| method.is_cancellable() && method.signature.is_async;
        self.cancel.filter(|_| !methods.iter().any(is_sure))?;
        let probes = methods.iter().filter_map(|method| {
            let (cfgs, aliases) = (attributes::cfgs(&method.function.attributes), &method.signature.aliases);
            method.is_cancelled().map(|is_cancelled| quote!(#cfgs { #aliases __has_future |= #is_cancelled; }))
        });
        Some(quote!(let mut __has_future = false; #(#probes)* __plan.cancels(__has_future);))
    }
}

/// Whether a precondition may look at the state.
fn reads_state(condition: &Expr) -> bool {
    as_closure(condition).map_or(matches!(condition, Expr::Path(_)), |closure| {
        closure.inputs.iter().flat_map(bindings).any(|state| tokens::mentions(&closure.body, &state))
    })
}

impl Method<'_> {
    fn may_be_async(&self) -> bool {
        self.signature.is_async || self.signature.possible_future().is_some()
    }

    /// The `Tag` of its return type, if only that can tell whether it is async.
    fn output_tag(&self) -> Option<TokenStream> {
        let output = self.signature.possible_future()?;
        Some(quote_spanned!(self.signature.written.span()=> ::autotest::__support::Tag::<#output>::new()))
    }

    /// An expression that says whether the block's `cancel` reaches it, where that depends on its return type.
    pub(super) fn is_cancelled(&self) -> Option<TokenStream> {
        let is_asked = self.owner.hazards.cancel.is_some() && self.is_cancellable();
        // A type whose bounds do not hold cannot be named.
        let tag = self.output_tag().filter(|_| is_asked && self.signature.bounds.is_empty())?;
        Some(quote!(#tag.probe_future()))
    }

    /// Whether its body has points, or has no use for any.
    fn has_points(&self) -> bool {
        let (hazards, function) = (self.owner.hazards, self.function);
        let is_empty = matches!(&function.body, TokenTree::Group(body) if body.stream().is_empty());
        hazards.interrupt()
            || hazards.is_interruptible
            || is_interruptible(&function.attributes)
            || has_points(&function.body)
            || function.signature.constness.is_some()
            || function.signature.abi.is_some()
            || is_empty
    }

    fn is_cancellable(&self) -> bool {
        self.may_be_async()
            && matches!(self.signature.receiver, Receiver::Shared | Receiver::Mutable)
            && self.is_plain_operation()
    }

    fn is_plain_operation(&self) -> bool {
        !self.is_out() && matches!(self.marker, None | Some(Marker::Operation))
    }

    /// Whether its calls may overlap others.
    pub(super) fn is_shared(&self) -> bool {
        self.owner.hazards.concurrent.is_some()
            && self.signature.receiver == Receiver::Shared
            && self.is_plain_operation()
    }

    /// Whether a call of it could be cancelled or crashed, as far as its block shows.
    pub(super) fn may_be_cut_short(&self) -> bool {
        self.owner.hazards.reach_every_method()
            || self.cancel.is_some()
            || self.owner.hazards.is_interruptible
            || is_interruptible(&self.function.attributes)
            || has_points(&self.function.body)
    }

    fn check_hazards(&self) -> Result<()> {
        let (signature, written) = (&self.signature, &self.function.signature);
        if let Some(span) = self.cancel.filter(|_| !self.is_cancellable()) {
            return Err(Error::new(
                span,
                "`cancel` drops the future of a call, so it goes on an async operation on `&self` or `&mut self`",
            ));
        }
        if self.marker != Some(Marker::Restart) {
            return Ok(());
        }
        if let Some(argument) =
            written.inputs.iter().find(|input| matches!(input, syn::FnArg::Typed(_))).filter(|_| !self.reopens())
        {
            let message = "a restart method takes no arguments, as it has only what is durable. Call this from one that takes none";
            return Err(Error::new_spanned(argument, message));
        }
        if matches!(signature.receiver, Receiver::None | Receiver::Value) && self.returns_next().is_none() {
            return Err(Error::new(
                written.ident.span(),
                "a restart is a constructor, takes `&mut self`, or takes `self` and returns `Self`",
            ));
        }
        Ok(())
    }

    /// Whether it is a constructor that is also the restart.
    pub(super) fn reopens(&self) -> bool {
        self.marker == Some(Marker::Restart) && self.signature.receiver == Receiver::None
    }

    /// Statements that tell `__plan` what kind of restart the operation is that has just been added.
    pub(super) fn restarting(&self) -> TokenStream {
        let (support, arguments) = (support(), self.arguments());
        let power_loss = self.power_loss.then(|| quote!(__plan.settings.power_loss = true;));
        let reopening = self.reopens().then(|| {
            let (tuple, count) = (arguments.tuple_type(), arguments.0.len());
            let (positions, fields) = (0..count, (0..count).map(syn::Index::from));
            let types = arguments.0.iter().map(|parameter| &parameter.owned);
            quote!(__plan.restarts_by_constructor(#count, |__arguments, __kept| {
                let __arguments = #support::arguments_mut::<#tuple>(__arguments);
                #(__kept.keep(#positions, &mut __arguments.#fields, #support::Tag::<#types>::new().probe_cloner());)*
            });)
        });
        quote!(#power_loss #reopening)
    }

    /// Statements that compile only if its types allow what was asked for, where its signature does not show that.
    pub(super) fn demands(&self) -> Option<TokenStream> {
        let (tag, tuple) = (self.output_tag()?, self.arguments().tuple_type());
        let cancel = self.cancel.map(|_| quote_spanned!(self.signature.written.span()=> #tag.must_be_cancellable();));
        let span = self.function.signature.ident.span();
        let overlap =
            self.is_shared().then(|| quote_spanned!(span=> #tag.way_to_overlap().must_suit::<Self, #tuple>();));
        Some(quote!(#cancel #overlap))
    }

    /// The calls on its `Operation` that say what may happen to it.
    pub(super) fn hazards(&self) -> TokenStream {
        let support = support();
        let cancellation = match (self.cancel, self.owner.hazards.cancel, self.output_tag()) {
            (Some(_), ..) => Some(quote!(.cancellable(#support::Cancellation::OfMethod))),
            (None, Some(_), _) if !self.is_cancellable() => None,
            (None, Some(_), Some(tag)) => {
                Some(quote!(.cancellable_if(#tag.probe_future(), #support::Cancellation::OfBlock)))
            }
            (None, Some(_), None) => Some(quote!(.cancellable(#support::Cancellation::OfBlock))),
            (None, None, _) => None,
        };
        // Another block of the type may let calls overlap.
        let could_overlap = self.signature.receiver == Receiver::Shared
            && self.is_plain_operation()
            && (self.is_operation() || self.seems_to_write());
        let overlap = if self.has_points() {
            could_overlap.then(|| self.sharing())
        } else {
            // No block has points outside its own crate's tests.
            (self.signature.receiver != Receiver::None)
                .then(|| quote!(.without_points(::core::cfg!(test), #could_overlap)))
        };
        let gives_next = self.returns_next().filter(|_| could_overlap).into_iter();
        let is_exposed = self.owner.hazards.interrupt() && self.signature.receiver != Receiver::None;
        let hands_on = is_exposed.then(|| delegation::mark(&self.function.body));
        quote!(#cancellation #overlap #hands_on #(.alone_if(#gives_next))*)
    }

    fn sharing(&self) -> TokenStream {
        let (support, arguments) = (support(), self.arguments());
        let tuple = arguments.tuple_type();
        let on_threads = quote!(.on_threads_if(#support::Tag::<(Self, #tuple)>::new().probe_threading()));
        let way = if self.signature.is_async {
            let task = self.task();
            quote!(#on_threads.as_task::<#tuple>(#task))
        } else if let Some(tag) = self.output_tag() {
            let task = self.task();
            quote!(#on_threads.as_task_if::<#tuple>(#tag.probe_future(), #task))
        } else if self.is_shared() {
            let types = arguments.0.iter().map(|parameter| &parameter.owned);
            quote_spanned!(self.function.signature.ident.span()=> .on_threads::<(#(#types,)*)>())
        } else {
            on_threads
        };
        let guarded = self.signature.requires.iter().any(reads_state).then(|| quote!(.guarded()));
        let rest = self.signature.besides_waiting.iter().map(|rest| arguments.precondition(&typed_state(), rest));
        quote!(#way #guarded #(.waiting::<#tuple>(#rest))*)
    }

    /// The closure that begins a call as one task of a group.
    fn task(&self) -> TokenStream {
        let (support, arguments) = (support(), self.arguments());
        let places = arguments.places("argument");
        let call = arguments.invocation(&self.callee, Some(quote!(#support::cast::<Self>(__state))), &places);
        let probes = perform::probes(&quote!(#support::Tag::of(&__result)), &self.route(&quote!(#support::NoState)));
        let probed = perform::probed();
        quote!(|__state, (#(mut #places,)*), __hold| #support::task(async move {
            let __future = #call;
            let __result = #support::Tag::of(&__future).future_of(__future).await;
            #probes
            __hold.wait(__route.may_hold(&__result)).await;
            let __reply = #support::Reply::new(__shape.answer(&__result), __tag.shown(&__result));
            __reply.with(__route.specimen(__shape, __result, #probed))
        }))
    }
}
