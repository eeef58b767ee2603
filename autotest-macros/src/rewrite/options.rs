//! What stands in the parentheses of the two attributes.

use proc_macro2::{Span, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, Ident, Path, Result, Token, Type};

mod keyword {
    syn::custom_keyword!(__error_type);
}

/// The arguments of `#[may_fail]`.
pub(super) struct Failure {
    pub error: Expr,
    pub is_clean: bool,
    pub crate_path: Option<Path>,
    /// Where a block has handed this down to a method that may return no `Result`: the type of error to look for.
    pub error_type: Option<Type>,
}

impl Failure {
    pub(super) fn parse(arguments: TokenStream) -> Result<Self> {
        Self::parse_from.parse2(arguments)
    }

    fn parse_from(input: ParseStream<'_>) -> Result<Self> {
        const NO_ERROR: &str = "`#[may_fail]` needs the error to return first, as in `#[may_fail(Error::Timeout)]`";
        if input.is_empty() || is_at_crate_path(input) {
            return Err(Error::new(Span::call_site(), NO_ERROR));
        }
        let mut failure = Self { error: input.parse()?, is_clean: false, crate_path: None, error_type: None };
        if matches!(&failure.error, Expr::Path(name) if name.path.is_ident("cleanly")) {
            return Err(Error::new_spanned(failure.error, NO_ERROR));
        }
        if let Expr::Assign(named) = &failure.error {
            return Err(Error::new_spanned(
                &named.left,
                "the error takes no name: write `#[may_fail(Error::Timeout)]`",
            ));
        }
        while has_more(input)? {
            let span = input.span();
            let is_repeated = if is_at_crate_path(input) {
                failure.crate_path.replace(crate_path(input)?).is_some()
            } else if input.peek(keyword::__error_type) {
                input.parse::<keyword::__error_type>()?;
                failure.error_type.replace(input.parse()?).is_some()
            } else if input.parse::<Ident>().is_ok_and(|name| name == "cleanly") {
                if input.peek(Token![=]) {
                    return Err(Error::new(span, "`cleanly` takes no value: write it alone, or leave it out"));
                }
                std::mem::replace(&mut failure.is_clean, true)
            } else {
                return Err(Error::new(
                    span,
                    "unknown option: after its one error, `#[may_fail]` takes `cleanly` and `crate = path`",
                ));
            };
            if is_repeated {
                return Err(Error::new(span, "this option is given twice: remove one"));
            }
        }
        Ok(failure)
    }
}

/// The arguments of `#[interruptible]`, which are at most a `crate = path`.
pub(super) fn only_crate_path(arguments: TokenStream) -> Result<Option<Path>> {
    let parse = |input: ParseStream<'_>| {
        let path = is_at_crate_path(input).then(|| crate_path(input)).transpose()?;
        if path.is_some() {
            input.parse::<Option<Token![,]>>()?;
        }
        if !input.is_empty() {
            return Err(input.error("unknown option: `#[interruptible]` takes only `crate = path`"));
        }
        Ok(path)
    };
    parse.parse2(arguments)
}

/// Steps over a comma, and tells whether an option follows it.
fn has_more(input: ParseStream<'_>) -> Result<bool> {
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    Ok(!input.is_empty())
}

fn is_at_crate_path(input: ParseStream<'_>) -> bool {
    input.peek(Token![crate]) && input.peek2(Token![=])
}

fn crate_path(input: ParseStream<'_>) -> Result<Path> {
    input.parse::<Token![crate]>()?;
    input.parse::<Token![=]>()?;
    Path::parse_mod_style(input)
        .map_err(|error| Error::new(error.span(), "give the dependency's name without quotes, as in `crate = laws`"))
}
