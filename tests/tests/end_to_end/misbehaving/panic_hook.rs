use crate::harness::Checked;
use autotest::AutoTest;
use std::panic;

#[test]
#[ignore = "replaces the panic hook, so it needs a process of its own"]
fn searches_between_panics_of_its_own() {
    let search = || {
        let test = AutoTest::new(|| ()).operation("trip", (), |(), ()| assert_eq!("in the search", ""));
        test.never_panics("calm").check().fails("A call panicked.").says("in the search");
    };
    panic::set_hook(Box::new(|panic| println!("hook saw {:?}", panic.payload().downcast_ref::<&str>())));
    search();
    panic::catch_unwind(|| panic!("mine")).unwrap_err();
    search();
}

#[test]
fn the_users_hook_sees_their_panics_and_none_from_the_search() {
    let printed = law!(searches_between_panics_of_its_own).passes();
    printed.says(r#"hook saw Some("mine")"#);
    assert_eq!(printed.text().matches("hook saw").count(), 1, "{printed}");
}
