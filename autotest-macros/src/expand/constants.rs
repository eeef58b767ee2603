//! The literals in the code, and the constants that it names, which make good arguments.
//!
//! A constant is mentioned outside the body that names it, so it is left out wherever that might not compile.

use super::found::{Found, add};
use super::owner::Owner;
use super::sources::Sources;
use super::{support, units};
use crate::parse::attributes::{self, Laws};
use crate::parse::item::{Block, Function};
use crate::parse::law::Law;
use crate::parse::signature::Signature;
use crate::parse::tokens;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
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

/// Methods that compare their receiver with their argument.
const COMPARING_METHODS: [&str; 4] = ["contains", "starts_with", "ends_with", "eq_ignore_ascii_case"];

#[derive(Default)]
pub(super) struct Harvest<'a> {
    all: Found,
    /// For the name of a parameter or a field, what it is compared with.
    compared: Vec<(String, Found)>,
    /// The names of the present function's parameters, and of the fields that its patterns bind.
    inputs: Vec<String>,
    /// The names of what the present comparison is about.
    subjects: Vec<String>,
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
    /// The functions that the code may call, as [`Sources::find`] takes them.
    pub mentions: Vec<String>,
    /// Present in helpers. Their constants may be private, so the values are read and not named.
    sources: Option<&'a Sources>,
    /// How many constants are being read, one inside the other.
    depth: usize,
}

/// A constant may be defined by others, or seem to be defined by itself.
const DEEPEST: usize = 4;

/// The last two names of a path.
fn mention(path: &Path) -> String {
    let names = path.segments.iter().skip(path.segments.len().saturating_sub(2));
    names.map(|segment| segment.ident.to_string()).collect::<Vec<_>>().join("::")
}

/// The value of a literal that could be a byte.
fn byte(literal: &Lit) -> Option<u8> {
    match literal {
        Lit::Int(number) => number.base10_parse().ok(),
        Lit::Byte(byte) => Some(byte.value()),
        _ => None,
    }
}

fn is_comparison(expression: &Expr) -> bool {
    match expression {
        Expr::Binary(binary) => {
            matches!(binary.op, BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_))
        }
        Expr::MethodCall(call) => COMPARING_METHODS.iter().any(|name| call.method == name),
        Expr::Macro(call) => call.mac.path.is_ident("matches"),
        _ => false,
    }
}

fn is_constant_name(name: &Ident) -> bool {
    let name = name.to_string();
    name.len() > 1 && name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// Whether the tokens have an attribute in them, which may be a `cfg`.
fn has_attribute(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) if group.delimiter() == proc_macro2::Delimiter::Bracket => {
            group.to_string().starts_with("[cfg")
        }
        TokenTree::Group(group) => has_attribute(group.stream()),
        _ => false,
    })
}

/// The names that a `<` follows.
fn with_arguments(tokens: TokenStream) -> Vec<Ident> {
    let (mut found, mut last) = (Vec::new(), None);
    for token in tokens {
        match (&token, last.take()) {
            (TokenTree::Group(group), _) => found.extend(with_arguments(group.stream())),
            (TokenTree::Punct(punct), Some(name)) if punct.as_char() == '<' => found.push(name),
            (TokenTree::Ident(name), _) => last = Some(name.clone()),
            _ => {}
        }
    }
    found
}

