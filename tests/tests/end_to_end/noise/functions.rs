use super::{Id, fresh_id};
use crate::harness::planted;
use autotest::prelude::*;
use std::collections::HashSet;

#[idempotent(cases = 100)]
#[confluent(over = items, cases = 100)]
fn distinct(items: Vec<u8>) -> Vec<u8> {
    let kept = items.into_iter().skip(planted("drops the first").into());
    HashSet::<u8>::from_iter(kept).into_iter().collect()
}

#[confluent(over = amounts, cases = 100)]
fn invoice(amounts: Vec<u8>) -> (Id, Id) {
    let total = amounts.iter().skip(planted("drops the first").into()).map(|&amount| u64::from(amount)).sum();
    (fresh_id(), if planted("gives only ids") { fresh_id() } else { Id(total) })
}

#[idempotent(cases = 100)]
fn named(#[with(gens::just(Id(0)))] id: Id) -> Id {
    if id == Id(0) || planted("names anew") { fresh_id() } else { id }
}

#[confluent(over = readings, cases = 100)]
fn mean(readings: Vec<(u8, bool)>) -> (f64, usize) {
    let counted = Vec::from_iter(readings.iter().filter(|reading| reading.1).map(|reading| f64::from(reading.0)));
    let first = if planted("keeps the first") && counted.is_empty() { readings.first().map(|it| it.0) } else { None };
    (counted.iter().sum::<f64>() / counted.len() as f64, first.unwrap_or(0).into())
}

#[test]
fn the_result_of_a_function_is_judged_without_its_noise() {
    law!(distinct_idempotent).plant("drops the first").fails("Idempotency failed.");
    law!(distinct_confluent).plant("drops the first").fails("Confluence failed.");
    law!(invoice_confluent).plant("drops the first").fails("Confluence failed.").says("(Id(<noise>), Id(1))");
    law!(invoice_confluent).plant("gives only ids").is_vacuous().says("(Id(<noise>), Id(<noise>))");
    law!(named_idempotent).plant("names anew").fails("Idempotency failed.");
}

#[test]
fn a_nan_hides_nothing_else_of_a_result() {
    law!(mean_confluent).plant("keeps the first").fails("Confluence failed.").says("(NaN, 1)");
    law!(scale_weigh_confluent).plant("keeps the first").fails("Confluence failed.").says("NaN");
}

#[derive(Debug, Default)]
struct Scale;

#[autotest(cases = 100, steps = 3)]
impl Scale {
    #[confluent(over = readings)]
    fn weigh(&self, readings: Vec<(u8, bool)>) -> ((f64, usize), Id) {
        (mean(readings), fresh_id())
    }
}
