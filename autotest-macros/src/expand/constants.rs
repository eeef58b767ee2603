//! The literals in the code, and the constants that it names, which make good arguments.
//!
//! A constant is mentioned outside the body that names it, so it is left out wherever that might not compile.

use super::owner::Owner;
use super::support;
use crate::parse::attributes::{self, Laws};
use crate::parse::item::{Block, Function};
use crate::parse::law::Law;
use crate::parse::signature::Signature;
use crate::parse::tokens;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, ImplItem, Lit, Pat, Path, Stmt, Token, UnOp};

/// Of another type, these are limits that we have anyway, or may need inference to name.
const STOCK_NAMES: [&str; 13] = [
    "MIN",
    "MAX",
    "BITS",
    "ZERO",
    "ONE",
    "EMPTY",
    "NONE",
    "DEFAULT",
    "IDENTITY",
    "INIT",
    "NAN",
    "INFINITY",
    "NEG_INFINITY",
];
/// Macros whose arguments are expressions or patterns, and those whose strings are only messages.
const TRANSPARENT_MACROS: [&str; 9] =
    ["assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq", "ensure", "matches", "vec", "dec"];

#[derive(Default)]
pub(super) struct Harvest {
    numbers: Vec<i128>,
    floats: Vec<f64>,
    strings: Vec<String>,
    chars: Vec<char>,
    /// The offer of each constant, with the `cfg` of the method that names it.
    named: Vec<(TokenStream, TokenStream)>,
    /// How to name the constants that the block defines, and whether others of `Self` can be named too.
    own: Vec<(Ident, TokenStream)>,
    is_inherent: bool,
    type_parameters: Vec<Ident>,
    cfgs: TokenStream,
    /// The names that the body declares or imports for itself.
    local: Vec<Ident>,
    /// The types that the block writes with arguments. A constant of one may need inference.
    generic_types: Vec<Ident>,
    /// How many things around the present expression make its paths unsafe to mention.
    hidden: usize,
    /// Here a name may be a `static mut`.
    is_unsafe: bool,
    is_operand: bool,
}

fn add<T: PartialEq>(known: &mut Vec<T>, value: T) {
    if !known.contains(&value) {
        known.push(value);
    }
}

/// The value of integer arithmetic on literals.
fn fold(expression: &Expr) -> Option<i128> {
    match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Paren(inner) => fold(&inner.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => fold(&unary.expr)?.checked_neg(),
        Expr::Binary(binary) => {
            let (left, right) = (fold(&binary.left)?, fold(&binary.right)?);
            match binary.op {
                BinOp::Add(_) => left.checked_add(right),
                BinOp::Sub(_) => left.checked_sub(right),
                BinOp::Mul(_) => left.checked_mul(right),
                BinOp::Shl(_) => left.checked_shl(right.try_into().ok()?),
                _ => None,
            }
        }
        _ => None,
    }
}

fn is_constant_name(name: &Ident) -> bool {
    let name = name.to_string();
    name.len() > 1 && name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// Whether the tokens have an attribute in them, which may be a `cfg`.
fn has_attribute(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Group(group) if group.delimiter() == proc_macro2::Delimiter::Bracket => {
            group.to_string().starts_with("[cfg")
        }
        proc_macro2::TokenTree::Group(group) => has_attribute(group.stream()),
        _ => false,
    })
}

/// The names that a `<` follows.
fn with_arguments(tokens: TokenStream) -> Vec<Ident> {
    let (mut found, mut last) = (Vec::new(), None);
    for token in tokens {
        match (&token, last.take()) {
            (proc_macro2::TokenTree::Group(group), _) => found.extend(with_arguments(group.stream())),
            (proc_macro2::TokenTree::Punct(punct), Some(name)) if punct.as_char() == '<' => found.push(name),
            (proc_macro2::TokenTree::Ident(name), _) => last = Some(name.clone()),
            _ => {}
        }
    }
    found
}

