use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeMap;

#[derive(Debug, Default, PartialEq)]
struct Table(BTreeMap<u8, u8>);

#[may_fail("timeout")]
impl Table {
    fn commit(&mut self, rows: &[(u8, u8)]) -> Result<(), &'static str> {
        self.0.extend(rows.iter().copied());
        Ok(())
    }
}

#[derive(Debug, Default, PartialEq)]
struct Links {
    table: Table,
}

#[autotest(cases = 100, steps = 8)]
impl Links {
    #[atomic]
    fn link(&mut self, from: u8, to: u8) -> Result<(), &'static str> {
        if planted("commits twice") {
            self.table.commit(&[(from, to)])?;
            // Only the loss of the first reply can now leave half a link.
            while self.table.commit(&[(to, from)]).is_err() {}
            return Ok(());
        }
        self.table.commit(&[(from, to), (to, from)])
    }
}

#[test]
fn a_call_that_loses_a_reply_does_all_or_nothing() {
    law!(links_link_atomic).passes().says("its reply was lost");
    let report = law!(links_link_atomic).plant("commits twice").fails("Conservation failed.");
    report.says("`link` lost a reply, and left the state with a part of its work done").says("All gives");
}
