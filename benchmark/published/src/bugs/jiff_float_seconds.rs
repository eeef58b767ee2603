//! jiff 0.1.26: a float just short of a whole second gives a duration that is not carried
//!
//! Fixed in 0.2.8. Its changelog: "Fix a bug that could produce a panic or incorrect results in
//! `SignedDuration::(try_)?from_secs_{f32,f64}`".

use autotest::prelude::*;
use jiff_01::SignedDuration;

fn holds(seconds: f64) -> bool {
    let Ok(duration) = SignedDuration::try_from_secs_f64(seconds) else { return true };
    duration == SignedDuration::new(duration.as_secs(), duration.subsec_nanos())
}

#[property]
fn by_autotest(seconds: f64) -> bool {
    holds(seconds)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(seconds: f64));