fn offer(constant: &TokenStream) -> TokenStream {
    let support = support();
    quote!(__constants.named(&#constant, #support::Tag::of(&#constant).probe_debug());)
}

impl<'a> Harvest<'a> {
    pub(super) fn in_block(block: &Block, owner: &Owner) -> Self {
        let type_parameters = owner.surroundings.type_parameters.clone();
        let mut harvest = Self { is_inherent: owner.trait_path.is_none(), type_parameters, ..Self::default() };
        for parameter in block.header.generics.const_params() {
            let name = &parameter.ident;
            harvest.all.named.push((quote!(), offer(&quote!(#name))));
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

    pub(super) fn in_helpers(sources: &'a Sources, mentions: Vec<String>) -> Self {
        Self { sources: Some(sources), mentions, ..Self::default() }
    }

    pub(super) fn helper(&mut self, function: &syn::ItemFn) {
        let patterns = function.sig.inputs.iter().filter_map(|input| match input {
            syn::FnArg::Typed(typed) => Some(&typed.pat),
            syn::FnArg::Receiver(_) => None,
        });
        self.inputs =
            patterns.flat_map(|it| tokens::identifiers(it)).map(|found| found.0.unraw().to_string()).collect();
        self.visit_block(&function.block);
    }

    /// In a helper, the expression that defines a constant.
    fn definition(&self, path: &Path, depth: usize) -> Option<Expr> {
        let is_constant = depth < DEEPEST && is_constant_name(&path.segments.last()?.ident);
        self.sources.filter(|_| is_constant)?.find(&mention(path)).next()
    }

    /// The value of integer arithmetic on literals.
    fn fold(&self, expression: &Expr, depth: usize) -> Option<i128> {
        match expression {
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
            Expr::Path(name) => self.fold(&self.definition(&name.path, depth)?, depth + 1),
            Expr::Paren(inner) => self.fold(&inner.expr, depth),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => self.fold(&unary.expr, depth)?.checked_neg(),
            Expr::Binary(binary) => {
                let (left, right) = (self.fold(&binary.left, depth)?, self.fold(&binary.right, depth)?);
                match binary.op {
                    BinOp::Add(_) => left.checked_add(right),
                    BinOp::Sub(_) => left.checked_sub(right),
                    BinOp::Mul(_) => left.checked_mul(right),
                    BinOp::Div(_) => left.checked_div(right),
                    BinOp::Shl(_) => left.checked_shl(right.try_into().ok()?),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub(super) fn expression(&mut self, expression: &Expr) {
        self.visit_expr(expression);
    }

    /// The literals of its patterns, and its deadline.
    pub(super) fn law(&mut self, law: &Law) {
        if !law.terms.arrows.is_empty() {
            self.literals_in(law.tokens.clone());
        }
    }

    pub(super) fn function(&mut self, function: &Function, signature: &Signature, laws: &Laws) {
        self.cfgs = attributes::cfgs(&function.attributes);
        self.inputs = signature.parameters.iter().flatten().map(|parameter| parameter.name.clone()).collect();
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
        if let Ok(body) = syn::parse2::<syn::Block>(function.body.to_token_stream()) {
            self.hidden = (has_attribute(function.body.to_token_stream()) || generics.where_clause.is_some()).into();
            self.visit_block(&body);
        }
    }

    fn literals_in(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.literals_in(group.stream()),
                TokenTree::Literal(literal) => self.visit_lit(&Lit::new(literal)),
                _ => {}
            }
        }
    }

    /// Records the bytes that an array or a slice pattern begins with.
    fn leading_bytes(&mut self, items: impl Iterator<Item = Option<u8>>) {
        let bytes: Vec<u8> = items.map_while(|item| item).collect();
        if bytes.len() > 1 {
            self.record(&|found| add(&mut found.byte_strings, bytes.clone()));
        }
    }

    fn name(&mut self, path: &Path) {
        if self.sources.is_none() {
            self.offer_by_name(path);
        } else if let Some(value) = self.definition(path, self.depth) {
            self.depth += 1;
            self.visit_expr(&value);
            self.depth -= 1;
        }
    }

    /// Notes a path that may be a function, called here or handed on.
    fn note_function(&mut self, expression: &Expr) {
        if let Expr::Path(syn::ExprPath { path, .. }) = expression
            && path.segments.last().is_some_and(|last| last.ident.to_string().starts_with(char::is_lowercase))
            && !self.inputs.contains(&mention(path))
        {
            add(&mut self.mentions, mention(path));
        }
    }

    fn offer_by_name(&mut self, path: &Path) {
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
        let cfgs = self.cfgs.clone();
        self.record(&|found| {
            if !found.named.iter().any(|known| known.0.is_empty() && known.1.to_string() == mention.to_string()) {
                found.named.push((cfgs.clone(), mention.clone()));
            }
        });
    }

    fn record(&mut self, add_to: &dyn Fn(&mut Found)) {
        add_to(&mut self.all);
        for subject in &self.subjects {
            let index = self.compared.iter().position(|known| known.0 == *subject).unwrap_or_else(|| {
                self.compared.push((subject.clone(), Found::default()));
                self.compared.len() - 1
            });
            add_to(&mut self.compared[index].1);
        }
    }

    /// Takes what is found next for something that the inputs in `code` are compared with. Gives the last subjects.
    fn compare(&mut self, code: &dyn ToTokens) -> Vec<String> {
        let outer = std::mem::take(&mut self.subjects);
        self.find_subjects(code.to_token_stream());
        outer
    }

    /// Finds parameters and their fields.
    fn find_subjects(&mut self, code: TokenStream) {
        let (mut code, mut dots, mut is_input) = (code.into_iter().peekable(), 0, false);
        while let Some(token) = code.next() {
            match &token {
                TokenTree::Group(group) => self.find_subjects(group.stream()),
                TokenTree::Ident(name) => {
                    let (name, is_member) = (name.unraw().to_string(), dots == 1);
                    is_input = if is_member { is_input } else { self.inputs.contains(&name) };
                    let is_call = matches!(code.peek(), Some(TokenTree::Group(_)));
                    if is_input && !is_call {
                        add(&mut self.subjects, name);
                    }
                }
                _ => {}
            }
            dots = if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '.') { dots + 1 } else { 0 };
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Statements that add everything to `__constants`.
    pub(super) fn offers(&self) -> TokenStream {
        let (support, own, mentions) = (support(), self.own_offers(), &self.mentions);
        if mentions.is_empty() { own } else { quote!(#own #support::helper_constants! { __constants, #(#mentions),* }) }
    }

    /// The same without what the helpers hold.
    pub(super) fn own_offers(&self) -> TokenStream {
        let mut offers = self.all.offers();
        for (name, found) in &self.compared {
            let found = found.offers();
            offers.extend(quote!({ let __constants = __constants.compared_with(#name); #found }));
        }
        offers
    }
}

impl Visit<'_> for Harvest<'_> {
    fn visit_type(&mut self, _: &syn::Type) {}

    fn visit_block(&mut self, block: &syn::Block) {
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
        visit::visit_block(self, block);
        self.hidden = outer;
    }

    fn visit_expr(&mut self, expression: &Expr) {
        if let Some(number) = self.fold(expression, self.depth) {
            self.record(&|found| add(&mut found.numbers, number));
        }
        if let Some(millis) = units::duration(expression, |number| self.fold(number, self.depth)) {
            add(&mut self.all.durations, millis);
        }
        let subjects = is_comparison(expression).then(|| self.compare(expression));
        if let Expr::Array(array) = expression {
            self.leading_bytes(
                array.elems.iter().map(|item| if let Expr::Lit(item) = item { byte(&item.lit) } else { None }),
            );
        }
        match expression {
            Expr::Call(call) => self.note_function(&call.func),
            Expr::MethodCall(call) => {
                add(&mut self.mentions, format!(".{}", call.method));
                call.args.iter().for_each(|argument| self.note_function(argument));
            }
            _ => {}
        }
        let outer = (self.is_unsafe, self.is_operand);
        match expression {
            Expr::Path(syn::ExprPath { qself: None, path, .. }) => self.name(path),
            // The callee may be a tuple struct or a variant, and the message of `expect` is no input.
            Expr::Call(call) => {
                self.is_operand = false;
                // Among so many helpers, a string that is only passed on is mostly a message or a name.
                let is_passed_on = |it: &&Expr| matches!(it, Expr::Lit(syn::ExprLit { lit: Lit::Str(_), .. }));
                let is_helper = self.sources.is_some();
                call.args.iter().filter(|it| !(is_helper && is_passed_on(it))).for_each(|it| self.visit_expr(it));
            }
            Expr::Match(choice) => {
                self.is_operand = false;
                self.visit_expr(&choice.expr);
                for arm in &choice.arms {
                    let subjects = self.compare(&choice.expr);
                    self.visit_pat(&arm.pat);
                    self.subjects = subjects;
                    self.visit_expr(&arm.body);
                }
            }
            Expr::MethodCall(call) if call.method == "expect" => self.visit_expr(&call.receiver),
            _ => {
                self.is_unsafe |= matches!(expression, Expr::Unsafe(_) | Expr::RawAddr(_));
                let is_clamp = matches!(expression, Expr::MethodCall(call) if ["min", "max", "clamp", "contains"].iter().any(|name| call.method == name));
                self.is_operand = is_clamp || matches!(expression, Expr::Binary(_) | Expr::Cast(_) | Expr::Range(_));
                visit::visit_expr(self, expression);
            }
        }
        (self.is_unsafe, self.is_operand) = outer;
        if let Some(subjects) = subjects {
            self.subjects = subjects;
        }
    }

    fn visit_pat(&mut self, pat: &Pat) {
        if let Pat::Slice(slice) = pat {
            self.leading_bytes(
                slice.elems.iter().map(|item| if let Pat::Lit(item) = item { byte(&item.lit) } else { None }),
            );
        }
        match pat {
            Pat::Ident(syn::PatIdent { ident, subpat: None, .. }) if ident.to_string().len() > 2 => {
                self.name(&ident.clone().into())
            }
            Pat::Path(syn::ExprPath { qself: None, path, .. }) => self.name(path),
            Pat::Struct(record) => {
                for field in &record.fields {
                    let name = field.member.to_token_stream().to_string();
                    self.inputs.push(name.clone());
                    let subjects = std::mem::replace(&mut self.subjects, vec![name]);
                    self.visit_pat(&field.pat);
                    self.subjects = subjects;
                }
            }
            _ => visit::visit_pat(self, pat),
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if call.path.segments.last().is_some_and(|last| TRANSPARENT_MACROS.iter().any(|name| last.ident == name)) {
            match call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
                Ok(arguments) => arguments.iter().for_each(|argument| self.visit_expr(argument)),
                Err(_) => self.literals_in(call.tokens.clone()),
            }
        }
    }

    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_lit(&mut self, literal: &Lit) {
        self.record(&|found| found.add_literal(literal));
    }
}
