//! What only a project of its own can show: another edition, other features, and the compiler's messages.

use crate::project::Project;

const PLAIN: &str = "[dependencies]\nautotest = { $autotest }";

#[track_caller]
fn succeeds(project: &Project, arguments: &str) {
    let printed = project.cargo(arguments);
    assert!(printed.succeeded, "cargo {arguments}:\n{}", printed.text);
}

#[test]
fn meaning_is_kept_in_edition_2021() {
    let project = Project::new("rewritten_2021", "2021", PLAIN)
        .with("src/lib.rs", "#![cfg(test)] #![deny(warnings)] mod inference; mod temporaries;")
        .with("src/inference.rs", include_str!("inference.rs"))
        .with("src/temporaries.rs", include_str!("temporaries.rs"));
    succeeds(&project, "test --lib");
}

#[test]
fn locks_borrow_no_more_in_edition_2018() {
    let project = Project::new("rewritten_2018", "2018", PLAIN)
        .with("src/lib.rs", "#![cfg(test)] #![deny(warnings)] mod locks;")
        .with("src/locks.rs", include_str!("locks.rs"));
    succeeds(&project, "test --lib");
}

#[test]
fn a_renamed_dependency_serves_with_and_without_the_engine() {
    let manifest = "[dependencies]\nlaws = { package = \"autotest\", $autotest, default-features = false }\n\
                    [dev-dependencies]\nlaws = { package = \"autotest\", $autotest }";
    let source = "
        #![no_std]
        #![deny(warnings)]
        pub struct Fake;
        #[laws::may_fail((), crate = laws)]
        #[laws::interruptible(crate = laws)]
        impl Fake {
            pub async fn get(&self) -> Result<u8, ()> { core::future::ready(Ok(1)).await }
        }";
    let project = Project::new("rewritten_renamed", "2024", manifest).with("src/lib.rs", source);
    succeeds(&project, "check");
    succeeds(&project, "check --tests");
}

#[test]
fn a_namesake_of_a_known_macro_is_left_alone() {
    let define = |name: &str| format!("#[macro_export] macro_rules! {name} {{ ($call:ident()) => {{ $call() }} }}");
    let source = "
        #[macro_use]
        mod macros;
        use other::format;
        fn one() -> u8 { 1 }
        #[autotest::interruptible]
        pub fn three() -> u8 { vec![one()] + join!(one()) + format!(one()) }";
    let project = Project::new("rewritten_namesakes", "2021", &format!("{PLAIN}\nother = {{ path = 'other' }}"))
        .with_member("other", "", &define("format"))
        .with("src/macros.rs", &(define("vec") + &define("join")))
        .with("src/lib.rs", source);
    succeeds(&project, "check --tests");
}

#[test]
fn only_may_fail_reaches_a_build_without_tests() {
    // This stand-in for the engine is empty, so whatever calls it fails to compile.
    let stand_in = "pub mod stage { pub mod __support {} }";
    let check = |attribute: &str| {
        let source =
            format!("{stand_in} #[autotest::{attribute}] pub fn get() -> Result<u8, ()> {{ Ok(u8::pow(2, 2)) }}");
        Project::new("rewritten_library", "2024", PLAIN).with("src/lib.rs", &source).cargo("check")
    };
    assert!(check("interruptible(crate = crate::stage)").succeeded);
    assert!(check("may_fail((), crate = crate::stage)").text.contains("`Attempt`"));
}

#[test]
fn errors_and_warnings_are_where_they_were() {
    let source = "
        pub fn mistyped(text: &str) -> u8 {
            let count: (u8, u8) = (text.len(), 0);
            drop(text.trim().missing());
            std::thread::spawn(text.trim());
            count.0.is_power_of_two()
        }
        pub fn careless(text: &str) {
            text.parse::<u8>();
            return;
            drop(text.to_owned());
        }";
    let messages = |source: &str| {
        let project = Project::new("rewritten_messages", "2024", PLAIN).with("src/lib.rs", source);
        let printed = project.cargo("check --profile=test --lib --message-format=short").text;
        Vec::from_iter(printed.lines().filter(|line| line.starts_with("src")).map(str::to_owned))
    };
    let written = messages(&format!("pub mod inner {{{source}}}"));
    assert_eq!(messages(&format!("#[autotest::interruptible] pub mod inner {{{source}}}")), written);
    assert!(written.len() >= 5, "{written:?}");
}
