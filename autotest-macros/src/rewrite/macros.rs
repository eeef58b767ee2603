//! Puts points into the arguments of the macros that are known to evaluate them as plain code.

use super::expressions::Position;
use super::fragments::ungrouped;
use super::namesakes::is_known;
use super::sites::Sites;
use super::tokens::{ends, mentions};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Macro, Pat, Result, Stmt, Token, token};

/// How a macro's input is laid out.
#[derive(Clone, Copy, PartialEq)]
enum Grammar {
    /// Expressions, with commas or semicolons between them.
    List,
    /// A list whose temporaries a `let` keeps alive.
    ExtendingList,
    /// A list whose first item is the message too, unless there is a second.
    Assertion,
    /// The same where that message cannot be spelt out, so that only one with a second item gets points.
    Requirement,
    Matches,
    Join,
    Select,
}

impl Grammar {
    fn of(invocation: &Macro) -> Option<Self> {
        let name = invocation.path.segments.last()?.ident.to_string();
        let (grammar, is_in_prelude) = match name.as_str() {
            "vec" | "format" | "write" | "writeln" | "print" | "println" | "eprint" | "eprintln" => (Self::List, true),
            "panic" | "unreachable" | "todo" | "unimplemented" => (Self::List, true),
            "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => (Self::List, true),
            "assert" | "debug_assert" => (Self::Assertion, true),
            "matches" => (Self::Matches, true),
            "format_args" => (Self::ExtendingList, true),
            "pin" => (Self::ExtendingList, false),
            "ready" | "anyhow" | "eyre" | "bail" => (Self::List, false),
            "ensure" => (Self::Requirement, false),
            "join" | "try_join" => (Self::Join, false),
            "select" | "select_biased" => (Self::Select, false),
            _ => return None,
        };
        is_known(&invocation.path, is_in_prelude).then_some(grammar)
    }
}

impl Sites {
    /// Rewrites an expression that is a macro's invocation.
    pub(super) fn macro_expression(&self, expression: &mut Expr, position: Position) {
        let Expr::Macro(invocation) = expression else { return };
        let Some(pause) = self.macro_input(&mut invocation.mac, position) else { return };
        let attrs = std::mem::take(&mut invocation.attrs);
        let brace_token = token::Brace(ends(&invocation.to_token_stream()).0);
        let stmts = vec![pause, Stmt::Expr(std::mem::replace(expression, Expr::PLACEHOLDER), None)];
        *expression = Expr::Block(syn::ExprBlock { attrs, label: None, block: syn::Block { brace_token, stmts } });
    }

    /// Rewrites a statement that is a macro's invocation.
    pub(super) fn macro_statement(&self, statement: &mut Stmt) {
        let Stmt::Macro(written) = statement else { return };
        let mut expression = Expr::Macro(syn::ExprMacro { attrs: written.attrs.clone(), mac: written.mac.clone() });
        self.macro_expression(&mut expression, Position::OPERAND);
        match expression {
            Expr::Macro(invocation) => written.mac = invocation.mac,
            block => *statement = Stmt::Expr(block, written.semi_token),
        }
    }

