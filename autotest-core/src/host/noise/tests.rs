use super::outline::Enclosure;
use super::{Echoes, Outline, RERUNS, Sifted, sift};
use std::convert::Infallible;

fn sifted(text: &str, reruns: &[&str]) -> Outline {
    let mut outline = Outline::of(text);
    for rerun in reruns {
        outline.leave_out_noise(&Outline::of(rerun));
    }
    outline
}

#[test]
fn an_outline_reads_as_its_text_did() {
    for text in [
        r#"A { b: [1, 2], c: {1: "x, \" y]", 2: ""}, d: (Some('('), ()), e: PhantomData<&'_ str>, .. }"#,
        "stray) marks], é\u{a0}\n here: 1",
        "",
    ] {
        assert_eq!(Outline::of(text).to_string(), text);
    }
}

#[test]
fn only_the_places_that_differ_are_left_out() {
    let left = |text, rerun| sifted(text, &[rerun]).to_string();
    assert_eq!(left("A { id: 7f-1, n: 2 }", "A { id: 03-c, n: 2 }"), "A { id: <noise>, n: 2 }");
    assert_eq!(left(r#"Err("order 7f is paid")"#, r#"Err("order 03 is paid")"#), r#"Err("order <noise> is paid")"#);
    assert_eq!(left("A { a: None, b: [1] }", "A { a: Some(1), b: [1, 2] }"), "A { a: <noise>, b: <noise> }");
    assert_eq!(left("{a1: 5, b2: 6}", "{c3: 6, d4: 5}"), "{<noise> 5, <noise> 6}");
    assert_eq!(
        left("A { at: Instant { tv_sec: 1, tv_nsec: 2 } }", "A { at: Instant { tv_sec: 1, tv_nsec: 3 } }"),
        "A { at: <noise> }"
    );
}

#[test]
fn an_id_in_one_field_of_a_string_leaves_the_others() {
    let left = |text, rerun| sifted(text, &[rerun]).to_string();
    assert_eq!(left(r#""a/7f/paid""#, r#""a/03/paid""#), r#""a/<noise>/paid""#);
    assert_eq!(left(r#""at:2027-01-01T08:35:51Z""#, r#""at:2027-01-01T08:35:52Z""#), r#""at:<noise>"#);
    assert_eq!(left(r#""Zm/9v""#, r#""Y/mFy""#), "<noise>");
}

#[test]
fn a_list_is_compared_in_any_order_only_once_its_order_has_differed() {
    let bag = sifted("[(a, 1), (b, 2), (c, 2)]", &["[(d, 2), (e, 1), (f, 2)]"]);
    assert!(bag.fits(&Outline::of("[(x, 2), (y, 2), (z, 1)]")));
    assert!(!bag.fits(&Outline::of("[(x, 2), (y, 1), (z, 1)]")));
    let list = sifted("[(a, 1), (b, 2)]", &["[(c, 1), (d, 2)]"]);
    assert!(!list.fits(&Outline::of("[(x, 2), (y, 1)]")));
    assert!(sifted("A { b: [[1, 2], [3]] }", &["A { b: [[2, 1], [3]] }"]).fits(&Outline::of("A { b: [[2, 1], [3]] }")));
}

#[test]
fn an_item_with_noise_leaves_a_partner_to_one_without() {
    let table = Outline::Row(vec![Outline::Items(Enclosure::Table, vec![Outline::Noise, Outline::of("b")])]);
    assert!(table.fits(&Outline::of("{b, z}")));
    assert!(!table.fits(&Outline::of("{y, z}")));
}

#[test]
fn names_are_no_substance() {
    let has_substance = |text: &str| sifted(&text.replace('?', "1"), &[&text.replace('?', "2")]).has_substance();
    assert!(!has_substance("?"));
    assert!(!has_substance(r#"A { b: Id(?), c: "?", d: Mutex { data: ?, poisoned: false, .. } }"#));
    assert!(has_substance("A { b: ?, c: 0 }"));
    assert!(has_substance("A { b: [?] }"));
}

#[test]
fn a_coin_is_noise_and_a_steady_difference_is_not() {
    let mut tosses = 0;
    let coin = sift(["[1, 2]", "[2, 1]"], RERUNS, |_| {
        tosses += 1;
        Ok::<_, Infallible>((tosses == 9).then(|| "[1, 2]".to_owned()))
    });
    assert!(matches!(coin, Ok(Sifted::Alike(_))));
    assert!(matches!(sift(["1", "2"], RERUNS, |_| Ok::<_, Infallible>(None)), Ok(Sifted::Steady)));
    let beside_an_id =
        sift(["(a, 1)", "(b, 2)"], RERUNS, |rerun| Ok::<_, Infallible>(Some(format!("(c, {})", rerun.side + 1))));
    assert!(matches!(beside_an_id, Ok(Sifted::Apart([ours, _])) if ours.to_string() == "(<noise>, 1)"));
}

#[test]
fn ids_are_counted_and_other_long_words_are_not() {
    let clash = |a: &str, b: &str| Echoes::of([a, a]).clash_with(&Echoes::of([a, b]));
    assert!(clash("order-67e55044-10b1-426f-9247-bb680e5fe0c8", "a1a2a3a4-b1b2-4c1c-8d1d-2d3d4d5d6d7d"));
    assert!(clash("Zm9v/YmFy+Zm9v_YmFy-Zm9v=", "cXV4cXV4cXV4cXV4cXV4cXV4="));
    assert!(!clash("0.30000000000000004", "0.10000000000000009"));
    assert!(!clash("0x7f3a5c0012f0", "0x7f3a5c001300"));
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_micros();
    assert!(!clash(&now.to_string(), &(now + 1).to_string()));
}