fn offer(constant: &TokenStream) -> TokenStream {
    let support = support();
    quote!(__constants.named(&#constant, #support::Tag::of(&#constant).probe_debug());)
}

impl Harvest {
    pub(super) fn in_block(block: &Block, owner: &Owner) -> Self {
        let type_parameters = owner.surroundings.type_parameters.clone();
        let mut harvest = Self { is_inherent: owner.trait_path.is_none(), type_parameters, ..Self::default() };
        for parameter in block.header.generics.const_params() {
            let name = &parameter.ident;
            harvest.named.push((quote!(), offer(&quote!(#name))));
        }
        harvest.generic_types = with_arguments(block.to_token_stream());
        for item in block.others() {
            if let ImplItem::Const(syn::ImplItemConst { ident, ty, .. }) = item {
                // One of type `()` is an assertion, which may fail for the types under test.
                if matches!(ty, syn::Type::Tuple(unit) if unit.elems.is_empty()) {
                    harvest.own.push((ident, quote!(())));
                    continue;
                }
                let path = owner
                    .trait_path
                    .as_ref()
                    .map_or_else(|| quote!(Self::#ident), |path| quote!(<Self as #path>::#ident));
                harvest.own.push((ident, path));
            }
        }
        harvest
    }

    pub(super) fn expression(&mut self, expression: &Expr) {
        self.visit_expr_mut(&mut expression.clone());
    }

    /// The literals of its patterns, and its deadline.
    pub(super) fn law(&mut self, law: &Law) {
        if !law.terms.arrows.is_empty() {
            self.literals_in(law.tokens.clone());
        }
    }

    pub(super) fn function(&mut self, function: &Function, signature: &Signature, laws: &Laws) {
        self.cfgs = attributes::cfgs(&function.attributes);
        let generics = &function.signature.generics;
        self.local = tokens::identifiers(&generics.params).into_iter().map(|found| found.0).collect();
        self.is_unsafe = matches!(function.signature.safety, syn::Safety::Unsafe(_));
        for law in &laws.laws {
            self.hidden = law.conditions.iter().filter(|condition| condition.to_string() != "test").count();
            law.expressions().for_each(|expression| self.expression(expression));
            self.law(law);
        }
        self.hidden = 0;
        signature.requires.iter().for_each(|expression| self.expression(expression));
        if let Ok(mut body) = syn::parse2::<syn::Block>(function.body.to_token_stream()) {
            self.hidden = (has_attribute(function.body.to_token_stream()) || generics.where_clause.is_some()).into();
            self.visit_block_mut(&mut body);
        }
    }

    fn literals_in(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                proc_macro2::TokenTree::Group(group) => self.literals_in(group.stream()),
                proc_macro2::TokenTree::Literal(literal) => self.visit_lit_mut(&mut Lit::new(literal)),
                _ => {}
            }
        }
    }

    fn name(&mut self, path: &Path) {
        let names: Vec<&Ident> = path.segments.iter().map(|segment| &segment.ident).collect();
        let Some((&last, qualifiers)) = names.split_last().filter(|(last, _)| is_constant_name(last)) else { return };
        let is_plain = path.segments.iter().all(|segment| segment.arguments.is_none());
        let is_out_of_reach = self.hidden > 0 || self.generic_types.contains(names[names.len().saturating_sub(2)]);
        let is_local = self.local.contains(names[0]) || self.type_parameters.contains(names[0]);
        if self.is_unsafe || !is_plain || is_local || (is_out_of_reach && !qualifiers.is_empty()) {
            return;
        }
        let is_stock = STOCK_NAMES.iter().any(|name| last == name);
        let mention = match qualifiers {
            [qualifier] if *qualifier == "Self" => match self.own.iter().find(|own| own.0 == *last) {
                Some(own) => own.1.clone(),
                None if self.is_inherent => path.to_token_stream(),
                None => return,
            },
            [.., owner]
                if is_stock
                    || (owner.to_string().starts_with(char::is_uppercase)
                        && (!self.is_operand || names[0] == "Self")) =>
            {
                return;
            }
            _ => path.to_token_stream(),
        };
        let mut mention = offer(&mention);
        if qualifiers.is_empty() {
            // The name may be a variable, or come from a macro or under a `cfg`. The real constant shadows a stand-in.
            mention = quote!(const #last: () = (); { use self::*; #mention });
        }
        if !self.named.iter().any(|known| known.0.is_empty() && known.1.to_string() == mention.to_string()) {
            self.named.push((self.cfgs.clone(), mention));
        }
    }

    /// Statements that add everything to `__constants`.
    pub(super) fn offers(&self) -> TokenStream {
        let Self { strings, chars, .. } = self;
        let (numbers, floats) = (
            self.numbers.iter().map(|&number| Literal::i128_suffixed(number)),
            self.floats.iter().map(|&float| Literal::f64_suffixed(float)),
        );
        let named = self.named.iter().map(|(cfgs, offer)| quote!(#cfgs { #offer }));
        quote!(__constants.literals(&[#(#numbers),*], &[#(#floats),*], &[#(#strings),*], &[#(#chars),*]); #(#named)*)
    }
}

impl VisitMut for Harvest {
    crate::parse::unvisited!(visit_type_mut: Type);

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let outer = self.hidden;
        for statement in &block.stmts {
            match statement {
                Stmt::Item(syn::Item::Use(_)) => self.hidden += 1,
                Stmt::Item(
                    syn::Item::Const(syn::ItemConst { ident, .. }) | syn::Item::Static(syn::ItemStatic { ident, .. }),
                ) => self.local.push(ident.clone()),
                Stmt::Item(item) => self.local.extend(tokens::identifiers(item).into_iter().map(|found| found.0)),
                // A macro may declare a name, as `thread_local!` does.
                Stmt::Macro(call)
                    if tokens::identifiers(&call.mac.tokens)
                        .iter()
                        .any(|found| found.0 == "static" || found.0 == "const") =>
                {
                    self.hidden += 1
                }
                Stmt::Local(local) => {
                    self.local.extend(tokens::identifiers(&local.pat).into_iter().map(|found| found.0))
                }
                _ => {}
            }
        }
        visit_mut::visit_block_mut(self, block);
        self.hidden = outer;
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if let Some(number) = fold(expression) {
            add(&mut self.numbers, number);
        }
        let outer = (self.is_unsafe, self.is_operand);
        match expression {
            Expr::Path(syn::ExprPath { qself: None, path, .. }) => self.name(path),
            // The callee may be a tuple struct or a variant, and the message of `expect` is no input.
            Expr::Call(call) => {
                self.is_operand = false;
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
            }
            Expr::MethodCall(call) if call.method == "expect" => self.visit_expr_mut(&mut call.receiver),
            _ => {
                self.is_unsafe |= matches!(expression, Expr::Unsafe(_) | Expr::RawAddr(_));
                let is_clamp = matches!(expression, Expr::MethodCall(call) if ["min", "max", "clamp", "contains"].iter().any(|name| call.method == name));
                self.is_operand = is_clamp || matches!(expression, Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_));
                visit_mut::visit_expr_mut(self, expression);
            }
        }
        (self.is_unsafe, self.is_operand) = outer;
    }

    fn visit_pat_mut(&mut self, pat: &mut Pat) {
        match pat {
            Pat::Ident(syn::PatIdent { ident, subpat: None, .. }) if ident.to_string().len() > 2 => {
                self.name(&ident.clone().into())
            }
            Pat::Path(syn::ExprPath { qself: None, path, .. }) => self.name(path),
            _ => visit_mut::visit_pat_mut(self, pat),
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if call.path.segments.last().is_some_and(|last| TRANSPARENT_MACROS.iter().any(|name| last.ident == name)) {
            match call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
                Ok(mut arguments) => arguments.iter_mut().for_each(|argument| self.visit_expr_mut(argument)),
                Err(_) => self.literals_in(call.tokens.clone()),
            }
        }
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_lit_mut(&mut self, literal: &mut Lit) {
        match literal {
            Lit::Int(number) => number.base10_parse().into_iter().for_each(|number| add(&mut self.numbers, number)),
            Lit::Float(float) => float
                .base10_parse()
                .into_iter()
                .filter(|float: &f64| float.is_finite())
                .for_each(|float| add(&mut self.floats, float)),
            Lit::Str(text) => add(&mut self.strings, text.value()),
            Lit::Char(char) => add(&mut self.chars, char.value()),
            Lit::Byte(byte) => {
                add(&mut self.numbers, byte.value().into());
                add(&mut self.chars, byte.value().into());
            }
            Lit::ByteStr(bytes) => {
                bytes.value().into_iter().take(16).for_each(|byte| add(&mut self.numbers, byte.into()));
                String::from_utf8(bytes.value()).into_iter().for_each(|text| add(&mut self.strings, text));
            }
            _ => {}
        }
    }
}
