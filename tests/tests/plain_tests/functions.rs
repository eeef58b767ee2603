//! The laws of free functions.

pub mod property {
    #[autotest::property]
    fn halves_add_up(number: u8, words: Vec<String>) -> bool {
        let unused = words;
        number / 2 + number / 2 + if crate::bug() { 0 } else { number % 2 } == number
    }
}

pub mod property_that_assumes {
    use autotest::assume;

    fn parse(text: &str) -> Option<usize> {
        (crate::bug() || !text.is_empty()).then_some(text.len())
    }

    #[autotest::property]
    async fn no_length_is_zero(text: &str) -> Result<(), String> {
        assume(parse(text).is_some());
        parse(text).filter(|length| *length > 0).ok_or("zero")?;
        Ok(())
    }
}

pub mod ensures_of_a_borrow {
    #[autotest::ensures(|largest| *largest == items.iter().max(), T = u8)]
    pub fn largest<T: Ord>(items: &[T]) -> Option<&T> {
        if crate::bug() { items.last() } else { items.iter().max() }
    }
}

pub mod idempotent_on_text {
    #[autotest::idempotent]
    pub fn unpadded(text: &str) -> &str {
        if crate::bug() { text.strip_prefix(' ').unwrap_or(text) } else { text.trim_start() }
    }
}

pub mod idempotent_by_value {
    #[autotest::idempotent]
    pub fn shortened(mut items: Vec<u8>) -> Option<Vec<u8>> {
        items.truncate(if crate::bug() { items.len() / 2 } else { 1 });
        Some(items)
    }
}

pub mod idempotent_in_place {
    #[autotest::idempotent]
    pub fn close(text: &mut String) {
        if crate::bug() || !text.ends_with('.') {
            text.push('.');
        }
    }
}

pub mod a_constructor {
    #[derive(Debug)]
    pub struct Percent(u8);

    #[autotest::autotest]
    impl Percent {
        #[invariant(|percent| percent.0 <= 100)]
        pub fn new(value: u8) -> Option<Self> {
            (value <= 100 + u8::from(crate::bug())).then_some(Self(value))
        }
    }
}

pub mod labels_anywhere {
    #[autotest::property]
    fn is_small(number: u8) -> bool {
        match number {
            0 => autotest::label("zero"),
            _ if number > 9 => {
                autotest::label(format!("{} digits", number.ilog10() + 1))
            }
            _ => {}
        }
        !crate::bug() || number < 9
    }
}

pub mod a_label_in_a_promise {
    #[autotest::ensures(|text| { autotest::label("judged"); *text == format!("{number}") })]
    pub fn spelt(number: u8) -> String {
        (number / if crate::bug() { 2 } else { 1 }).to_string()
    }
}
