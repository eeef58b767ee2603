//! The values of options.

use proc_macro2::Ident;
use syn::parse::ParseStream;
use syn::{Error, Lit, Result};

/// A whole number above zero, no larger than `most`.
pub(super) fn count(option: &Ident, input: ParseStream<'_>, most: u64) -> Result<u64> {
    let span = input.span();
    let number = input.parse::<syn::LitInt>().and_then(|number| number.base10_parse()).ok();
    let error =
        || Error::new(span, format!("`{option}` takes a whole number from 1 to {most}, as in `{option} = 200`"));
    number.filter(|number| (1..=most).contains(number)).ok_or_else(error)
}

pub(super) const MOST_CASES: u64 = 1_000_000_000_000;
pub(super) const MOST_STEPS: u64 = 50_000;
const LONGEST_MILLIS: u128 = 366 * 24 * 3600 * 1000;

/// A duration in quotes, as whole milliseconds.
pub(super) fn millis(input: ParseStream<'_>) -> Result<u64> {
    const FIX: &str = "write a number and its unit in quotes, such as \"250ms\", \"60s\" or \"1h 30m\"";
    let span = input.span();
    let Ok(Lit::Str(text)) = input.parse() else { return Err(Error::new(span, format!("expected a duration: {FIX}"))) };
    match humantime::parse_duration(&text.value().to_lowercase()) {
        Err(error) => Err(Error::new(span, format!("this is not a duration ({error}): {FIX}"))),
        Ok(duration) if duration.subsec_nanos() % 1_000_000 != 0 => {
            Err(Error::new(span, "virtual time passes in whole milliseconds: round this"))
        }
        Ok(duration) if duration.as_millis() > LONGEST_MILLIS => {
            Err(Error::new(span, "a duration here can be a year at most"))
        }
        Ok(duration) => Ok(duration.as_millis() as u64),
    }
}

/// One of a few words, in any letter case and with or without quotes.
pub(super) fn word(option: &Ident, input: ParseStream<'_>, words: &[&'static str]) -> Result<&'static str> {
    let span = input.span();
    let given = input
        .parse::<proc_macro2::TokenTree>()
        .map(|token| token.to_string().trim_matches('"').trim().to_lowercase())
        .unwrap_or_default();
    let error = || Error::new(span, format!("`{option}` can be `{}`", words.join("` or `")));
    words.iter().copied().find(|word| *word == given).ok_or_else(error)
}

pub(super) fn unknown(option: &Ident, attribute: &str, known: &[&str]) -> Error {
    Error::new(option.span(), format!("`#[{attribute}]` has no option `{option}`. It takes: {}", known.join(", ")))
}

pub(super) fn set_once<T>(slot: &mut Option<T>, option: &Ident, value: T) -> Result<()> {
    slot.replace(value)
        .map_or(Ok(()), |_| Err(Error::new(option.span(), format!("`{option}` is given twice: keep one"))))
}
