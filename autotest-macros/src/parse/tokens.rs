//! Questions about raw tokens.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;

/// The tokens as the user spaced them, on one line.
pub(crate) fn text(tokens: &impl ToTokens) -> String {
    fn add(text: &mut String, end: &mut Option<(usize, usize)>, piece: &str, span: Span) {
        let (start, span) = (span.unwrap().start(), span.unwrap().end());
        let follows_break = end.is_some_and(|end| end.0 != start.line());
        let is_tight = follows_break && (matches!(piece, "." | ")" | "]") || text.ends_with(['(', '[']));
        if end.is_some_and(|end| end != (start.line(), start.column())) && !is_tight {
            text.push(' ');
        }
        text.push_str(piece);
        *end = Some((span.line(), span.column()));
    }
    fn write(text: &mut String, end: &mut Option<(usize, usize)>, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = &token else {
                add(text, end, &token.to_string(), token.span());
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Bracket => ("[", "]"),
                Delimiter::Brace => ("{", "}"),
                Delimiter::None => ("", ""),
            };
            add(text, end, open, group.span_open());
            write(text, end, group.stream());
            add(text, end, close, group.span_close());
        }
    }
    let mut text = String::new();
    write(&mut text, &mut None, tokens.to_token_stream());
    text.trim().to_owned()
}

/// Every identifier, at any depth, with whether a single `.` stands before it.
pub(crate) fn identifiers(tokens: &impl ToTokens) -> Vec<(Ident, bool)> {
    let (mut found, mut dots) = (Vec::new(), 0);
    for token in tokens.to_token_stream() {
        match &token {
            TokenTree::Ident(ident) => found.push((ident.clone(), dots == 1)),
            TokenTree::Group(group) => found.extend(identifiers(&group.stream())),
            _ => {}
        }
        dots = if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '.') { dots + 1 } else { 0 };
    }
    found
}

/// Whether `name` stands in the tokens as anything but a field or a method.
pub(crate) fn mentions(tokens: &impl ToTokens, name: &Ident) -> bool {
    identifiers(tokens).iter().any(|(ident, is_member)| ident == name && !is_member)
}

/// The identifiers in the tokens, as part of a test's name.
pub(crate) fn snake_case(tokens: &impl ToTokens) -> String {
    let mut words = Vec::new();
    for token in tokens.to_token_stream() {
        let word = match &token {
            TokenTree::Group(group) => snake_case(&group.stream()),
            TokenTree::Punct(punct) if punct.as_char() == '&' => "ref".to_owned(),
            TokenTree::Punct(_) => String::new(),
            _ => snake(token.to_string().trim_start_matches("r#")),
        };
        if !["", "crate", "self", "super", "static"].contains(&word.as_str()) {
            words.push(word);
        }
    }
    words.join("_")
}

/// `HTTPServer` and `books balance` as `http_server` and `books_balance`.
pub(crate) fn snake(text: &str) -> String {
    let (chars, mut snake): (Vec<char>, _) = (text.chars().collect(), String::new());
    for (at, &char) in chars.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map(|before| chars[before]), chars.get(at + 1));
        let starts_word =
            before.is_some_and(|before| !before.is_uppercase() || after.is_some_and(|after| after.is_lowercase()));
        if !char.is_alphanumeric() || (char.is_uppercase() && starts_word) {
            snake.push('_');
        }
        snake.extend(char.to_lowercase().filter(|char| char.is_alphabetic() || char.is_ascii_digit()));
    }
    snake.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_become_snake_case() {
        for (name, snake) in [
            ("HTTPServer", "http_server"),
            ("books balance!", "books_balance"),
            ("Utf8Path", "utf8_path"),
            ("__a", "a"),
        ] {
            assert_eq!(super::snake(name), snake);
        }
    }
}
