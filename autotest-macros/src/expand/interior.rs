//! Guesses which methods on `&self` change the state, from what they call on it.

use crate::parse::item::Block;
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

/// The ways into a lock, a cell or an atomic, beside `fetch_…` and `compare_exchange…`.
const WAYS_IN: [&str; 8] = ["lock", "try_lock", "write", "try_write", "borrow_mut", "try_borrow_mut", "set", "store"];

/// The functions that reach into a lock, a cell or an atomic of `self`, or call one of the block's that does.
pub(super) fn writers(block: &Block) -> Vec<Ident> {
    let mut others = Vec::new();
    for function in block.functions() {
        let mut calls = Vec::new();
        calls_on_self(function.body.clone().into(), &mut calls);
        others.push((&function.signature.ident, calls));
    }
    let mut writers = Vec::new();
    while let Some(at) = others.iter().position(|(_, calls)| calls.iter().any(|call| writes(call, &writers))) {
        writers.push(others.swap_remove(at).0.clone());
    }
    writers
}

/// A method that is called, and whether on `self` itself and not on a part of it.
type Call = (Ident, bool);

fn writes((method, is_direct): &Call, writers: &[Ident]) -> bool {
    if *is_direct {
        return writers.contains(method);
    }
    let name = method.to_string();
    WAYS_IN.contains(&name.as_str()) || name.starts_with("fetch_") || name.starts_with("compare_exchange")
}

/// The calls in each chain such as `self.a[i].b()`.
fn calls_on_self(tokens: TokenStream, calls: &mut Vec<Call>) {
    // How many dots the present chain has had, and the name after the last.
    let (mut dots, mut member) = (None, None);
    for token in tokens {
        match token {
            TokenTree::Ident(name) if name == "self" => (dots, member) = (Some(0), None),
            TokenTree::Ident(name) => member = Some(name),
            TokenTree::Punct(mark) => {
                (dots, member) = (dots.filter(|_| mark.as_char() == '.').map(|dots| dots + 1), None);
            }
            TokenTree::Group(group) => {
                if let (Some(count), Some(name), Delimiter::Parenthesis) = (dots, member.take(), group.delimiter()) {
                    calls.push((name, count == 1));
                }
                dots = dots.filter(|_| group.delimiter() != Delimiter::Brace);
                calls_on_self(group.stream(), calls);
            }
            TokenTree::Literal(_) => {}
        }
    }
}