    /// Input that does not parse is left alone. A macro that awaits needs the statement that this gives before it.
    fn macro_input(&self, invocation: &mut Macro, position: Position) -> Option<Stmt> {
        let grammar = Grammar::of(invocation)?;
        let sites = self.inside_a_macro();
        let rewrite = |input: ParseStream<'_>| match grammar {
            Grammar::List | Grammar::Join => sites.list(input, Position::OPERAND),
            Grammar::ExtendingList => sites.list(input, position.part()),
            Grammar::Assertion => sites.assertion(input, &invocation.tokens),
            Grammar::Requirement => sites.requirement(input),
            Grammar::Matches => sites.matches(input),
            Grammar::Select => sites.select(input),
        };
        let rewritten = rewrite.parse2(invocation.tokens.clone()).ok()?;
        if mentions(&rewritten, "__support") {
            invocation.tokens = rewritten;
        }
        // It suspends as a whole, as a branch that suspended alone would lose its turn to a later one.
        matches!(grammar, Grammar::Join | Grammar::Select).then(|| sites.pause(ends(&invocation.to_token_stream()).0))
    }

    fn operand(&self, input: ParseStream<'_>, position: Position) -> Result<Expr> {
        let mut operand = ungrouped(input.parse()?);
        self.value(&mut operand, position);
        Ok(operand)
    }

    fn list(&self, input: ParseStream<'_>, position: Position) -> Result<TokenStream> {
        let mut output = TokenStream::new();
        while !input.is_empty() {
            self.operand(input, position)?.to_tokens(&mut output);
            if input.peek(Token![;]) {
                input.parse::<TokenTree>()?.to_tokens(&mut output);
            } else if !input.is_empty() {
                input.parse::<Token![,]>()?.to_tokens(&mut output);
            }
        }
        Ok(output)
    }

    /// Spells out the message that the condition would have given as it was `written`.
    fn assertion(&self, input: ParseStream<'_>, written: &TokenStream) -> Result<TokenStream> {
        let ahead = input.fork();
        let condition: Expr = ahead.parse()?;
        let has_comma = ahead.parse::<Option<Token![,]>>()?.is_some();
        let rewritten = self.list(input, Position::OPERAND)?;
        if !ahead.is_empty() {
            return Ok(rewritten);
        }
        // Only tokens that were never taken apart still know their spacing.
        let (text, comma) =
            if has_comma { (condition.to_token_stream(), None) } else { (written.clone(), Some(quote!(,))) };
        Ok(
            quote_spanned!(ends(written).0=> #rewritten #comma "assertion failed: {}", ::autotest::__support::std::stringify!(#text)),
        )
    }

    fn requirement(&self, input: ParseStream<'_>) -> Result<TokenStream> {
        let ahead = input.fork();
        ahead.parse::<Expr>()?;
        ahead.parse::<Option<Token![,]>>()?;
        if ahead.is_empty() { input.parse() } else { self.list(input, Position::OPERAND) }
    }

    fn matches(&self, input: ParseStream<'_>) -> Result<TokenStream> {
        let scrutinee = self.operand(input, Position::OPERAND)?;
        let comma: Token![,] = input.parse()?;
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let keyword: Option<Token![if]> = input.parse()?;
        let guard = keyword.map(|_| self.operand(input, Position::OPERAND)).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(quote!(#scrutinee #comma #pattern #keyword #guard))
    }

    fn select(&self, input: ParseStream<'_>) -> Result<TokenStream> {
        let mut output = TokenStream::new();
        if input.peek2(Token![;]) {
            output.extend([input.parse::<TokenTree>()?, input.parse()?]);
        }
        while !input.is_empty() {
            let head = self.branch_head(input)?;
            let arrow: Token![=>] = input.parse()?;
            let mut handler = ungrouped(Expr::parse_with_earlier_boundary_rule(input)?);
            self.scope(&mut handler, Position::OPERAND);
            input.parse::<Option<Token![,]>>()?;
            output.extend(quote!(#head #arrow #handler,));
        }
        Ok(output)
    }

    /// `else`, `default`, `complete`, or `pattern = future, if condition`.
    fn branch_head(&self, input: ParseStream<'_>) -> Result<TokenStream> {
        if input.peek2(Token![=>]) {
            return Ok(input.parse::<TokenTree>()?.into());
        }
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        let equals: Token![=] = input.parse()?;
        let future = self.operand(input, Position::OPERAND)?;
        let Some(comma) = input.parse::<Option<Token![,]>>()? else { return Ok(quote!(#pattern #equals #future)) };
        let keyword: Token![if] = input.parse()?;
        let condition = self.operand(input, Position::OPERAND)?;
        Ok(quote!(#pattern #equals #future #comma #keyword #condition))
    }
}
