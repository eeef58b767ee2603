//! A set of literals and named constants, and the statements that hand it to the engine.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::Lit;

#[derive(Default)]
pub(super) struct Found {
    pub numbers: Vec<i128>,
    floats: Vec<f64>,
    strings: Vec<String>,
    chars: Vec<char>,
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
            Lit::Char(char) => add(&mut self.chars, char.value()),
            Lit::Byte(byte) => {
                add(&mut self.numbers, byte.value().into());
                add(&mut self.chars, byte.value().into());
            }
            Lit::ByteStr(bytes) => {
                bytes.value().into_iter().take(16).for_each(|byte| add(&mut self.numbers, byte.into()));
                String::from_utf8(bytes.value()).into_iter().for_each(|text| add(&mut self.strings, text));
            }
            _ => {}
        }
    }

    pub(super) fn offers(&self) -> TokenStream {
        let Self { strings, chars, .. } = self;
        let (numbers, floats) = (
            self.numbers.iter().map(|&number| Literal::i128_suffixed(number)),
            self.floats.iter().map(|&float| Literal::f64_suffixed(float)),
        );
        let named = self.named.iter().map(|(cfgs, offer)| quote!(#cfgs { #offer }));
        quote!(__constants.literals(&[#(#numbers),*], &[#(#floats),*], &[#(#strings),*], &[#(#chars),*]); #(#named)*)
    }
}

pub(super) fn add<T: PartialEq>(known: &mut Vec<T>, value: T) {
    if !known.contains(&value) {
        known.push(value);
    }
}
