//! The sums of the numbers in a state's collections. An amount is often compared with one, and no field shows it.

struct Total {
    column: u64,
    sum: i128,
    has_several: bool,
}

/// One sum for each column: the items of a list, the values of a map, or one field of either.
#[derive(Default)]
pub(super) struct Totals(Vec<Total>);

impl Totals {
    pub(super) fn add(&mut self, column: u64, number: i128) {
        let (totals, mut at): (&mut [Total], _) = (&mut self.0, 0);
        while at < totals.len() {
            if totals[at].column == column {
                (totals[at].sum, totals[at].has_several) = (totals[at].sum.wrapping_add(number), true);
                return;
            }
            at += 1;
        }
        self.0.push(Total { column, sum: number, has_several: false });
    }

    /// Takes out the next column that has several numbers, with their sum.
    pub(super) fn pop(&mut self) -> Option<(u64, i128)> {
        loop {
            let total = self.0.pop()?;
            if total.has_several {
                return Some((total.column, total.sum));
            }
        }
    }
}
