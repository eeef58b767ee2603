//! Points an expansion at a dependency that the user has renamed.

use super::tokens::{contains, is_punct, is_word, regrouped};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Path;

/// The expansion with `path` for the `::autotest` that starts a path. Without a `path` it is untouched.
pub(crate) fn with_crate_path(expansion: TokenStream, path: Option<&Path>) -> TokenStream {
    let Some(path) = path else { return expansion };
    let tokens = Vec::from_iter(expansion);
    let (mut replaced, mut at) = (TokenStream::new(), 0);
    while let Some(token) = tokens.get(at) {
        if names_autotest(&tokens[at..]) && !ends_in_segment(&tokens[..at]) {
            replaced.extend(placed(path, token.span()));
            at += "::".len() + 1;
            continue;
        }
        // A group that is rebuilt loses the precedence of the `macro_rules` fragments in it.
        replaced.extend([match token {
            TokenTree::Group(group) if contains(&group.stream(), names_autotest) => {
                regrouped(group, with_crate_path(group.stream(), Some(path)))
            }
            _ => token.clone(),
        }]);
        at += 1;
    }
    replaced
}

fn names_autotest(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [first, second, name, next, ..]
        if [first, second, next].iter().all(|mark| is_punct(mark, ':')) && is_word(name, "autotest"))
}

/// Whether a `::` after these tokens would go on with a path. After a keyword or a label it starts one.
fn ends_in_segment(tokens: &[TokenTree]) -> bool {
    match tokens {
        [.., quote, _] if is_punct(quote, '\'') => false,
        [.., last] => {
            ["crate", "$crate", "self", "super"].iter().any(|root| is_word(last, root))
                || matches!(last, TokenTree::Ident(name) if syn::parse2::<Ident>(name.to_token_stream()).is_ok())
        }
        [] => false,
    }
}

/// An expression's span starts at its first token. Only `$crate` needs its own, to be resolved.
fn placed(path: &Path, span: Span) -> impl Iterator<Item = TokenTree> {
    path.to_token_stream().into_iter().map(move |mut token| {
        if !is_word(&token, "$crate") {
            token.set_span(span);
        }
        token
    })
}

#[cfg(test)]
mod tests {
    fn renamed(source: &str) -> String {
        let expansion = super::with_crate_path(source.parse().unwrap(), Some(&syn::parse_quote!(laws)));
        expansion.to_string().replace(' ', "")
    }

    #[test]
    fn the_start_of_a_path_is_replaced_at_any_depth() {
        assert_eq!(renamed("::autotest::f([::autotest::X])"), "laws::f([laws::X])");
        assert_eq!(renamed("return ::autotest::f()"), "returnlaws::f()");
        assert_eq!(renamed("break 'a ::autotest::f()"), "break'alaws::f()");
        assert_eq!(renamed("let x: ::autotest::X"), "letx:laws::X");
    }

    #[test]
    fn the_middle_of_a_path_is_kept() {
        for path in ["tools::autotest::f", "crate::autotest::f", "autotest::f"] {
            assert_eq!(renamed(path), path);
        }
    }
}
