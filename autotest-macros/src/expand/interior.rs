//! Guesses which methods on `&self` change the state, from what they call on it.

use crate::parse::item::Block;
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

/// The ways into a lock, a cell or an atomic, beside the `PREFIXES`.
const WAYS_IN: &[&str] = &[
    "lock",
    "try_lock",
    "blocking_lock",
    "write",
    "try_write",
    "blocking_write",
    "borrow_mut",
    "try_borrow_mut",
    "set",
    "store",
];
const PREFIXES: &[&str] =
    &["fetch_", "compare_exchange", "compare_and_swap", "get_or_init", "get_or_try_init", "call_once"];

/// What changes a cell, a channel or a concurrent collection. Only on a field, as an iterator or a copy has these too.
const CHANGES: &[&str] = &[
    "swap",
    "update",
    "replace_with",
    "rcu",
    "get_mut",
    "try_get_mut",
    "iter_mut",
    "entry",
    "try_entry",
    "insert",
    "try_insert",
    "get_or_insert",
    "get_or_insert_with",
    "upsert",
    "alter",
    "alter_all",
    "remove",
    "remove_if",
    "retain",
    "clear",
    "invalidate",
    "push",
    "force_push",
    "push_back",
    "push_front",
    "pop",
    "pop_back",
    "pop_front",
    "send",
    "try_send",
    "blocking_send",
    "unbounded_send",
    "send_replace",
    "send_modify",
    "send_if_modified",
    "recv",
    "try_recv",
    "try_iter",
    "notify_one",
    "notify_all",
    "notify_waiters",
    "add_permits",
    "try_acquire",
    "cancel",
    "close",
];

/// Calls that lead to a part of a field, and make no new value.
const LEADS_ON: &[&str] =
    &["as_ref", "as_deref", "deref", "unwrap", "expect", "get", "first", "last", "upgrade", "pin"];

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

struct Call {
    method: Ident,
    on: Target,
    /// The tokens in its parentheses.
    arguments: Vec<TokenTree>,
}

/// What a chain such as `self.a[i].b()` has got to.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Itself,
    Field,
    /// What an earlier call in the chain returned.
    Derived,
}

fn writes(Call { method, on, arguments }: &Call, writers: &[Ident]) -> bool {
    let name = method.to_string();
    let is_way_in = WAYS_IN.contains(&name.as_str()) || PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    match (on, name.as_str()) {
        (Target::Itself, _) => writers.contains(method),
        // Those of an iterator and of a string take one argument more.
        (Target::Field, "take") => arguments.is_empty(),
        (Target::Field, "replace") => !arguments.iter().rev().skip(1).any(|token| is_mark(token, ',')),
        (Target::Field, name) => is_way_in || CHANGES.contains(&name),
        (Target::Derived, _) => is_way_in,
    }
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// The calls in each chain that starts at `self`.
fn calls_on_self(tokens: TokenStream, calls: &mut Vec<Call>) {
    // Where the present chain is, and the name or number after its last dot.
    let (mut chain, mut member) = (None, None::<TokenTree>);
    for token in tokens {
        match &token {
            TokenTree::Ident(name) if name == "self" => (chain, member) = (Some(Target::Itself), None),
            TokenTree::Ident(_) | TokenTree::Literal(_) => member = Some(token),
            TokenTree::Punct(_) if !is_mark(&token, '.') && !is_mark(&token, '?') => chain = None,
            TokenTree::Punct(_) => {
                if member.take().is_some() && chain == Some(Target::Itself) {
                    chain = Some(Target::Field);
                }
            }
            TokenTree::Group(group) => {
                chain = match (chain, member.take(), group.delimiter()) {
                    (Some(on), Some(TokenTree::Ident(method)), Delimiter::Parenthesis) => {
                        let leads_on = on == Target::Field && LEADS_ON.iter().any(|name| method == name);
                        calls.push(Call { method, on, arguments: group.stream().into_iter().collect() });
                        Some(if leads_on { Target::Field } else { Target::Derived })
                    }
                    (_, _, Delimiter::Brace) => None,
                    (Some(Target::Itself), ..) => Some(Target::Field),
                    _ => chain,
                };
                calls_on_self(group.stream(), calls);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    fn seems_to_write(body: &str) -> bool {
        let mut calls = Vec::new();
        super::calls_on_self(body.parse().unwrap(), &mut calls);
        calls.iter().any(|call| super::writes(call, &[]))
    }

    #[test]
    fn changes_to_cells_channels_and_concurrent_maps_are_guessed() {
        for body in [
            "self.0.replace(f(a, b),)",
            "self.cell.take()",
            "self.cells[at].swap(other)",
            "self.0.1.update(|n| n + 1)",
            "*self.map.entry(key).or_default() += 1",
            "self.sender.as_ref()?.send(1)",
            "self.once.get_or_init(f)",
            "self.shard(key).lock()",
        ] {
            assert!(seems_to_write(body), "{body}");
        }
    }

    #[test]
    fn their_namesakes_that_only_read_are_not() {
        for body in [
            "self.name.replace('a', \"b\")",
            "self.items.iter().take(3)",
            "self.range.take(3)",
            "self.items.clone().pop()",
            "self.take()",
            "self.len; copy.insert(1)",
        ] {
            assert!(!seems_to_write(body), "{body}");
        }
    }
}
