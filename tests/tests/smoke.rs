//! The builder, end to end.

use autotest::AutoTest;

#[test]
fn a_broken_invariant_is_reported_with_its_smallest_case() {
    let test =
        AutoTest::new(|| 0_u32).operation("add", 0..=9_u32, |sum, n| *sum += n).invariant("small", |sum| *sum < 7);
    assert!(test.check().unwrap_err().to_string().contains("2. add(7)"));
}
