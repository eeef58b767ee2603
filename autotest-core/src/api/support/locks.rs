//! How code with points takes a lock, so that a crash does not poison it.

use crate::draw::effects;
use crate::host::panics;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::{LockResult, Mutex, MutexGuard, RwLock, RwLockWriteGuard, TryLockResult};

/// What a call gave. Unwrapping it by a method keeps the type that its context expects away from that call.
pub struct Acquired<T>(T);

impl<T> Acquired<T> {
    pub fn into_inner(self) -> T {
        self.0
    }
}

/// Makes a call that goes by the name of one that takes a lock.
pub fn acquiring<T>(call: impl FnOnce() -> T) -> Acquired<T> {
    let may_be_poisoned = effects::may_crash() && holds_a_guard(std::any::type_name::<T>());
    Acquired(if may_be_poisoned { panics::shielded(call) } else { call() })
}

fn holds_a_guard(type_name: &str) -> bool {
    type_name.contains("std::sync::") && ["MutexGuard", "WriteGuard"].iter().any(|guard| type_name.contains(guard))
}

/// The type of a computed receiver of such a call. Unless it is one of std's locks, method lookup goes on to [`NoLock`].
pub struct MaybeLock<T>(NoLock<T>);

pub struct NoLock<T>(PhantomData<fn() -> T>);

/// A lock whose guards are taken by [`acquiring`].
pub struct Unpoisonable<'a, L: ?Sized>(&'a L);

impl<T> MaybeLock<T> {
    pub fn of(_: &T) -> Self {
        Self(NoLock(PhantomData))
    }
}

impl<T> Deref for MaybeLock<T> {
    type Target = NoLock<T>;

    fn deref(&self) -> &NoLock<T> {
        &self.0
    }
}

impl<T> NoLock<T> {
    pub fn mutex(&self, receiver: T) -> T {
        receiver
    }

    pub fn rw_lock(&self, receiver: T) -> T {
        receiver
    }
}

impl<'a, T: ?Sized> MaybeLock<&'a Mutex<T>> {
    pub fn mutex(&self, lock: &'a Mutex<T>) -> Unpoisonable<'a, Mutex<T>> {
        Unpoisonable(lock)
    }
}

impl<'a, T: ?Sized> MaybeLock<&'a RwLock<T>> {
    pub fn rw_lock(&self, lock: &'a RwLock<T>) -> Unpoisonable<'a, RwLock<T>> {
        Unpoisonable(lock)
    }
}

impl<'a, T: ?Sized> Unpoisonable<'a, Mutex<T>> {
    pub fn lock(self) -> LockResult<MutexGuard<'a, T>> {
        acquiring(|| self.0.lock()).0
    }

    pub fn try_lock(self) -> TryLockResult<MutexGuard<'a, T>> {
        acquiring(|| self.0.try_lock()).0
    }
}

impl<'a, T: ?Sized> Unpoisonable<'a, RwLock<T>> {
    pub fn write(self) -> LockResult<RwLockWriteGuard<'a, T>> {
        acquiring(|| self.0.write()).0
    }

    pub fn try_write(self) -> TryLockResult<RwLockWriteGuard<'a, T>> {
        acquiring(|| self.0.try_write()).0
    }
}
