//! What a block asks to have happen to its calls: cancellation, crashes and overlap.

use super::method::Method;
use super::support;
use crate::parse::attributes::Laws;
use crate::parse::item::Block;
use crate::parse::law::{Kind, as_closure};
use crate::parse::marks::{Marker, Marks};
use crate::parse::pattern::bindings;
use crate::parse::settings::{GROUP, Settings};
use crate::parse::signature::Receiver;
use crate::parse::tokens;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Error, Expr, Result};

/// Each is where it was asked for.
#[derive(Clone, Copy, Default)]
pub(super) struct Hazards {
    cancel: Option<Span>,
    cancel_on_method: Option<Span>,
    restart: Option<Span>,
    concurrent: Option<(Span, usize)>,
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
        self.concurrent
            .filter(|_| !methods.iter().any(Method::is_shared))
            .map_or(Ok(()), |(span, _)| Err(Error::new(span, message)))
    }

    /// Statements that let the calls of `__plan` overlap.
    pub(super) fn overlap(self, methods: &[Method<'_>]) -> Option<TokenStream> {
        let ((span, most), plan) = (self.concurrent?, quote!(__plan));
        let has_threads = methods.iter().any(|method| method.is_shared() && !method.signature.is_async);
        let threads = has_threads.then(|| quote_spanned!(span=> #plan.is_shared_by_threads::<Self>();));
        Some(quote!(__plan.overlaps(#most); #threads))
    }
}

/// Whether a precondition may look at the state.
fn reads_state(condition: &Expr) -> bool {
    as_closure(condition).map_or(matches!(condition, Expr::Path(_)), |closure| {
        closure.inputs.iter().flat_map(bindings).any(|state| tokens::mentions(&closure.body, &state))
    })
}

impl Method<'_> {
    fn is_cancellable(&self) -> bool {
        self.signature.is_async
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
        let has_points = |attribute: &syn::Attribute| {
            attribute.path().segments.last().is_some_and(|last| last.ident == "interruptible")
        };
        self.owner.hazards.reach_every_method()
            || self.cancel.is_some()
            || self.function.attributes.iter().any(has_points)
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
        if let Some(argument) = written.inputs.iter().find(|input| matches!(input, syn::FnArg::Typed(_))) {
            let message =
                "a restart takes no arguments, as it has only what is durable. Call this from one that takes none";
            return Err(Error::new_spanned(argument, message));
        }
        if signature.receiver == Receiver::None
            || (signature.receiver == Receiver::Value && self.returns_next().is_none())
        {
            return Err(Error::new(
                written.ident.span(),
                "a restart takes `&mut self`, or takes `self` and returns `Self`",
            ));
        }
        Ok(())
    }

    /// The calls on its `Operation` that say what may happen to it.
    pub(super) fn hazards(&self) -> TokenStream {
        let support = support();
        let how = match (self.cancel, self.owner.hazards.cancel) {
            (Some(_), _) => Some(quote!(OfMethod)),
            (None, Some(_)) if self.is_cancellable() => Some(quote!(OfBlock)),
            _ => None,
        };
        let (how, sharing) = (how.iter(), self.is_shared().then(|| self.sharing()));
        quote!(#(.cancellable(#support::Cancellation::#how))* #sharing)
    }

    fn sharing(&self) -> TokenStream {
        let (support, arguments) = (support(), self.arguments());
        let (tuple, places, gives_next) =
            (arguments.tuple_type(), arguments.places("argument"), self.returns_next().into_iter());
        let way = if self.signature.is_async {
            let call = arguments.invocation(&self.callee, Some(quote!(#support::cast::<Self>(__state))), &places);
            quote!(.as_task::<#tuple>(|__state, (#(mut #places,)*)| #support::task(async move {
                let __result = #call.await;
                let __tag = #support::Tag::of(&__result);
                #support::Reply::new(__tag.shape().answer(&__result), __tag.shown(&__result))
            })))
        } else {
            let types = arguments.0.iter().map(|parameter| &parameter.owned);
            quote_spanned!(self.function.signature.ident.span()=> .on_threads::<(#(#types,)*)>())
        };
        let guarded = self.signature.requires.iter().any(reads_state).then(|| quote!(.guarded()));
        quote!(#way #guarded #(.alone_if(#gives_next))*)
    }
}
