//! The ways to depend on autotest, each tried as a real cargo project that denies warnings.

#[path = "setups/project.rs"]
mod project;

use project::{Project, shared_target};

const PLAIN: &str = "[dependencies]\nautotest = { $autotest }";
const DEV_ONLY: &str = "[dev-dependencies]\nautotest = { $autotest }";
const LEAN: &str =
    "[dependencies]\nautotest = { $autotest, default-features = false }\n[dev-dependencies]\nautotest = { $autotest }";
const SHOP: &str = include_str!("setups/shop.rs");
const LEDGER: &str = include_str!("setups/ledger.rs");

#[track_caller]
fn succeeds(project: &Project, arguments: &str) -> String {
    let printed = project.cargo(arguments);
    assert!(printed.succeeded, "cargo {arguments}:\n{}", printed.text);
    printed.text
}

#[track_caller]
fn builds_and_passes(project: &Project, laws: usize) {
    succeeds(project, "build");
    let printed = succeeds(project, "test");
    assert!(printed.contains(&format!("ok. {laws} passed")), "{printed}");
}

fn engine_is_built(project: &Project) -> bool {
    succeeds(project, "tree --edges normal").contains("autotest-core")
}

#[test]
fn a_plain_dependency_is_clean_in_both_editions() {
    for edition in ["2021", "2024"] {
        let project = Project::new(&format!("plain_{edition}"), edition, PLAIN).with("src/main.rs", LEDGER);
        builds_and_passes(&project, 6);
        assert!(engine_is_built(&project));
    }
}

#[test]
fn older_editions_build_and_give_their_constants() {
    let reserved_in_2021 = r##"div"main" k#word x'y'"##;
    for (edition, reserved) in [("2015", reserved_in_2021), ("2018", reserved_in_2021), ("2021", "")] {
        // As saved on Windows, and with tokens that later editions reserve in the very function that is read.
        let words = format!(
            "\u{feff}pub fn is_the_word(word: &str) -> bool {{\r\n\
                 !stringify!(#\"main\" ##title {reserved}).is_empty() && word == \"open\\u{{202e}} sesame\"\r\n\
             }}\r\n"
        );
        let project = Project::new(&format!("antique_{edition}"), edition, PLAIN)
            .with("src/lib.rs", include_str!("setups/antique.rs"))
            .with("src/words.rs", &words)
            .with("src/no_module.rs", "const UNFINISHED: [u8; 2] = [0b12, 1e];");
        builds_and_passes(&project, 14);
    }
}

#[test]
fn a_mistake_is_explained_in_edition_2015() {
    let source = "#[macro_use] extern crate autotest; #[idempotent(twice = 2)] pub fn set(level: u8) -> u8 { level }";
    let printed = Project::new("mistaken_2015", "2015", PLAIN).with("src/lib.rs", source).cargo("build").text;
    assert!(printed.contains("`twice`") && !printed.contains("`core`"), "{printed}");
}

#[test]
fn a_lean_dependency_keeps_the_engine_out_of_production() {
    let project = Project::new("lean", "2024", LEAN).with("src/main.rs", LEDGER);
    builds_and_passes(&project, 6);
    assert!(!engine_is_built(&project));
}

#[test]
fn tokio_for_tests_alone_keeps_its_test_clock_out_of_production() {
    let project = Project::new("with_tokio", "2024", PLAIN).with("src/main.rs", LEDGER);
    succeeds(&project, "add autotest --offline --dev --features tokio");
    let has_test_util =
        |edges| succeeds(&project, &format!("tree --edges {edges} --format {{f}}")).contains("test-util");
    assert!(has_test_util("normal,dev") && !has_test_util("normal"));
}

#[test]
fn a_dev_dependency_alone_serves_a_no_std_library() {
    for edition in ["2021", "2024"] {
        let project = Project::new(&format!("dev_only_{edition}"), edition, DEV_ONLY);
        builds_and_passes(&project.with("src/lib.rs", include_str!("setups/thermostat.rs")), 3);
    }
}

#[test]
fn a_release_binary_holds_no_trace_of_autotest() {
    // Dependencies are left unoptimised, which is quick to build and can only leave more behind.
    let manifest = format!("{PLAIN}\n[profile.release.package.\"*\"]\nopt-level = 0");
    let project = Project::new("released", "2024", &manifest).with("src/main.rs", LEDGER);
    assert_no_trace(&project, "released", "the ledger holds");
}

#[track_caller]
fn assert_no_trace(project: &Project, name: &str, own_words: &str) {
    succeeds(project, "build --release");
    let path = shared_target().join("release").join(name).with_extension(std::env::consts::EXE_EXTENSION);
    let binary = std::fs::read(path).unwrap();
    let holds = |word: &str| binary.windows(word.len()).any(|bytes| bytes == word.as_bytes());
    assert!(holds(own_words), "the search can find what is there");
    assert!(!holds("autotest"));
}

/// A binary and its integration test, which both use the library `money`.
fn shop(name: &str, dependencies: &str) -> Project {
    let renamed = dependencies.replace("autotest = {", "laws = { package = \"autotest\",");
    let manifest =
        format!("[dependencies.money]\npath = \"money\"\n{renamed}\n[profile.release.package.\"*\"]\nopt-level = 0");
    Project::new(name, "2024", &manifest)
        .with_member("money", &renamed, include_str!("setups/money.rs"))
        .with("src/main.rs", SHOP)
        .with("money/tests/shop.rs", SHOP)
}

#[test]
fn exported_blocks_serve_other_crates_through_a_renamed_dependency() {
    for (name, dependencies) in [("plain_shop", PLAIN), ("lean_shop", LEAN)] {
        let project = shop(name, dependencies);
        succeeds(&project, "build");
        let printed = succeeds(&project, "test --workspace --all-targets");
        assert_eq!(printed.matches("ok. 4 passed").count(), 3, "{printed}");
    }
}

#[test]
fn any_number_of_blocks_is_exported_beside_types_of_the_same_name() {
    let blocks = |level| {
        let block = |ty| format!("#[autotest(export)] impl {ty} {{ pub fn at_{level}() -> Self {{ Self({level}) }} }}");
        block("a::Id") + &block("b::Id")
    };
    let library = format!(
        "#![deny(warnings)] use autotest::autotest;
         pub mod a {{ #[derive(Debug)] pub struct Id(pub u8); }}
         pub mod b {{ #[derive(Debug)] pub struct Id(pub u8); }}
         {}",
        String::from_iter((0..10).map(blocks))
    );
    let laws = "
        use autotest::property;
        #[property(should_fail)] fn the_first_is_seen(a: ids::a::Id, b: ids::b::Id) -> bool { a.0 + b.0 > 0 }
        #[property(should_fail)] fn the_tenth_is_seen(a: ids::a::Id, b: ids::b::Id) -> bool { a.0 + b.0 < 18 }";
    let project = Project::new("many_blocks", "2024", &format!("{PLAIN}\nids = {{ path = 'ids' }}"));
    builds_and_passes(&project.with_member("ids", PLAIN, &library).with("src/lib.rs", laws), 2);
}

#[test]
fn a_release_binary_holds_no_trace_of_an_exported_block() {
    assert_no_trace(&shop("released_shop", PLAIN), "released_shop", "the till is open");
}
