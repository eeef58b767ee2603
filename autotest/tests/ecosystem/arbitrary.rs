use crate::support::{always, assert_stale, smallest, token};
use arbitrary::{Arbitrary, Error, Result, Unstructured};
use autotest::gens::arbitrary;

/// Rejects odd bytes, and adds `BASE` to the others.
#[derive(Debug, PartialEq)]
struct Even<const BASE: u32>(u32);

impl<const BASE: u32> Arbitrary<'_> for Even<BASE> {
    fn arbitrary(bytes: &mut Unstructured<'_>) -> Result<Self> {
        let byte = u32::from(u8::arbitrary(bytes)?);
        if byte % 2 == 0 { Ok(Self(BASE + byte)) } else { Err(Error::IncorrectFormat) }
    }
}

#[test]
fn values_shrink_with_their_bytes() {
    assert_eq!(smallest(arbitrary::<(u8, bool)>, |&(number, flag)| number > 99 && flag), (100, true));
    assert_eq!(smallest(arbitrary::<Vec<u8>>, |items| items.len() > 2), [0, 0, 0]);
    assert_eq!(smallest(arbitrary::<Even<0>>, |even| even.0 > 0), Even(2));
}

#[test]
fn rejected_bytes_skip_the_call() {
    always(arbitrary::<Even<0>>(), |even| even.0 % 2 == 0);
}

#[test]
fn a_changed_implementation_makes_a_token_stale() {
    assert_stale(arbitrary::<Even<2>>(), &token(arbitrary::<Even<0>>(), |_| true));
}
