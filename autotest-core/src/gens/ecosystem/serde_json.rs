//! JSON values.

use super::generate;
use crate::draw::Source;
use crate::draw::UNBOUNDED;
use ::serde_json::{Map, Number, Value};

generate! {
    // A value that has grown large enough takes only the shapes that hold no other value.
    Value: Tree = |source| source.variant(6, &[], &|shape, _| shape < 4, |source, shape| match shape {
        0 => Self::Null,
        1 => Self::Bool(source.any()),
        2 => Self::Number(source.any()),
        3 => Self::String(source.any()),
        4 => Self::Array(source.any()),
        _ => Self::Object(source.any()),
    });
    Number: Tree = |source| source.variant(3, &[], &|_, _| true, |source, shape| match shape {
        0 => source.any::<i64>().into(),
        1 => source.any::<u64>().into(),
        // An earlier call may have returned a NaN, which JSON cannot hold.
        _ => Self::from_f64(source.any()).unwrap_or_else(|| 0.into()),
    });
    Map<String, Value>: Tree = |source| source.items(0, UNBOUNDED, Source::any::<(String, Value)>).into_iter().collect();
}
