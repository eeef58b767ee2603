use super::*;
use crate::tape::{Seal, digest};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

fn random_tree(rng: &mut Rng, kind: Kind, depth: usize, tape: &mut Vec<Choice>) {
    let at = tape.len();
    let value = match kind {
        Kind::Group | Kind::List => 0,
        Kind::Float => rng.random::<u64>().into(),
        Kind::Handle => rng.random_range(0..1000_usize) as i128,
        _ => rng.random::<i128>() >> rng.random_range(0..128_usize),
    };
    let name = if kind == Kind::Handle { rng.random_range(0..3_usize) as u32 } else { 0 };
    tape.push(Choice { name, ..Choice::new(kind, value, 0, -1) });
    if kind == Kind::Call && rng.random_bool(0.6) {
        tape[at].seal = Seal {
            values: rng.random::<u64>() as u16,
            name_set: 1 + rng.random_range(0..255_usize) as u8,
            name_order: rng.random::<u64>() as u8,
        };
    }
    if matches!(kind, Kind::Call | Kind::Variant) && rng.random_bool(0.6) {
        tape[at] =
            Choice { value: 0, long_name: true, name: 1 + rng.random_range(0..1 << 29_usize) as u32, ..tape[at] };
    }
    for _ in 0..if kind.is_leaf() || depth == 0 { 0 } else { rng.random_range(0..4_usize) } {
        let kind = if rng.random_bool(0.6) { *COMMON.choose(rng).unwrap() } else { *RARE.choose(rng).unwrap() };
        random_tree(rng, kind, depth - 1, tape);
    }
    tape[at].len = (tape.len() - at - 1) as u32;
}

fn random_token(rng: &mut Rng) -> (Vec<Choice>, String) {
    let mut tape = Vec::new();
    (0..=rng.random_range(0..3_usize)).for_each(|_| random_tree(rng, Kind::Call, 3, &mut tape));
    let token = encode(7, &tape).unwrap();
    (tape, token)
}

fn sealed(mut symbols: Vec<u8>) -> String {
    symbols.extend(checksum(&symbols));
    symbols.into_iter().map(|symbol| char::from(ALPHABET[usize::from(symbol)])).collect()
}

#[test]
fn every_tape_comes_back_as_it_went_in() {
    let mut rng = Rng::seed_from_u64(1);
    for _ in 0..500 {
        let (tape, token) = random_token(&mut rng);
        assert_eq!(decode(&token), Ok(Token { law: 7, tape }));
    }
}

#[test]
fn ordinary_spellings_are_accepted() {
    let (tape, token) = random_token(&mut Rng::seed_from_u64(2));
    for spelling in
        [token.to_uppercase(), format!(" {} {}\n", &token[..5], &token[5..]), format!("#[replay = \"{token}\"]")]
    {
        assert_eq!(digest(&decode(&spelling).unwrap().tape), digest(&tape));
    }
}

#[test]
fn every_typo_and_every_truncation_is_refused() {
    let (_, token) = random_token(&mut Rng::seed_from_u64(3));
    for at in 0..token.len() {
        assert!(decode(&token[..at]).is_err());
        for &symbol in ALPHABET.iter().filter(|&&symbol| symbol != token.as_bytes()[at]) {
            assert!(decode(&format!("{}{}{}", &token[..at], char::from(symbol), &token[at + 1..])).is_err());
        }
    }
}

#[test]
fn arbitrary_bodies_with_a_valid_checksum_give_a_bounded_tape_or_an_error() {
    let (mut rng, mut accepted) = (Rng::seed_from_u64(4), 0);
    for _ in 0..20_000 {
        let symbols: Vec<u8> = [PLAIN]
            .into_iter()
            .chain((0..rng.random_range(0..24_usize)).map(|_| rng.random_range(0..32_usize) as u8))
            .collect();
        let bits = symbols.len() * SYMBOL_BITS as usize;
        if let Ok(Token { tape, .. }) = decode(&sealed(symbols)) {
            accepted += 1;
            assert!(tape.len() <= bits / 3 && (0..tape.len()).all(|at| end_of(&tape, at) <= tape.len()));
        }
    }
    assert!(accepted > 20, "only {accepted} bodies were well formed");
}

#[test]
fn errors_name_their_cause() {
    let cause = |token: &str| decode(token).unwrap_err();
    assert!(cause(&"1".repeat(LONGEST + 1)).contains("longer than"));
    assert!(cause("1ab").contains("too short"));
    assert!(cause("1abcdu!").contains("'u'"));
    assert!(cause(&sealed(vec![3, 0, 0, 0, 0, 0])).contains("format 3"));
}

/// One call with a list of so many zeros, and then a zero that is not in the list.
fn zeros(count: usize) -> Vec<Choice> {
    let holding = |kind, count: usize| Choice { len: count as u32, ..Choice::new(kind, 0, 0, -1) };
    [vec![holding(Kind::Call, count + 2), holding(Kind::List, count)], vec![holding(Kind::Int, 0); count + 1]].concat()
}

#[test]
fn only_a_long_run_takes_the_second_format() {
    for (count, version) in [(LONG_RUN - 1, '1'), (LONG_RUN, '2'), (100_000, '2')] {
        let token = encode(7, &zeros(count)).unwrap();
        assert!(token.starts_with(version) && token.len() < 70, "{token}");
        assert_eq!(decode(&token), Ok(Token { law: 7, tape: zeros(count) }));
    }
}

#[test]
fn every_tape_comes_back_beside_a_run() {
    let mut rng = Rng::seed_from_u64(5);
    for _ in 0..200 {
        let tape = [random_token(&mut rng).0, zeros(LONG_RUN), random_token(&mut rng).0].concat();
        assert_eq!(decode(&encode(7, &tape).unwrap()), Ok(Token { law: 7, tape }));
    }
}

#[test]
fn a_released_run_keeps_its_meaning() {
    assert_eq!(encode(7, &zeros(4096)).unwrap(), "20007g190yzzh0800376j");
}

#[test]
fn a_run_cannot_fill_the_memory() {
    assert_eq!(encode(7, &zeros(MOST_CHOICES)), None);
    for (copies, is_read) in [(3, true), (MOST_CHOICES as i128, false), (i128::MAX, false), (-1, false)] {
        let mut out = BitWriter::default();
        out.bits(WITH_RUNS.into(), SYMBOL_BITS);
        out.bits(7, LAW_BITS);
        out.flag(true);
        write_choice(&mut out, &Choice::new(Kind::Call, 0, 0, 0));
        // An Int of 0 with copies, and the ends of the call and of the case.
        out.bits(1, 3);
        out.number(0);
        out.flag(true);
        out.number(copies);
        out.bits(END, 4);
        assert_eq!(decode(&sealed(out.symbols)).is_ok(), is_read, "{copies}");
    }
}
