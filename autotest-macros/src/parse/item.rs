//! Functions and impl blocks whose bodies stay raw tokens, so that a half-typed body costs no error of ours.

use super::attributes::{self, Helper};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, FnArg, ItemImpl, Path, Result, Signature, Token, Visibility};

/// A function or a method, with our attributes taken off it.
pub(crate) struct Function {
    pub attributes: Vec<Attribute>,
    pub helpers: Vec<Helper>,
    /// Those of each parameter but the receiver.
    pub parameter_helpers: Vec<Vec<Helper>>,
    pub visibility: Visibility,
    pub signature: Signature,
    /// A block, or the `;` of a trait's method.
    pub body: TokenTree,
}

impl Function {
    /// `root` is the path of a renamed dependency.
    pub(crate) fn parse(input: ParseStream<'_>, root: Option<&Path>) -> Result<Self> {
        let mut attributes = input.call(Attribute::parse_outer)?;
        let (visibility, mut signature): (_, Signature) = (input.parse()?, input.parse()?);
        let parameters = signature.inputs.iter_mut().filter_map(|input| match input {
            FnArg::Typed(typed) => Some(attributes::take(&mut typed.attrs, root)),
            FnArg::Receiver(_) => None,
        });
        let (parameter_helpers, helpers) = (parameters.collect(), attributes::take(&mut attributes, root));
        Ok(Self { attributes, helpers, parameter_helpers, visibility, signature, body: input.parse()? })
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { attributes, visibility, signature, body, .. } = self;
        tokens.extend(quote!(#(#attributes)* #visibility #signature #body));
    }
}

pub(crate) enum Member {
    Function(Box<Function>),
    Other(TokenStream),
}

/// An impl block, with our attributes taken off it.
pub(crate) struct Block {
    /// The block without its members.
    pub header: ItemImpl,
    pub helpers: Vec<Helper>,
    pub members: Vec<Member>,
    /// Our attributes on members that are not functions.
    pub strays: Vec<Helper>,
    braces: Group,
}

impl Block {
    pub(crate) fn parse(item: TokenStream, root: Option<&Path>) -> Option<Self> {
        let mut tokens: Vec<TokenTree> = item.into_iter().collect();
        let TokenTree::Group(braces) = tokens.pop()? else { return None };
        let mut header: ItemImpl =
            syn::parse2(quote!(#(#tokens)* {})).ok().filter(|_| braces.delimiter() == Delimiter::Brace)?;
        let mut strays = Vec::new();
        let parse_members = |input: ParseStream<'_>| {
            let inner = input.call(Attribute::parse_inner)?;
            let mut members = vec![Member::Other(quote!(#(#inner)*))];
            while !input.is_empty() {
                members.push(member(input, root, &mut strays)?);
            }
            Ok(members)
        };
        let members = parse_members.parse2(braces.stream()).ok()?;
        Some(Self { helpers: attributes::take(&mut header.attrs, root), header, members, strays, braces })
    }

    pub(crate) fn functions(&self) -> impl Iterator<Item = &Function> {
        self.members
            .iter()
            .filter_map(|member| if let Member::Function(function) = member { Some(&**function) } else { None })
    }

    /// The members that are not functions, where they parse.
    pub(crate) fn others(&self) -> impl Iterator<Item = syn::ImplItem> {
        self.members.iter().filter_map(|member| {
            if let Member::Other(tokens) = member { syn::parse2(tokens.clone()).ok() } else { None }
        })
    }
}

fn member(input: ParseStream<'_>, root: Option<&Path>, strays: &mut Vec<Helper>) -> Result<Member> {
    let attempt = input.fork();
    if let Ok(function) = Function::parse(&attempt, root) {
        input.advance_to(&attempt);
        return Ok(Member::Function(Box::new(function)));
    }
    let mut attributes = input.call(Attribute::parse_outer)?;
    strays.extend(attributes::take(&mut attributes, root));
    let (mut tokens, mut has_value) = (quote!(#(#attributes)*), false);
    while !input.is_empty() {
        has_value |= input.peek(Token![=]);
        let is_last = input.peek(Token![;]) || (input.peek(syn::token::Brace) && !has_value);
        let token: TokenTree = input.parse()?;
        // An `$item` of `macro_rules` is one invisible group, with its `;` inside.
        let is_item = matches!(&token, TokenTree::Group(it) if it.delimiter() == Delimiter::None && it.to_string().ends_with(';'));
        tokens.append(token);
        if is_last || is_item {
            break;
        }
    }
    Ok(Member::Other(tokens))
}

impl ToTokens for Block {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let mut header: Vec<TokenTree> = self.header.to_token_stream().into_iter().collect();
        header.pop();
        let members = self.members.iter().map(|member| match member {
            Member::Function(function) => function.to_token_stream(),
            Member::Other(tokens) => tokens.clone(),
        });
        let mut braces = Group::new(Delimiter::Brace, members.collect());
        braces.set_span(self.braces.span());
        tokens.extend(header.into_iter().chain([braces.into()]));
    }
}
