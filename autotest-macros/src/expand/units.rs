//! The units in the names that make a length of time, in std, chrono, time and jiff.

use syn::Expr;

const SECOND: i128 = 1000;
const DAY: i128 = 86_400 * SECOND;
/// Waits go no further.
const LONGEST: i128 = 366 * DAY;

fn milliseconds_in(name: &str) -> Option<i128> {
    Some(match name.trim_start_matches("from_").trim_start_matches("try_") {
        "millis" | "milliseconds" => 1,
        "secs" | "seconds" => SECOND,
        "mins" | "minutes" => 60 * SECOND,
        "hours" => 3600 * SECOND,
        "days" => DAY,
        "weeks" => 7 * DAY,
        _ => return None,
    })
}

/// The milliseconds in `Duration::from_secs(90)` or `2.hours()`. `fold` gives the value of the number.
pub(super) fn duration(expression: &Expr, fold: impl Fn(&Expr) -> Option<i128>) -> Option<u64> {
    let (name, number) = match expression {
        Expr::Call(call) if call.args.len() == 1 => match &*call.func {
            Expr::Path(function) => (&function.path.segments.last()?.ident, &call.args[0]),
            _ => return None,
        },
        Expr::MethodCall(call) if call.args.is_empty() => (&call.method, &*call.receiver),
        _ => return None,
    };
    let millis = milliseconds_in(&name.to_string())?.checked_mul(fold(number)?)?;
    (1..=LONGEST).contains(&millis).then_some(millis as u64)
}
