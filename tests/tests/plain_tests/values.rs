//! Arguments of many types, which must arrive as they were drawn.

pub mod standard {
    use autotest::gens;
    use std::collections::{BTreeMap, HashSet};
    use std::sync::Arc;
    use std::time::Duration;

    const TEXT: &str = "\"); panic!(\"\\ {} \n\u{202e}\0";

    #[autotest::never_panics]
    pub fn take(
        #[with([TEXT])] text: &str,
        #[with(['\''])] char: char,
        #[with([(f64::NAN, -0.0_f32, i128::MIN)])] numbers: (f64, f32, i128),
        #[with(gens::of(1..3_u64).map(Duration::from_millis))] time: Duration,
        table: &BTreeMap<u8, Option<Box<String>>>,
        set: HashSet<u8>,
        bytes: &mut [u8],
        rest: (Arc<[u8; 2]>, Result<(), bool>, std::ops::Range<u8>, std::num::NonZeroU8),
        name: Option<&str>,
    ) {
        let is_exact = text == TEXT && char == '\'' && numbers.0.is_nan() && numbers.1.is_sign_negative();
        let is_full = table.values().any(Option::is_some) && set.len() > 1 && !bytes.is_empty() && name.is_some();
        assert!(!(crate::bug() && is_exact && is_full && !time.is_zero() && rest.1.is_ok()));
    }
}

pub mod derived {
    pub mod parts {
        #[derive(autotest::Generate)]
        pub struct Weight<T>(pub T);

        #[derive(autotest::Generate)]
        pub struct Nothing {}
    }

    #[derive(autotest::Generate)]
    pub enum Parcel {
        Empty(parts::Nothing),
        Crate { r#type: parts::Weight<u8>, contents: Vec<Parcel> },
    }

    impl std::fmt::Debug for Parcel {
        fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            out.write_str("Empty")
        }
    }

    #[autotest::never_panics]
    pub fn parcel(parcel: &Parcel) {
        let is_heavy = matches!(parcel, Parcel::Crate { r#type, contents } if r#type.0 > 3 && !contents.is_empty());
        assert!(!(crate::bug() && is_heavy));
    }
}

pub mod a_generated_start {
    #[derive(Debug, Clone, PartialEq, autotest::Generate)]
    pub struct Match {
        #[with(0..9)]
        goals: u8,
    }

    #[autotest::autotest]
    impl Match {
        #[idempotent]
        pub fn annul(&mut self) {
            self.goals = if crate::bug() { self.goals / 2 } else { 0 };
        }
    }
}
