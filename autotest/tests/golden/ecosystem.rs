//! The generators for other crates.

#[test]
#[cfg(feature = "arbitrary")]
fn arbitrary() {
    use crate::support::assert_golden;
    use autotest::gens::arbitrary;

    assert_golden(arbitrary::<(u8, i32, bool)>(), "120ybrxcw3bqhcgmx95270mjh288brh400x36s", "(9, -1207856634, true)");
    assert_golden(arbitrary::<Vec<u16>>(), "120ybrxcw3bqh96c194648p28b8h1g4gmth3000envf", "[780, 16395, 1234]");
}

#[test]
#[cfg(feature = "bytes")]
fn bytes() {
    use crate::support::assert_golden;
    use autotest::gens::any;
    use bytes::{Bytes, BytesMut};

    assert_golden(any::<Bytes>(), "120ybrxcw3bqh2j8fbhhs246c8yth00v262", r#"b"\x01?\xe4\xc8\xd7""#);
    assert_golden(any::<BytesMut>(), "120ybrxcw3bqh2kkmaa8hxh26g0k69q", r#"b"n\xa2\xc7\x05""#);
}

#[test]
#[cfg(feature = "chrono")]
fn chrono() {
    use crate::support::assert_golden;
    use autotest::gens::any;
    use chrono::{DateTime, Duration, FixedOffset, Month, NaiveDate, NaiveDateTime, NaiveTime, Utc, Weekday};

    assert_golden(any::<NaiveDate>(), "120ybrxcw3bqh22ece1h600wj50", "1974-06-28");
    assert_golden(any::<NaiveDate>(), "120ybrxcw3bqh22yga1n600htaf", "1964-02-29");
    assert_golden(any::<NaiveDate>(), "120ybrxcw3bqh23paqtcf11200f2vw", "-125639-07-08");
    assert_golden(any::<NaiveTime>(), "120ybrxcw3bqh23t4a11cr8ccg00qgz5", "15:02:48.076");
    assert_golden(any::<NaiveDateTime>(), "120ybrxcw3bqh28ds1r54r8d8h1a4mv11x4000v6zf", "1978-06-26T13:40:25.023");
    assert_golden(any::<DateTime<Utc>>(), "120ybrxcw3bqh28cvhw4488f11645v11h20000h74", "1939-07-08T07:24:56.012Z");
    assert_golden(
        any::<DateTime<FixedOffset>>(),
        "120ybrxcw3bqh29164m8w11h4750ync455n0019a005bes",
        "1998-09-06T20:38:47.562+10:30",
    );
    assert_golden(any::<FixedOffset>(), "120ybrxcw3bqh0nh05p3k", "-02:45");
    assert_golden(
        any::<Duration>(),
        "120ybrxcw3bqh22qtzppfzpqza6sh0j00041va",
        "TimeDelta { secs: -859246587210739, nanos: 1 }",
    );
    assert_golden(any::<(Weekday, Month)>(), "120ybrxcw3bqh250g8g044zd", "(Fri, September)");
}

#[test]
#[cfg(feature = "indexmap")]
fn indexmap() {
    use crate::support::assert_golden;
    use autotest::gens::any;
    use indexmap::{IndexMap, IndexSet};

    assert_golden(any::<IndexMap<u8, i8>>(), "120ybrxcw3bqh2r9b1h22389yggp38002nkf", "{49: 12, 5: -106, 3: 5}");
    assert_golden(any::<IndexSet<i16>>(), "120ybrxcw3bqh2jt6ygevd91zzzy003hnc", "{9099, -5431, -32768}");
}

#[test]
#[cfg(feature = "jiff")]
fn jiff() {
    use crate::support::assert_golden;
    use autotest::gens::any;
    use jiff::civil::{Date, DateTime, Time, Weekday};
    use jiff::tz::Offset;
    use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

    assert_golden(any::<Date>(), "120ybrxcw3bqh22ece1h600wj50", "1974-06-28");
    assert_golden(any::<Date>(), "120ybrxcw3bqh22yga1n600htaf", "1964-02-29");
    assert_golden(any::<Date>(), "120ybrxcw3bqh23qppga1s20069zv", "-006943-02-14");
    assert_golden(any::<Time>(), "120ybrxcw3bqh23t4a11cr8ccg00qgz5", "15:02:48.076");
    assert_golden(any::<DateTime>(), "120ybrxcw3bqh28ds1r54r8d8h1a4mv11x4000v6zf", "1978-06-26T13:40:25.023");
    assert_golden(any::<Timestamp>(), "120ybrxcw3bqh28f1127488f91de5nv11he000q86x", "2007-08-14T23:59:59.06Z");
    assert_golden(any::<Timestamp>(), "120ybrxcw3bqh28fbz9hh274r8e9104k0000e5t4", "9999-12-30T22:00:00.999999999Z");
    assert_golden(
        any::<ZonedDateTime>(),
        "120ybrxcw3bqh291w448wh11x45nrpqc465r015a00cfqr",
        "2007-08-14T23:59:59.06+10:15[+10:15]",
    );
    assert_golden(any::<Offset>(), "120ybrxcw3bqh0nh05p3k", "-02:45:00");
    assert_golden(any::<SignedDuration>(), "120ybrxcw3bqh23y369h0rwzgppkm000htns", "1h 27m 35s 434ms 618µs 908ns ago");
    assert_golden(any::<Span>(), "120ybrxcw3bqh23a49ahsg7qgrt20eb8af8j400hrhj", "13y 41mo 70w 119d 84h 991286s ago");
    assert_golden(any::<Span>(), "120ybrxcw3bqh23awcbhs1655pw8rq3vva24a20003v1e", "61y 60mo 390w 3506d 60h 34167m 2s");
    assert_golden(any::<Weekday>(), "120ybrxcw3bqh180s27x", "Friday");
}

/// These hold a seed of proptest's, so a release of proptest that draws otherwise makes them stale.
#[test]
#[cfg(feature = "proptest")]
fn proptest() {
    use crate::support::assert_golden;
    use autotest::gens::proptest;
    use proptest::collection::vec;
    use proptest::prelude::{Just, Strategy, any};

    assert_golden(proptest(0..1_000_000), "120ybrxcw3bqhbe3n1sve423apvqw11dbv5n2500kxc8", "4322");
    assert_golden(proptest(any::<u64>()), "120ybrxcw3bqhdhy111he4223eeekybf63zzzzzy4b0475cfn48m000mtv", "987654321988");
    assert_golden(
        proptest(vec(0..1000, 0..9)),
        "120ybrxcw3bqheye11hqe7n75qz4dt2a7qzykqfac1nqbvsz2500a8yq",
        "[71, 0, 301]",
    );
    assert_golden(proptest("[a-z]{3,6}"), "120ybrxcw3bqhb4sx19qe7qyfp6mfwa2aj6aak3bb819qsf5h2500nkvj", r#""tsoubz""#);
    assert_golden(
        proptest((1..1000).prop_flat_map(|limit| (Just(limit), 0..limit))),
        "120ybrxcw3bqhfwpd1dsc422222222222j76bvbj488889cc88r8888888h5h11111120mvjsmth2g00mhdg",
        "(44, 42)",
    );
}

#[test]
#[cfg(feature = "regex")]
fn regex() {
    use crate::support::assert_golden;
    use autotest::gens::regex;

    assert_golden(regex("[a-z]{2,8}"), "120ybrxcw3bqhaw6db5weq1gy73gse3ntf7hpy00x432", r#""qepdamvs""#);
    assert_golden(
        regex(r"id-\d{2}(-[A-F]+)?@(home|work)"),
        "120ybrxcw3bqhfx8x5c5hyp1cnrr6k0yc3ng01gj00035zy",
        r#""id-07-DBFE@work""#,
    );
    assert_golden(
        regex(r"^(?i)ab\p{Greek}(x|[0-9]y)*$"),
        "120ybrxcw3bqh8f6h35rd61mypbgj62wsfg314cnhjv06063w000sjp1",
        r#""aBͲ8y1Yx""#,
    );
}

#[test]
#[cfg(feature = "rust_decimal")]
fn rust_decimal() {
    use crate::support::assert_golden;
    use autotest::gens::any;
    use rust_decimal::Decimal;

    assert_golden(any::<Decimal>(), "120ybrxcw3bqh22vv2s9r402000nf1r", "13427.60");
    assert_golden(any::<Decimal>(), "120ybrxcw3bqh22b3ekyfq3v2qpbt991260w2r1400wwc3", "-103981670522136001.8463");
    assert_golden(
        any::<Decimal>(),
        "120ybrxcw3bqh232k6ejqby627f723z7yt259c60g0900nw0t",
        "-620935295182731844656292.340",
    );
}

#[test]
#[cfg(feature = "serde_json")]
fn serde_json() {
    use crate::support::assert_golden;
    use autotest::gens::any;
    use serde_json::{Map, Number, Value};

    assert_golden(
        any::<Value>(),
        "120ybrxcw3bqh345s9cnjw6kg624800c00000kjh",
        r#"Array [Object {"ab": Bool(true)}, Null]"#,
    );
    assert_golden(
        any::<Value>(),
        "120ybrxcw3bqh355jqvrsf31gc7hpq7awregrsb0cqhgy6bgvbkncc7r00003qw4",
        r#"Object {"wq@p;=h": String("\0qpa;5x")}"#,
    );
    assert_golden(any::<Number>(), "120ybrxcw3bqh301bdbx9dv1b95ksfha0090ct", "Number(-3188065998862447283)");
    assert_golden(any::<Number>(), "120ybrxcw3bqh3119vb9sd79q7h3bh71200pn2b", "Number(9350189835269579498)");
    assert_golden(any::<Number>(), "120ybrxcw3bqh3277fvvv9txxzwaxcexrg0eg8t", "Number(-8.10339846322502e+307)");
    assert_golden(
        any::<Map<String, Value>>(),
        "120ybrxcw3bqh2s8s1809b5yfq8c8rhrj3a27bpz6q6j363y4000v8tz",
        r#"{"": Array [], "yo": Number(2181.7445460579033)}"#,
    );
}

#[test]
#[cfg(feature = "time")]
fn time() {
    use crate::support::{assert_golden, golden};
    use autotest::gens::any;
    use time::{Date, Duration, Month, OffsetDateTime, PrimitiveDateTime, Time, UtcOffset, Weekday};

    assert_golden(any::<Date>(), "120ybrxcw3bqh22ece1h600wj50", "1974-06-28");
    assert_golden(any::<Date>(), "120ybrxcw3bqh22yga1n600htaf", "1964-02-29");
    assert_golden(any::<Date>(), "120ybrxcw3bqh23qppga1s20069zv", "-6943-02-14");
    assert_golden(any::<Time>(), "120ybrxcw3bqh23rbbh4r88frg00ch95", "7:59:01.248");
    assert_golden(any::<PrimitiveDateTime>(), "120ybrxcw3bqh28eshh27mr8815c55v115ne0002g56", "1969-12-31 0:49:58.977");
    assert_golden(
        any::<OffsetDateTime>(),
        "120ybrxcw3bqh2911c4gmk11w4gjhc000e900mde3",
        "2048-01-26 7:01:09.0 +05:30:00",
    );
    assert_golden(any::<UtcOffset>(), "120ybrxcw3bqh0nh05p3k", "-02:45:00");
    let length = golden(any::<Duration>(), "120ybrxcw3bqh22773qp69h0yptxxvyk0007vd6", |length| length);
    assert_eq!(length, Duration::new(-17_755_208, -473_685_193));
    assert_golden(any::<(Weekday, Month)>(), "120ybrxcw3bqh250g8g044zd", "(Friday, September)");
}

#[test]
#[cfg(feature = "uuid")]
fn uuid() {
    use crate::support::assert_golden;
    use autotest::gens::any;
    use uuid::Uuid;

    assert_golden(
        any::<Uuid>(),
        "120ybrxcw3bqh222ff6223jfqez3v2649adctx8c9a9tzbys8g0214q",
        "8c743de9-e000-4d98-96bf-29a14052cd21",
    );
    assert_golden(
        any::<Uuid>(),
        "120ybrxcw3bqh23vzzzzzzzzzzzzzzy4ffzzzzzzzzzzzzzzrg0h3pv",
        "ffffffff-ffff-ffff-ffff-ffffffffffff",
    );
}
