//! Trait impls: operators, conversions, and `async_trait` as it is once expanded.

use autotest::prelude::*;
use std::ops::{Add, AddAssign, Neg};
use std::pin::Pin;

#[derive(Debug, Clone, Copy, PartialEq)]
struct Cents(i128);

#[autotest]
impl From<&str> for Cents {
    fn from(text: &str) -> Self {
        Self(text.chars().filter_map(|digit| digit.to_digit(10)).map(i128::from).sum())
    }
}

#[autotest]
impl<'a> TryFrom<&'a [u8]> for Cents {
    type Error = &'a [u8];
    fn try_from(bytes: &'a [u8]) -> Result<Self, Self::Error> {
        bytes.first().map(|&byte| Self(byte.into())).ok_or(bytes)
    }
}

#[autotest]
impl Add for Cents {
    type Output = Self;
    #[ensures(|old, new| new.0 - old.0 == other.0)]
    fn add(self, other: Self) -> Self::Output {
        Self(self.0 + other.0)
    }
}

#[autotest]
impl Add<&Cents> for Cents {
    type Output = Cents;
    #[ensures(|old, new| new.0 - old.0 == other.0)]
    fn add(self, other: &Cents) -> Self::Output {
        self + *other
    }
}

#[autotest]
impl<'a> Add<&'a Cents> for &'a Cents {
    type Output = Cents;
    fn add(self, other: Self) -> Cents {
        *self + *other
    }
}

#[autotest]
impl AddAssign<(u8,)> for Cents {
    #[monotonic(|s| s.0)]
    fn add_assign(&mut self, other: (u8,)) {
        self.0 += i128::from(other.0);
    }
}

#[autotest]
impl AddAssign<u8> for Cents {
    #[monotonic(|s| s.0)]
    fn add_assign(&mut self, other: u8) {
        *self += (other,);
    }
}

#[autotest]
impl Neg for Cents {
    type Output = Self;
    #[conserves(|s| s.0.abs())]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

type Boxed<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

trait Deposit {
    fn deposit<'life0, 'life1, 'call>(&'life0 mut self, note: &'life1 str) -> Boxed<'call, Result<(), String>>
    where
        'life0: 'call,
        'life1: 'call,
        Self: 'call;
}

#[autotest]
impl Deposit for Cents {
    #[atomic]
    fn deposit<'life0, 'life1, 'call>(
        &'life0 mut self,
        note: &'life1 str,
    ) -> Pin<Box<dyn Future<Output = Result<(), String>> + Send + 'call>>
    where
        'life0: 'call,
        'life1: 'call,
        Self: 'call,
    {
        Box::pin(async move { note.chars().next().map(|_| self.0 += 1).ok_or_else(String::new) })
    }
}
