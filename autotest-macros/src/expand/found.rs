//! A set of literals and named constants, and the statements that hand it to the engine.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::Lit;

#[derive(Default)]
pub(super) struct Found {
    pub numbers: Vec<i128>,
    floats: Vec<f64>,
    /// Lengths of time, in milliseconds.
    pub durations: Vec<u64>,
    /// Strings and characters together, in the order of the code.
    strings: Vec<String>,
    pub byte_strings: Vec<Vec<u8>>,
    /// The offer of each constant, with the `cfg` of the method that names it.
    pub named: Vec<(TokenStream, TokenStream)>,
}

impl Found {
    pub(super) fn add_literal(&mut self, literal: &Lit) {
        match literal {
            Lit::Int(number) => number.base10_parse().into_iter().for_each(|number| add(&mut self.numbers, number)),
            Lit::Float(float) => float
                .base10_parse()
                .into_iter()
                .filter(|float: &f64| float.is_finite())
                .for_each(|float| add(&mut self.floats, float)),
            Lit::Str(text) => add(&mut self.strings, text.value()),
            Lit::Char(char) => add(&mut self.strings, char.value().into()),
            Lit::Byte(byte) => {
                add(&mut self.numbers, byte.value().into());
                add(&mut self.strings, char::from(byte.value()).into());
                add(&mut self.byte_strings, vec![byte.value()]);
            }
            Lit::ByteStr(bytes) => {
                bytes.value().into_iter().take(16).for_each(|byte| add(&mut self.numbers, byte.into()));
                String::from_utf8(bytes.value()).into_iter().for_each(|text| add(&mut self.strings, text));
                add(&mut self.byte_strings, bytes.value());
            }
            _ => {}
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.floats.is_empty() && self.strings.is_empty() && self.byte_strings.is_empty()
    }

    pub(super) fn offers(&self) -> TokenStream {
        let (strings, bytes) = (&self.strings, self.byte_strings.iter().map(|bytes| Literal::byte_string(bytes)));
        let (numbers, floats) = (
            self.numbers.iter().map(|&number| Literal::i128_suffixed(number)),
            self.floats.iter().map(|&float| Literal::f64_suffixed(float)),
        );
        let named = self.named.iter().map(|(cfgs, offer)| quote!(#cfgs { #offer }));
        let durations = &self.durations;
        quote! {
            __constants.literals(&[#(#numbers),*], &[#(#floats),*], &[#(#strings),*], &[#(#bytes),*]);
            #(__constants.milliseconds(#durations);)*
            #(#named)*
        }
    }
}

pub(super) fn add<T: PartialEq>(known: &mut Vec<T>, value: T) {
    if !known.contains(&value) {
        known.push(value);
    }
}
