//! The standard library's types, the combinators and derived types.

use crate::support::{assert_golden, golden};
use autotest::Generate;
use autotest::gens::{self, BoxedGenerator, Gen, any};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::convert::identity;
use std::ffi::OsString;
use std::marker::PhantomData;
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Bound, Range, RangeInclusive};
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};
use std::time::{Duration, SystemTime};

/// A sum of numbers, at most `depth` brackets deep.
fn nested(depth: u8) -> Gen<BoxedGenerator<String>> {
    let number = gens::of(10..99).map(|number| number.to_string()).boxed();
    let Some(below) = depth.checked_sub(1) else { return number };
    let sum = gens::of((nested(below), nested(below))).map(|(left, right)| format!("({left} + {right})"));
    gens::one_of([number, sum.boxed()]).boxed()
}

#[derive(Debug, Generate)]
#[allow(dead_code, reason = "it is read through `Debug`")]
enum Parcel {
    Empty,
    Item(#[with(1..=2000)] u32),
    Crate { label: char, contents: Vec<Parcel> },
}

#[derive(Debug, Generate)]
#[allow(dead_code, reason = "it is read through `Debug`")]
struct Pair<T> {
    left: T,
    #[with(["eur", "usd"])]
    unit: String,
    right: T,
}

#[test]
fn integers() {
    assert_golden(
        any::<(u8, u16, u32, u64)>(),
        "120ybrxcw3bqh233rfd91xqskh656dypyyf580cbzp",
        "(116, 343, 1855071, 12429677514)",
    );
    assert_golden(
        any::<(i8, i16, i32, i64)>(),
        "120ybrxcw3bqh23zwbdcrhbxxa4qn55m47ze75cfzm80c4q8",
        "(-128, 3283, -12147, 1114832527606096497)",
    );
    assert_golden(any::<(usize, isize)>(), "120ybrxcw3bqh238ctszfssb00h6yq", "(5, -824177069)");
    assert_golden(any::<i128>(), "120ybrxcw3bqh0qynqqpwhqr0t7ay", "-290148563700");
    assert_golden(
        any::<u128>(),
        "120ybrxcw3bqh0ztntnhyggrxkvrkymnpsrxmjkyxkmvwn0pjc9",
        "278669944785973192952531299979446529320",
    );
    assert_golden(
        any::<(NonZero<u8>, NonZero<i64>)>(),
        "120ybrxcw3bqh232m8z8dydxs8bdt8g0bft0",
        "(44, -182175699720305)",
    );
    assert_golden(any::<NonZero<i32>>(), "120ybrxcw3bqh0g02wz4", "1");
    assert_golden(any::<(Wrapping<u8>, Saturating<i16>)>(), "120ybrxcw3bqh22kp49taw00jx6m", "(234, -17058)");
}

#[test]
fn ranges() {
    assert_golden((-900..-100, 1000..=9000_u16), "120ybrxcw3bqh237wf8zsg0wfeg", "(-125, 8079)");
    assert_golden((5000_u32.., ..-70_i16, ..=200_u8), "120ybrxcw3bqh23vfjz6ec8xrshsj007z0v", "(27049567, -6361, 78)");
    assert_golden((9_u128.., ..=900_u128), "120ybrxcw3bqh23jz36tpq28bcrg0rkmj", "(5413489726, 203)");
    assert_golden(
        9..=u128::MAX - 9,
        "120ybrxcw3bqh0nmgwptjswvwjsgxjrhwzyzsyptwyynxs044ee",
        "235691531362991578496396657863590453213",
    );
    assert_golden(u128::MAX - 900..u128::MAX, "120ybrxcw3bqh0n05sz1", "340282366920938463463374607431768211453");
    assert_golden(('b'..'y', 'α'..='ω'), "120ybrxcw3bqh26vrzcbg0vpgt", "('s', 'χ')");
    assert_golden(
        (-1.0..1.0_f64, 0.1..=0.9_f32),
        "120ybrxcw3bqh2eazzgnkpvgqkjqpnpe8zzwwwwwwwwwwwww002sxj",
        "(-0.5420961930198387, 0.7)",
    );
    assert_golden(
        any::<(Range<i8>, RangeInclusive<u8>)>(),
        "120ybrxcw3bqh28bth5r23aj4ee8g009k00",
        "(-44..97, 165..=230)",
    );
    assert_golden(
        any::<[Bound<u8>; 3]>(),
        "120ybrxcw3bqh2c07mw8c447w8c800kza4",
        "[Included(159), Excluded(248), Unbounded]",
    );
}

#[test]
fn floats() {
    assert_golden(any::<f64>(), "120ybrxcw3bqh3hmc6wzey5z5x5wwqm806n9w", "-7.98743756099152e77");
    assert_golden(any::<f32>(), "120ybrxcw3bqh3hq7wnx6zm4c4444448048nf", "-2.7405691e38");
    assert_golden(any::<f64>(), "120ybrxcw3bqh3gg09ty8", "-0.0");
    assert_golden(gens::any_float::<f32>(), "120ybrxcw3bqh3073efxa8ab8rr888888g0da5p", "-2.791504e38");
    assert_golden(gens::any_float::<f64>(), "120ybrxcw3bqh312000xapp", "inf");
    assert_golden(gens::any_float::<f64>(), "120ybrxcw3bqh312400g0p0", "-inf");
    assert_golden(gens::any_float::<f64>(), "120ybrxcw3bqh312800q0qv", "NaN");
}

#[test]
fn durations() {
    assert_golden(any::<Duration>(), "120ybrxcw3bqh22jzz65g000smxk", "53178s");
    assert_golden(any::<Duration>(), "120ybrxcw3bqh22aa3zt3bj5ggyq000jxzj", "3842471953.063s");
    assert_golden(any::<Duration>(), "120ybrxcw3bqh223yp9h0pnvxvxqp0000240", "4856.871230891s");
    assert_golden(Duration::from_millis(1500)..Duration::from_secs(90), "120ybrxcw3bqh2229g0pk000g0rm", "16.027s");
    assert_golden(
        Duration::from_nanos(500)..=Duration::from_micros(900),
        "120ybrxcw3bqh221ggtmqjqh000nbed",
        "758.693µs",
    );
    let since = golden(any::<SystemTime>(), "120ybrxcw3bqh22aq262aq9h0gshk000006s", |at| {
        at.duration_since(SystemTime::UNIX_EPOCH).unwrap()
    });
    assert_eq!(since, Duration::new(1_385_172_009, 6344));
}

#[test]
fn text_and_bytes() {
    assert_golden(any::<[char; 3]>(), "120ybrxcw3bqh2630r89zskne001f5j", "['@', '🦀', '=']");
    assert_golden(any::<String>(), "120ybrxcw3bqh2qarye3xpd5hyvh62rtc31ee5hpp6ar00ckxp", r#""5f_2ß0B8431""#);
    assert_golden(any::<String>(), "120ybrxcw3bqh2qbgt8knec71ww73gte002ksr", r#""e\n=`fdb""#);
    assert_golden(
        any::<(Box<str>, Rc<str>, Arc<str>)>(),
        "120ybrxcw3bqh2atb35ec5sgp7ar5fp9wm7trtdksa2pbc00wrm9",
        r#"("29805", "O&7Z.", "Y")"#,
    );
    assert_golden(
        any::<(&str, Cow<str>, OsString)>(),
        "120ybrxcw3bqh2atb35ec5sgp7ar5fp9wm7trtdksa2pbc00wrm9",
        r#"("29805", "O&7Z.", "Y")"#,
    );
    assert_golden(gens::string('a'..='z', 2..6), "120ybrxcw3bqh2qvryek9tfq9gz00tjvq", r#""wnjox""#);
    assert_golden(any::<Vec<u8>>(), "120ybrxcw3bqh2j2mffh9r5p8wm0017mb", "[40, 127, 98, 75, 38]");
    assert_golden(gens::vec(any::<u8>(), 2..=4), "120ybrxcw3bqh2ktw8ch1c57w80cnhg", "[63, 72, 48, 250]");
    assert_golden(
        any::<(&[u8], Box<[u8]>, [u8; 2])>(),
        "120ybrxcw3bqh2ae9rgmjzh2r4568mzh000n73x",
        "([158], [249, 3], [74, 250])",
    );
}

#[test]
fn collections() {
    assert_golden(any::<Vec<Vec<i16>>>(), "120ybrxcw3bqh2t57zzzrwnh19f5m00f19e", "[[], [-32768, 174], [-1300]]");
    assert_golden(any::<(VecDeque<i8>, LinkedList<i8>)>(), "120ybrxcw3bqh2a8c1d62jb88rg00eszb", "([64, 27], [81, -9])");
    assert_golden(any::<(Rc<[i8]>, Arc<[i8]>)>(), "120ybrxcw3bqh2a8c1d62jb88rg00eszb", "([64, 27], [81, -9])");
    assert_golden(any::<std::vec::IntoIter<i8>>(), "120ybrxcw3bqh2kqg9e1h600p8qe", "IntoIter([-103, 97, 28])");
    assert_eq!(golden(any::<BinaryHeap<i8>>(), "120ybrxcw3bqh2keccfg0ydkv", BinaryHeap::into_sorted_vec), [-30, 124]);
    assert_golden(any::<BTreeSet<i16>>(), "120ybrxcw3bqh2kpva8b8vt1zzzy00pm0r", "{-32768, -5431, 9099}");
    assert_golden(
        any::<BTreeMap<u8, String>>(),
        "120ybrxcw3bqh2r850895c79py7brve3nwd79tw7vrwek9yeq80004jca",
        r#"{0: "", 1: "hsucujewlzm"}"#,
    );
    assert_golden(
        gens::collection::<BTreeMap<_, _>, _>((0..99, 'a'..='z'), 2..4),
        "120ybrxcw3bqh2raa31y232rwe0gmw6km00twmp",
        "{34: 'x', 52: 'd', 98: 'j'}",
    );
    assert_eq!(
        golden(any::<HashSet<i16>>(), "120ybrxcw3bqh2kpva8b8vt1zzzy00pm0r", identity),
        HashSet::from([-32768, -5431, 9099])
    );
    assert_eq!(
        golden(any::<HashMap<u8, i8>>(), "120ybrxcw3bqh2ra1c2389b0gyh2fm008xak", identity),
        HashMap::from([(2, 3), (5, 49), (15, -106)])
    );
}

#[test]
fn wrappers_and_alternatives() {
    assert_golden(
        any::<(bool, (), [Ordering; 3])>(),
        "120ybrxcw3bqh2490h24gg0004yfy",
        "(true, (), [Equal, Greater, Less])",
    );
    assert_golden(
        any::<[Option<Result<u8, i8>>; 3]>(),
        "120ybrxcw3bqh2c4r8dzg300r9g0g000p67w",
        "[Some(Err(-126)), None, Some(Ok(0))]",
    );
    assert_golden(
        any::<(Box<u8>, Rc<u8>, Arc<u8>, &u8, Reverse<u8>)>(),
        "120ybrxcw3bqh23k248c1nc468tx00zmwg",
        "(198, 64, 53, 72, Reverse(109))",
    );
    let cells = golden(any::<(Cell<u8>, RefCell<u8>, PhantomData<u8>)>(), "120ybrxcw3bqh22bmderm00mk4a", identity);
    assert_eq!(cells, (Cell::new(105), RefCell::new(237), PhantomData));
    let (mutex, lock) = golden(any::<(Mutex<u8>, RwLock<u8>)>(), "120ybrxcw3bqh23j24fcrg0mg2r", identity);
    assert_eq!((mutex.into_inner().unwrap(), lock.into_inner().unwrap()), (134, 207));
}

#[test]
fn combinators() {
    assert_golden(
        (["eur", "usd", "yen"], vec![10, 20, 30], &['x', 'y'][..]),
        "120ybrxcw3bqhfa8d288h200a2p7",
        r#"("yen", 20, 'y')"#,
    );
    assert_golden((gens::just("fixed"), gens::select(100..200)), "120ybrxcw3bqhfs1s410s00dct9", r#"("fixed", 172)"#);
    assert_golden((gens::option(10..99), gens::option(10..99)), "120ybrxcw3bqh2c0311d400gw0x", "(None, Some(19))");
    assert_golden(
        gens::vec(gens::one_of([0..10, 100..110, 1000..1010]), 3..=3),
        "120ybrxcw3bqhe279e42btw602g622km00te1h",
        "[1009, 2, 106]",
    );
    assert_golden(gens::one_of([gens::just(0).boxed(), gens::of(10..99).boxed()]), "120ybrxcw3bqhads5ggtp005tqk", "53");
    assert_golden(gens::of(10..99).map(|n| n * 100), "120ybrxcw3bqhey2racg0ffws", "7400");
    assert_golden(gens::of(100..999).filter(|n| n % 7 == 3), "120ybrxcw3bqh0gkq0b7bc", "920");
    assert_golden(gens::of(0..99).filter_map(|n| char::from_digit(n, 36)), "120ybrxcw3bqhfgzm89g0htjr", "'o'");
    assert_golden(
        gens::of(2..5).flat_map(|n| gens::vec(10..99, n..=n)),
        "120ybrxcw3bqh88jx1cmmh330fa000tbsd",
        "[10, 68, 39]",
    );
    assert_golden(
        gens::from_fn(|source| (source.draw(10..99), source.any::<i8>())),
        "120ybrxcw3bqha33n1n87zr0a69c",
        "(37, -128)",
    );
    assert_golden(nested(3), "120ybrxcw3bqhbc59gjc04pgc4k14458gs0603ar0000942x", r#""(81 + ((40 + 72) + 53))""#);
}

#[test]
fn seals_sort_the_entries_of_sets_and_maps() {
    assert_eq!(
        golden(
            gens::collection::<HashSet<_>, _>(gens::of(0..99).map(|n| n * 7), 4..=4),
            "120ybrxcw3bqhb2dd952548pk2tg003cws",
            identity
        ),
        HashSet::from([63, 70, 189, 245])
    );
    assert_golden(
        gens::collection::<BTreeMap<_, _>, _>((-20..20, ["ab", "c"]), 4..=4),
        "120ybrxcw3bqh9m6xc71211w8g8a92422y8g000v08k",
        r#"{-20: "ab", 6: "c", 7: "c", 18: "c"}"#,
    );
}

#[test]
fn derived_types() {
    assert_golden(
        any::<Parcel>(),
        "120ybrxcw3bqh73xsn7b8re5tx4m50deja2a686q951h3w3bmjggs1m50a000542t",
        "Crate { label: '`', contents: [Item(2), Item(265), Item(1804), Item(72), Empty] }",
    );
    assert_golden(
        any::<Pair<i8>>(),
        "120ybrxcw3bqhbq0brhhgvw48dag06rwf",
        r#"Pair { left: -102, unit: "usd", right: 45 }"#,
    );
}
