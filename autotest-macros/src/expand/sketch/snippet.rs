//! A closure, a path or a bare condition in an attribute, as an expression with holes for its inputs.

use super::labels::Unlabelled;
use super::text::{Context, is_member, is_punct};
use crate::expand::support;
use crate::parse::law::as_closure;
use crate::parse::parameter::Parameter;
use crate::parse::{pattern, tokens};
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprClosure, Pat, ReturnType, Stmt};

/// Methods that a value and a reference to it may each have one of their own of.
const BY_VALUE: [&str; 7] = ["clamp", "count", "last", "max", "min", "skip", "take"];

#[derive(Default)]
pub(super) struct Snippet {
    pub code: String,
    patterns: Vec<String>,
    pub arguments: Vec<usize>,
    pub is_operand: bool,
    shadows: bool,
}

/// The expression without the parentheses and braces that a test would be warned of.
pub(super) fn bare(expression: &Expr) -> &Expr {
    match expression {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => bare(expr),
        Expr::Block(syn::ExprBlock { block, label: None, .. }) => match &block.stmts[..] {
            [Stmt::Expr(only, None)] => bare(only),
            _ => expression,
        },
        _ => expression,
    }
}

fn is_operand(expression: &Expr) -> bool {
    use Expr::*;
    matches!(expression, Call(_) | Field(_) | Index(_) | Lit(_) | Macro(_) | MethodCall(_) | Path(_) | Tuple(_))
}

/// The variables that the expression declares.
fn declared(expression: &Expr) -> Vec<Ident> {
    struct Finder(Vec<Ident>);
    impl Visit<'_> for Finder {
        fn visit_pat_ident(&mut self, pat: &syn::PatIdent) {
            self.0.push(pat.ident.clone());
            visit::visit_pat_ident(self, pat);
        }
    }
    let mut finder = Finder(Vec::new());
    finder.visit_expr(expression);
    finder.0
}

/// The tokens with a `hole` for the reference called `name`, if it only ever stands where its referent would do as well.
fn with_hole(tokens: TokenStream, name: &Ident, hole: &str) -> Option<TokenStream> {
    let (tokens, mut holed) = (Vec::from_iter(tokens), TokenStream::new());
    for (position, token) in tokens.iter().enumerate() {
        holed.extend([match token {
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), with_hole(group.stream(), name, hole)?);
                inner.set_span(group.span());
                inner.into()
            }
            TokenTree::Ident(word) if word == "move" => return None,
            TokenTree::Ident(word) if word == name && !is_member(&tokens, position) => {
                let member = tokens.get(position + 2).filter(|_| is_punct(tokens.get(position + 1), '.'))?.to_string();
                (member != "." && !member.contains("into") && !BY_VALUE.contains(&member.as_str())).then_some(())?;
                Ident::new(hole, word.span()).into()
            }
            other => other.clone(),
        }]);
    }
    Some(holed)
}

/// The pattern without its type, and without a `mut` that a reference has no use for.
pub(super) fn untyped(pat: &Pat) -> TokenStream {
    match pat {
        Pat::Type(typed) => untyped(&typed.pat),
        Pat::Ident(syn::PatIdent { ident, by_ref: None, subpat: None, .. }) => ident.to_token_stream(),
        other => other.to_token_stream(),
    }
}

impl Snippet {
    /// A path is called with the code in `passed`.
    pub(super) fn of(
        expression: &Expr,
        passed: &[String],
        parameters: &[Parameter],
        context: &Context,
    ) -> Option<Self> {
        (!expression.to_token_stream().to_string().contains("__autotest")).then_some(())?;
        let expression = &mut expression.clone();
        Unlabelled.visit_expr_mut(expression);
        let arguments = Vec::from_iter((0..parameters.len()).filter(|&at| parameters[at].is_mentioned_in(expression)));
        let mut snippet = match (as_closure(expression), bare(expression)) {
            (Some(closure), _) => Self::of_closure(closure, context)?,
            (_, Expr::Path(path)) if arguments.is_empty() => Self::of_path(path, passed, context)?,
            (_, other) => Self::of_value(other, context)?,
        };
        let declared = declared(expression);
        let is_doubtful = |parameter: &Parameter| {
            !matches!(parameter.pat, Pat::Ident(_)) || parameter.bindings().iter().any(|name| declared.contains(name))
        };
        snippet.shadows |= arguments.iter().any(|&at| is_doubtful(&parameters[at]));
        Some(Self { arguments, ..snippet })
    }

    pub(super) fn of_value(value: &Expr, context: &Context) -> Option<Self> {
        Some(Self { code: context.code(bare(value))?, is_operand: is_operand(bare(value)), ..Self::default() })
    }

    fn of_path(path: &syn::ExprPath, passed: &[String], context: &Context) -> Option<Self> {
        let name = &path.path.segments.last()?.ident;
        let call = format!("{}({})", context.code(path)?, passed.join(", "));
        let code = match context.functions.iter().find(|function| function.0 == *name) {
            Some((_, true)) => format!("__autotest_wait({call})"),
            // Beside async functions, one that stands elsewhere may be async too.
            None if context.functions.iter().any(|function| function.1) => return None,
            _ => call,
        };
        Some(Self { code, patterns: vec![String::new(); passed.len()], is_operand: true, ..Self::default() })
    }

    fn of_closure(closure: &ExprClosure, context: &Context) -> Option<Self> {
        let (expression, mut snippet) = (bare(&closure.body), Self::default());
        let (mut body, declared) = (expression.to_token_stream(), declared(expression));
        for (position, input) in closure.inputs.iter().enumerate() {
            let (names, pattern) = (pattern::bindings(input), untyped(input));
            let is_plain = |name: &Ident| !tokens::formats(expression, name) && !declared.contains(name);
            let name = syn::parse2::<Ident>(pattern.clone()).ok().filter(is_plain);
            let holed = name.as_ref().and_then(|name| with_hole(body.clone(), name, &format!("__autotest_{position}")));
            let is_bound = holed.is_none() && names.iter().any(|name| tokens::mentions(&body, name));
            snippet.patterns.push(if is_bound { context.code(&pattern)? } else { String::new() });
            snippet.shadows |= is_bound && name.is_none();
            body = holed.unwrap_or(body);
        }
        let code = context.code(&body)?;
        let leaves_early = code.contains('?') && code.replace(":?", "").contains('?') || code.contains("return");
        (snippet.code, snippet.is_operand) = match &closure.output {
            _ if closure.asyncness.is_some() => (format!("__autotest_wait(async {{ {code} }})"), true),
            _ if matches!(expression, Expr::Async(_)) => (format!("__autotest_wait({code})"), true),
            ReturnType::Type(_, ty) => (format!("(|| -> {} {{ {code} }})()", context.path(ty)?), true),
            ReturnType::Default if leaves_early => (format!("(|| {code})()"), true),
            ReturnType::Default => (code, is_operand(expression)),
        };
        Some(snippet)
    }
}

/// References to the first so many inputs.
pub(super) fn lent(inputs: usize) -> Vec<String> {
    (0..inputs).map(|position| format!("&__autotest_{position}")).collect()
}

impl ToTokens for Snippet {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (support, Self { code, patterns, arguments, is_operand, shadows }) = (support(), self);
        tokens.extend(quote!(#support::Snippet {
            module: ::core::module_path!(), code: #code, patterns: &[#(#patterns),*], arguments: &[#(#arguments),*],
            is_operand: #is_operand, shadows: #shadows,
        }));
    }
}
