use crate::support::{always, assert_stale, complaint, replayed, smallest, token};
use autotest::gens::{self, regex};
use regex_automata::nfa::thompson::pikevm::PikeVM;

#[test]
fn every_string_matches() {
    for pattern in [
        "",
        "[a-z]{2,8}",
        r"^\+?\d{1,3}(-[0-9]+)*$",
        "(?i)straße|[^a-z]+",
        r"(?m)^a$|^(b|c*)?\z",
        r"(^x)?[\u{d000}-\u{f000}].\p{Greek}",
        r"(?-u)[\w--5]\s",
        "((a*|b+)*c?)*",
    ] {
        let matcher = PikeVM::new(&format!(r"\A(?:{pattern})\z")).unwrap();
        always(regex(pattern), move |text| matcher.is_match(&mut matcher.create_cache(), &text));
    }
}

#[test]
fn strings_shrink_within_the_pattern() {
    assert_eq!(smallest(|| regex("[a-z]{2,8}"), |text| text.contains('q')), "aq");
    assert_eq!(smallest(|| regex(r"\w+@(home|work)\.[x-z]{2}"), |text| text.contains("@work")), "a@work.xx");
    assert_eq!(smallest(|| regex("[!5X-Z]+"), |text| text.len() > 2), "555");
    assert_eq!(smallest(|| regex("[aeiou]"), |text| text.as_str() > "f"), "i");
}

#[test]
fn a_token_outlives_a_wider_pattern_but_not_another() {
    let token = token(regex("id-[b-d]{2}"), |_| true);
    assert_eq!(replayed(regex("id-[a-z0-9]{1,9}"), &token).unwrap(), "id-bb");
    assert_stale(regex("no-[b-d]{2}"), &token);
    assert_stale(regex("id-[ac]{2}"), &token);
}

#[test]
fn a_pattern_that_cannot_be_honoured_names_the_cause() {
    for (pattern, cause) in [
        ("[a-", "unclosed character class"),
        ("a(?=b)", "look-around"),
        (r"(a)\1", "backreferences"),
        (r"a\b", "word boundaries"),
        ("a^b", "nothing can come before"),
        ("(a$)+", "nothing can come after"),
        ("[a&&b]", "no character"),
        (r"(?-u)\xff", "invalid UTF-8"),
        ("(a{9999}){9999}", "more than 65536"),
    ] {
        let report = complaint(regex(pattern));
        assert!(report.contains(cause) && report.contains(pattern), "{report}");
    }
}

#[test]
fn more_patterns_than_the_cache_holds_keep_their_meaning() {
    let numbered = gens::of(0..1000).flat_map(|number| (gens::just(number), regex(&format!("{number}x?"))));
    always(numbered, |(number, text)| text.trim_end_matches('x') == number.to_string());
}
