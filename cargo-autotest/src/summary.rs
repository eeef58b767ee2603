//! The warnings of the laws, and a line for each.

use crate::discovery::Law;
use crate::run::{Outcome, Verdict};
use indicatif::HumanCount;
use std::collections::BTreeSet;

pub fn print(laws: &[Law], outcomes: &[Outcome]) {
    let mut said = BTreeSet::new();
    for warning in outcomes.iter().flat_map(|outcome| &outcome.warnings).filter(|&warning| said.insert(warning)) {
        eprintln!("warning: {warning}");
    }
    let has_one_crate = laws.iter().all(|law| law.owner == laws[0].owner);
    let name = |law: &Law| if has_one_crate { law.name.clone() } else { format!("{}::{}", law.owner, law.name) };
    let width = laws.iter().map(|law| name(law).chars().count()).max().unwrap_or(0);
    println!();
    for (law, &Outcome { verdict, cases, branches, ref labels, .. }) in laws.iter().zip(outcomes) {
        let words = match verdict {
            Verdict::Held if cases == 0 => "held, in its replays only".to_owned(),
            Verdict::Held => {
                format!("held in {} cases, which took {} branches", HumanCount(cases), HumanCount(branches))
            }
            Verdict::Expected => "failed, as expected".to_owned(),
            Verdict::Failed => "FAILED".to_owned(),
            Verdict::Ignored => "ignored".to_owned(),
        };
        println!("{:width$}  {words}", name(law));
        labels.iter().for_each(|label| println!("  {label}"));
    }
}
