//! The command on a real workspace, with a build script, a procedural macro, a binary and tests that are no laws.
#![cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

const HERE: &str = env!("CARGO_MANIFEST_DIR");

/// Manifests have another ending here, so that this package can be published with them.
fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().replace(".toml.in", ".toml");
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(name));
        } else {
            let text = fs::read_to_string(entry.path()).unwrap();
            fs::write(to.join(name), text.replace("\"AUTOTEST\"", &format!("\"{HERE}/../autotest\""))).unwrap();
        }
    }
}

fn script(path: &Path, text: &str) {
    fs::write(path, format!("#!/bin/sh\n{text}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

static SHOP: LazyLock<PathBuf> = LazyLock::new(|| {
    let shop = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shop");
    copy(&Path::new(HERE).join("tests/shop"), &shop);
    fs::copy(Path::new(HERE).join("../Cargo.lock"), shop.join("Cargo.lock")).unwrap();
    script(&shop.join("wrapper"), &format!("echo \"$CARGO_CRATE_NAME\" >> '{}/wrapped'\nexec \"$@\"", shop.display()));
    script(
        &shop.join("old-rustc"),
        "case \"$*\" in *sancov*) echo 'error: unknown pass' >&2; exit 1;; esac\nexec rustc \"$@\"",
    );
    shop
});

struct Ran {
    has_passed: bool,
    printed: String,
}

impl Ran {
    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        let printed = Vec::from_iter(self.printed.split_whitespace()).join(" ");
        assert!(printed.contains(words), "expected {words:?}:\n{}", self.printed);
        self
    }

    #[track_caller]
    fn ends(&self, passes: bool) -> &Self {
        assert_eq!(self.has_passed, passes, "{}", self.printed);
        self
    }

    fn token(&self) -> &str {
        self.printed.split("#[replay = \"").nth(1).and_then(|rest| rest.split('"').next()).unwrap()
    }
}

fn run(program: &str, folder: &Path, arguments: &str, variables: &[(&str, &str)]) -> Ran {
    let mut command = Command::new(program);
    let is_ours =
        |name: &str| name.starts_with("AUTOTEST_") || name.contains("RUSTFLAGS") || name == "CARGO_TARGET_DIR";
    env::vars().filter(|(name, _)| is_ours(name)).for_each(|(name, _)| _ = command.env_remove(name));
    command
        .current_dir(folder)
        .args(arguments.split(' '))
        .env("CARGO_NET_OFFLINE", "true")
        .env("AUTOTEST_CASES", "2000");
    command
        .env("RUSTFLAGS", "--cfg flag_of_the_user --check-cfg=cfg(flag_of_the_user)")
        .env("RUSTC_WRAPPER", SHOP.join("wrapper"));
    let output = command.envs(variables.iter().copied()).output().unwrap();
    Ran {
        has_passed: output.status.success(),
        printed: String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    }
}

fn autotest(arguments: &str, variables: &[(&str, &str)]) -> Ran {
    run(env!("CARGO_BIN_EXE_cargo-autotest"), &SHOP, &format!("autotest {arguments}"), variables)
}

fn replay_under_cargo_test(law: &str, token: &str) -> Ran {
    let variables = [("PLANTED", "1"), ("AUTOTEST_CASES", "0"), ("AUTOTEST_REPLAY", token)];
    run(env!("CARGO"), &SHOP, &format!("test -p shop --lib {law}"), &variables)
}

const SEED: (&str, &str) = ("AUTOTEST_SEED", "1");
const PLANTED: (&str, &str) = ("PLANTED", "1");

#[test]
fn a_pass_has_a_line_for_each_law_and_names_just_what_no_case_reached() {
    let ran = autotest("--workspace", &[SEED]);
    ran.ends(true).says("desk_numbers_once held in").says("till_is_safe held in").says("runs_as_under_cargo held in");
    ran.says("branches \"asked\" in").says("cases (100%)");
    let unreached = Vec::from_iter(ran.printed.lines().filter(|line| line.starts_with("  shop/")).map(str::trim));
    assert_eq!(
        unreached,
        ["shop/src/lib.rs:34-35  self.stage = 0;", "shop/src/lib.rs:51  Till::close"],
        "{}",
        ran.printed
    );
    assert!(fs::read_to_string(SHOP.join("wrapped")).unwrap().contains("locks"), "the user's wrapper is kept");
}

#[test]
fn values_that_exist_only_at_run_time_are_found_and_replay_anywhere() {
    let ran = autotest("--workspace till_", &[SEED, PLANTED]);
    ran.ends(false)
        .says("2. key(1640655021) 3. say(\"sesame\")")
        .says("till_is_safe FAILED")
        .says("cargo autotest -p shop");
    assert!(!ran.printed.contains("desk_numbers_once"));
    replay_under_cargo_test("till_", ran.token()).ends(false).says("3. say(\"sesame\")");
}

#[test]
fn a_race_inside_a_dependency_is_shown_with_its_lines() {
    let ran = autotest("--workspace desk_", &[SEED, PLANTED]);
    ran.ends(false).says("Linearizability failed.").says("lib.rs:31: last = self.last.lock().unwrap();");
    let again = [PLANTED, ("AUTOTEST_CASES", "0"), ("AUTOTEST_REPLAY", ran.token())];
    autotest("--workspace desk_", &again).ends(false).says("Linearizability failed.");
    replay_under_cargo_test("desk_", ran.token()).ends(true).says("which only `cargo autotest` sees");
}

#[test]
fn a_call_is_held_up_before_a_wait_on_a_condvar_and_before_a_fetch_max() {
    autotest("--workspace hall_", &[SEED, PLANTED]).ends(false).says("Calls deadlocked.");
    autotest("--workspace lot_", &[SEED, PLANTED]).ends(false).says("Linearizability failed.");
}

#[test]
fn the_next_run_starts_from_the_stored_cases_and_passes_over_damaged_ones() {
    let folder = SHOP.join("stored");
    let _ = fs::remove_dir_all(&folder);
    let corpus = ("AUTOTEST_CORPUS", folder.to_str().unwrap());
    autotest("--workspace till_", &[SEED, corpus]).ends(true);
    let file = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    fs::write(&file, [b"1zz\n\xff\xfe\n", &fs::read(&file).unwrap()[..]].concat()).unwrap();
    let briefly = [SEED, PLANTED, ("AUTOTEST_CASES", "1")];
    autotest("--workspace till_", &briefly).ends(true);
    autotest("--workspace till_", &[&briefly[..], &[corpus]].concat()).ends(false).says("say(\"sesame\")");
}

#[test]
fn what_cannot_work_gets_one_sentence() {
    autotest("--workspace nothing_has_this_name", &[]).ends(false).says("error: there are no laws to run");
    autotest("--time 10", &[]).ends(false).says("a length of time with its unit");
    let rustc = SHOP.join("old-rustc");
    autotest("--no-run", &[("RUSTC", rustc.to_str().unwrap())])
        .ends(false)
        .says("refuses to instrument code")
        .says("unknown pass");

    let other = Path::new(env!("CARGO_TARGET_TMPDIR")).join("other");
    fs::create_dir_all(other.join("src")).unwrap();
    fs::write(other.join("src/lib.rs"), "").unwrap();
    for (name, words) in
        [("plain", "no package here uses autotest"), ("autotest-core", "cargo install cargo-autotest@9.9.9")]
    {
        fs::write(other.join("Cargo.toml"), format!("[package]\nname = '{name}'\nversion = '9.9.9'\n[workspace]"))
            .unwrap();
        run(env!("CARGO_BIN_EXE_cargo-autotest"), &other, "autotest", &[]).ends(false).says(words);
    }
}
