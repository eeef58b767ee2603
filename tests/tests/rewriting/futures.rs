//! Futures that were `Send` still are, and anything that could be awaited still can.

use crate::stage::{finish, sendable};
use autotest::prelude::*;
use std::future::{Ready, ready};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Mutex;

struct Later;

impl IntoFuture for Later {
    type Output = usize;
    type IntoFuture = Ready<usize>;

    fn into_future(self) -> Ready<usize> {
        ready(1)
    }
}

#[interruptible]
async fn holds_nothing_local(shared: &Mutex<usize>, words: &[String]) -> usize {
    let mut sum = *Rc::new(1) + *shared.lock().unwrap();
    if *shared.lock().unwrap() == 0 && Later.await == 1 {
        sum += Later.await;
    }
    for length in words.iter().map(|word| word.len()) {
        sum += ready(length).await;
    }
    let mut borrowed = ready(1);
    let double = async |number: usize| ready(number * 2).await;
    double(sum).await + (&mut borrowed).await
}

#[interruptible]
fn countdown(from: u8) -> Pin<Box<dyn Future<Output = u8> + Send>> {
    Box::pin(async move { if from == 0 { 0 } else { countdown(from - 1).await + 1 } })
}

#[test]
fn futures_stay_send() {
    assert_eq!(finish(sendable(holds_nothing_local(&Mutex::new(0), &["ab".to_owned()]))), 9);
    assert_eq!(finish(countdown(3)), 3);
}
