//! Questions about raw tokens.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;

/// The tokens as the user spaced them, on one line.
pub(crate) fn text(tokens: &impl ToTokens) -> String {
    let mut line = Line::default();
    line.write(tokens.to_token_stream());
    line.text
}

/// A line and a column in the source.
type Position = (usize, usize);

#[derive(Default)]
struct Line {
    text: String,
    /// Where the last piece stood.
    last: Option<(Position, Position)>,
}

impl Line {
    fn write(&mut self, tokens: TokenStream) {
        for token in tokens {
            let (start, end) = extent(token.span());
            let TokenTree::Group(group) = &token else {
                self.add(&token.to_string(), start, end);
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Bracket => ("[", "]"),
                Delimiter::Brace => ("{", "}"),
                Delimiter::None => {
                    self.write(group.stream());
                    continue;
                }
            };
            // syn gives both delimiters the span of the whole group.
            self.add(open, start, (start.0, start.1 + 1));
            self.write(group.stream());
            self.add(close, (end.0, end.1.saturating_sub(1)), end);
        }
    }

    fn add(&mut self, piece: &str, start: Position, end: Position) {
        let is_word = |char: char| char.is_alphanumeric() || char == '_';
        let is_spaced = match self.last.replace((start, end)) {
            None => false,
            Some(_) if self.text.ends_with(is_word) && piece.starts_with(is_word) => true,
            // The parts of `'a` and of `.0.1` share one span.
            Some(last) if last == (start, end) => false,
            Some((_, last)) if last.0 == start.0 && last.1 <= start.1 => last.1 < start.1,
            // After a line break, or beside a `macro_rules` fragment, the source does not tell.
            Some(_) => {
                let is_call = matches!(piece, "(" | "[" | ":") && self.text.ends_with(is_word);
                let is_opened = self.text.ends_with(['(', '[', '.', '!']) || self.text.ends_with("::");
                !(is_call || is_opened || matches!(piece, "." | ")" | "]" | "," | ";" | "?"))
            }
        };
        self.text.extend(is_spaced.then_some(' '));
        self.text.push_str(piece);
    }
}

fn extent(span: Span) -> (Position, Position) {
    let (start, end) = (span.unwrap().start(), span.unwrap().end());
    ((start.line(), start.column()), (end.line(), end.column()))
}

/// Every identifier, at any depth, with whether a single `.` stands before it.
pub(crate) fn identifiers(tokens: &dyn ToTokens) -> Vec<(Ident, bool)> {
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

/// Whether `name` stands in the tokens as anything but a field or a method, or inside a format string.
pub(crate) fn mentions(tokens: &dyn ToTokens, name: &Ident) -> bool {
    identifiers(tokens).iter().any(|(ident, is_member)| ident == name && !is_member) || formats(tokens, name)
}

/// Whether a string in the tokens would capture `name`, as a value or as a width.
pub(crate) fn formats(tokens: &dyn ToTokens, name: &Ident) -> bool {
    tokens.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Group(group) => formats(&group.stream(), name),
        TokenTree::Literal(literal) => captures(&literal.to_string(), &name.to_string()),
        _ => false,
    })
}

fn captures(literal: &str, name: &str) -> bool {
    literal.replace("{{", "").split('{').skip(1).filter_map(|rest| rest.split_once('}')).any(|(placeholder, _)| {
        let (value, format) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        value == name || format.contains(&format!("{name}$"))
    })
}

/// The tokens with each of the names replaced by its value.
pub(crate) fn substituted(tokens: TokenStream, values: &[(Ident, impl ToTokens)]) -> TokenStream {
    let substitute = |token: TokenTree| match &token {
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), substituted(group.stream(), values)).into_token_stream()
        }
        TokenTree::Ident(name) => values
            .iter()
            .find(|value| value.0 == *name)
            .map_or(name.to_token_stream(), |value| value.1.to_token_stream()),
        _ => token.into(),
    };
    tokens.into_iter().map(substitute).collect()
}

/// Whether an item could have this name.
pub(crate) fn is_free_name(name: &Ident) -> bool {
    syn::parse2::<Ident>(name.to_token_stream()).is_ok() && name != "gen" && name != "$crate"
}

/// The identifiers in the tokens, as part of a test's name.
pub(crate) fn snake_case(tokens: &impl ToTokens) -> String {
    let mut words = Vec::new();
    for token in tokens.to_token_stream() {
        let word = match &token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => snake_case(&group.stream()),
            TokenTree::Group(group) => {
                let kind = if group.delimiter() == Delimiter::Bracket { "array" } else { "tuple" };
                snake(&format!("{kind} {}", snake_case(&group.stream())))
            }
            TokenTree::Punct(punct) if punct.as_char() == '-' => "minus".to_owned(),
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

/// The error as code. syn would name the macro by `::core::`, which at the user's place is no crate in edition 2015.
pub(crate) fn compile_error(error: syn::Error) -> TokenStream {
    let is_in_path = |token: &TokenTree| !matches!(token, TokenTree::Ident(name) if name == "compile_error");
    error.into_iter().flat_map(|error| error.into_compile_error().into_iter().skip_while(is_in_path)).collect()
}

/// A name before edition 2024, which is the edition of the tokens that are made here. syn takes it for a name.
pub(crate) const NEWEST_KEYWORD: &str = "gen";

/// The user's name as a token of the expansion's own.
pub(crate) fn at_call_site(name: &Ident) -> Ident {
    let mut moved = if name == NEWEST_KEYWORD { Ident::new_raw(NEWEST_KEYWORD, name.span()) } else { name.clone() };
    moved.set_span(Span::call_site());
    moved
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_format_string_captures_values_and_widths() {
        let captured =
            ["a {n}", "{n:?}", "{:>n$}", "{{{n}}}", "{{n}}", "{name}", "n"].map(|it| super::captures(it, "n"));
        assert_eq!(captured, [true, true, true, true, false, false, false]);
    }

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
