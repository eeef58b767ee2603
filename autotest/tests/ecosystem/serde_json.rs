use crate::support::{always, smallest};
use autotest::gens::any;
use serde_json::{Map, Number, Value, json};

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(entries) => 1 + entries.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

#[test]
fn values_shrink_to_the_least_structure() {
    assert_eq!(smallest(any::<Value>, |_| true), Value::Null);
    assert_eq!(smallest(any::<Value>, |value| value[0][0].is_array()), json!([[[]]]));
    assert_eq!(Value::from(smallest(any::<Map<_, _>>, |map| map.values().any(Value::is_string))), json!({"": ""}));
    assert_eq!(smallest(any::<Number>, |number| number.is_u64() && !number.is_i64()), (1_u64 << 63).into());
}

#[test]
fn values_end_and_can_be_parsed_back() {
    always(any(), |value: Value| depth(&value) <= 32 && serde_json::from_str::<Value>(&value.to_string()).is_ok());
}
