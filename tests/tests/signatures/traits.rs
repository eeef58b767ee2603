//! Trait impls: operators, conversions, and `async_trait`.

use autotest::prelude::*;
use std::ops::{Add, AddAssign, Neg};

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

#[async_trait::async_trait]
trait Deposit<T: Send> {
    async fn deposit(&mut self, note: &str, amount: T) -> Result<(), String>;
}

#[async_trait::async_trait]
#[autotest]
impl Deposit<u8> for Cents {
    #[atomic]
    async fn deposit(&mut self, note: &str, #[with(1..9)] amount: u8) -> Result<(), String> {
        note.chars().next().map(|_| *self += amount).ok_or_else(String::new)
    }
}

#[autotest]
#[async_trait::async_trait]
impl Deposit<bool> for Cents {
    #[atomic]
    async fn deposit(&mut self, note: &str, amount: bool) -> Result<(), String> {
        self.deposit(note, u8::from(amount)).await
    }
}
