use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug, Clone, Default, PartialEq)]
struct Auction {
    best: (u8, u8),
    reserve: u8,
}

#[autotest(cases = 100, steps = 8)]
#[confluent(except(bid_all))]
impl Auction {
    #[confluent]
    fn bid(&mut self, #[with(1..=9)] price: u8, #[with(0..=3)] bidder: u8) {
        let wins = if planted("first wins a tie") { price > self.best.0 } else { (price, bidder) > self.best };
        if wins && !(planted("reserve blocks") && price < self.reserve) && !planted("ignores bids") {
            self.best = (price, bidder);
        }
    }

    fn raise_reserve(&mut self, #[with(0..=9)] price: u8) {
        self.reserve = self.reserve.max(price);
    }

    #[confluent(over = prices)]
    fn bid_all(
        &mut self,
        #[with(gens::vec(0..=9_u8, 0..=if planted("short lists") { 1 } else { 4 }))] prices: Vec<u8>,
    ) {
        let heard = if planted("hears two") { 2 } else { prices.len() };
        prices.into_iter().take(heard).for_each(|price| self.bid(price, 0));
    }
}

#[test]
fn two_calls_of_one_method_are_swapped() {
    let report = law!(auction_bid_confluent).plant("first wins a tie").fails("Confluence failed.");
    report.calls(&["bid(1, 0)", "bid(1, 1)"]);
}

#[test]
fn on_a_block_different_methods_are_swapped() {
    let report = law!(auction_confluent).plant("reserve blocks").fails("Confluence failed.");
    report.calls(&["bid(1, 0)", "raise_reserve(2)"]).says("raise_reserve(2), then bid(1, 0)");
}

#[test]
fn over_reorders_one_argument() {
    law!(auction_bid_all_confluent).plant("hears two").fails("Confluence failed.").calls(&["bid_all([0, 0, 1])"]);
}

#[test]
fn calls_that_change_nothing_are_vacuous() {
    law!(auction_bid_confluent).plant("ignores bids").is_vacuous();
}

#[test]
fn over_needs_two_different_items() {
    law!(auction_bid_all_confluent).plant("short lists").is_vacuous();
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Jar {
    coins: Vec<u32>,
    total: u32,
}

#[autotest(cases = 100, steps = 8)]
impl Jar {
    /// The list depends on the state: the other order must not draw anew.
    #[confluent(|j| j.total)]
    fn add(&mut self, #[with(|j| if j.coins.is_empty() { [1, 2, 3] } else { [3, 2, 1] })] coin: u32) {
        self.coins.push(coin);
        self.total = if planted("keeps the last") { coin } else { self.total + coin };
    }
}

#[test]
fn a_part_is_compared_with_the_arguments_as_first_drawn() {
    law!(jar_add_confluent).plant("keeps the last").fails("Confluence failed.").calls(&["add(1)", "add(3)"]);
}

/// It has no `PartialEq`, and its `Debug` shows nothing.
#[derive(Default)]
struct Safe(u32);

impl std::fmt::Debug for Safe {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Safe")
    }
}

#[autotest(cases = 100, steps = 8)]
impl Safe {
    #[confluent(|safe| safe.0)]
    fn add(&mut self, #[with(1..9)] coins: u32) {
        self.0 = if planted("keeps the last") { coins } else { self.0 + coins };
    }
}

#[test]
fn a_part_shows_changes_that_debug_hides() {
    law!(safe_add_confluent).passes();
    law!(safe_add_confluent).plant("keeps the last").fails("Confluence failed.").calls(&["add(1)", "add(2)"]);
}
