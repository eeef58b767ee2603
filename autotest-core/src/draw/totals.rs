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
        match self.0.iter_mut().find(|total| total.column == column) {
            Some(total) => (total.sum, total.has_several) = (total.sum.wrapping_add(number), true),
            None => self.0.push(Total { column, sum: number, has_several: false }),
        }
    }

    /// Each column that has several numbers, with their sum.
    pub(super) fn sums(self) -> impl Iterator<Item = (u64, i128)> {
        self.0.into_iter().filter(|total| total.has_several).map(|total| (total.column, total.sum))
    }
}
