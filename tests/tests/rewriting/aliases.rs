//! `#[may_fail]` on a block goes by a method's type, and not by the name of that.

use crate::stage::Fate::{Fails, LosesReply, Succeeds};
use crate::stage::{fated, finish, sendable, trace};
use autotest::prelude::*;
use std::future::ready;
use std::pin::Pin;
use std::rc::Rc;

type Res<T> = Result<T, String>;
type Parsed = Result<u8, u8>;

#[derive(Debug, PartialEq)]
struct Row(u8);

#[derive(Debug, PartialEq)]
struct QueryResult<T>(T);

struct Shared(Rc<u8>);

struct Store {
    name: String,
    row: Row,
}

fn store() -> Store {
    Store { name: "main".to_owned(), row: Row(1) }
}

#[may_fail(self.name.as_str().into(), crate = crate::stage,)]
impl Store {
    fn find<'a, T>(&self, item: &'a T) -> Result<&'a T, String> {
        Ok(item)
    }

    fn bump(&mut self) -> Res<u8> {
        self.row.0 += 1;
        Ok(self.row.0)
    }

    fn all(&self) -> Res<impl Iterator<Item = u8>> {
        Ok(0..self.row.0)
    }

    async fn fetch(&self) -> Res<u8> {
        Ok(self.row.0)
    }

    fn parse(&self) -> Parsed {
        Ok(self.row.0)
    }

    fn query(&self) -> QueryResult<u8> {
        QueryResult(self.row.0)
    }

    fn close(self) -> Row {
        drop(self.name);
        self.row
    }

    fn blank() -> Row {
        Row(0)
    }

    async fn share(&self) -> Shared {
        Shared(Rc::new(self.row.0))
    }

    fn later(&self) -> Pin<Box<dyn Future<Output = Row>>> {
        Box::pin(async { Row(0) })
    }
}

#[test]
fn an_alias_meets_each_fate() {
    let down = Err("main".to_owned());
    for (fate, result, row) in [(Succeeds, Ok(2), 2), (Fails, down.clone(), 1), (LosesReply, down.clone(), 2)] {
        let mut store = store();
        assert_eq!((fated(fate, || store.bump()), store.row), (result, Row(row)));
    }
    assert_eq!(fated(Fails, || finish(sendable(store().fetch()))), down);
    assert_eq!(trace(|| finish(store().fetch())), "~ begin ~ reply");
    assert!(fated(Fails, || store().all().is_err() && store().find(&1).is_err()));
}

#[test]
fn other_types_are_left_alone() {
    let calls = || {
        assert_eq!((store().parse(), store().query()), (Ok(1), QueryResult(1)));
        assert_eq!((store().close(), Store::blank(), finish(store().later())), (Row(1), Row(0), Row(0)));
        assert_eq!(*finish(sendable(store().share())).0, 1);
    };
    assert_eq!(trace(|| fated(Fails, calls)), "");
}

#[test]
fn a_block_may_have_only_aliases() {
    struct Remote;
    #[may_fail("down".into(), crate = crate::stage)]
    impl Remote {
        fn get(&self) -> Res<u8> {
            Ok(1)
        }

        fn soon(&self) -> impl Future<Output = Res<u8>> {
            ready(Ok(1))
        }

        fn row(&self) -> impl Future<Output = Row> {
            ready(Row(1))
        }
    }
    let down = Err("down".to_owned());
    assert_eq!(
        fated(Fails, || (Remote.get(), finish(Remote.soon()), finish(Remote.row()))),
        (down.clone(), down, Row(1))
    );
}

#[test]
fn a_method_needs_the_arguments_that_the_error_uses() {
    struct Keyed;
    #[may_fail(format!("{key}"), crate = crate::stage)]
    impl Keyed {
        fn put(&self, key: u8) -> Result<u8, String> {
            Ok(key)
        }

        fn get(&self, key: u8) -> Res<u8> {
            Ok(key)
        }

        fn wrap(&self, key: Row) -> Row {
            key
        }

        fn first(&self) -> Row {
            Row(0)
        }
    }
    assert_eq!(fated(Fails, || [Keyed.put(7), Keyed.get(7)]), [Err("7".to_owned()), Err("7".to_owned())]);
    assert_eq!(fated(Fails, || Keyed.wrap(Keyed.first())), Row(0));
}
