//! Transitivity, of `==` and of an order.

use std::array::from_fn;
use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::sync::LazyLock;

/// A [`Standing`] as a number below eight.
pub(super) type Code = usize;

/// Whether three values break it in any order, by how `x` stands to `y`, `y` to `z` and `x` to `z`. Each call asks this of
/// dozens of triples.
pub(super) static INTRANSITIVE: LazyLock<[[[bool; 8]; 8]; 8]> =
    LazyLock::new(|| from_fn(|xy| from_fn(|yz| from_fn(|xz| is_intransitive([xy, yz, xz].map(Standing::of_code))))));

fn is_intransitive([xy, yz, xz]: [Standing; 3]) -> bool {
    let (yx, zy, zx) = (xy.reversed(), yz.reversed(), xz.reversed());
    let orders = [[xy, yz, xz], [xz, zy, xy], [yx, xz, yz], [yz, zx, yx], [zx, xy, zy], [zy, yx, zx]];
    orders.into_iter().any(|standings| Standing::of_three(standings).is_some())
}

/// How one value stands to another.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub is_equal: bool,
    pub order: Option<Ordering>,
}

impl Standing {
    pub(super) fn code(self) -> Code {
        usize::from(self.is_equal) * 4 + self.order.map_or(0, |order| (order as i8 + 2) as usize)
    }

    fn of_code(code: Code) -> Self {
        Self { is_equal: code >= 4, order: [None, Some(Less), Some(Equal), Some(Greater)][code % 4] }
    }

    fn reversed(self) -> Self {
        Self { order: self.order.map(Ordering::reverse), ..self }
    }

    /// What `a` to `b`, `b` to `c` and `a` to `c` break together.
    pub(super) fn of_three([ab, bc, ac]: [Self; 3]) -> Option<&'static str> {
        if ab.is_equal && bc.is_equal && !ac.is_equal {
            return Some("`a == b` and `b == c`, but `a != c`");
        }
        match (ab.order?, bc.order?) {
            _ if ac.order == Some(Less) => None,
            (Less, Less) => Some("`a < b` and `b < c`, but not `a < c`"),
            (Less, Equal) => Some("`a < b` and `b == c`, but not `a < c`"),
            (Equal, Less) => Some("`a == b` and `b < c`, but not `a < c`"),
            _ => None,
        }
    }
}
