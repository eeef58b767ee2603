//! The functions and the statements of one file that have not run. Where the counts do not say so plainly, nothing is said.

use super::counts::{Position, Region};
use super::modules::is_for_tests;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Expr, Signature, Stmt};

/// A statement that only says that it cannot be reached is no gap.
const DEAD_ENDS: [&str; 2] = ["unreachable", "debug_assert"];

#[derive(Debug, PartialEq)]
pub enum Gap {
    Function {
        line: usize,
        name: String,
    },
    /// `code` is what the first line has of them.
    Lines {
        first: usize,
        last: usize,
        code: String,
    },
}

struct Finder<'a> {
    /// The lines of the file, as columns are in characters on one side and in bytes on the other.
    lines: Vec<&'a str>,
    regions: &'a [Region],
    /// The type or the trait whose functions these are.
    owner: Option<String>,
    gaps: Vec<Gap>,
}

pub fn find(text: &str, syntax: &syn::File, regions: &[Region]) -> Vec<Gap> {
    let mut finder = Finder { lines: text.lines().collect(), regions, owner: None, gaps: Vec::new() };
    syntax.items.iter().for_each(|item| finder.visit_item(item));
    finder.gaps
}

fn is_dead_end(statement: &Stmt) -> bool {
    let (Stmt::Macro(syn::StmtMacro { mac, .. }) | Stmt::Expr(Expr::Macro(syn::ExprMacro { mac, .. }), _)) = statement
    else {
        return false;
    };
    is_dead_end_macro(mac)
}

fn is_dead_end_macro(call: &syn::Macro) -> bool {
    DEAD_ENDS.iter().any(|name| call.path.is_ident(name))
}

impl Finder<'_> {
    fn position(&self, proc_macro2::LineColumn { line, column }: proc_macro2::LineColumn) -> Position {
        let text = self.lines.get(line.saturating_sub(1)).copied().unwrap_or_default();
        (line, 1 + text.chars().take(column).map(char::len_utf8).sum::<usize>())
    }

    /// Whether any of it has run. `None` if it has no counts, as it was not compiled.
    fn has_run(&self, first: &dyn Spanned, last: &dyn Spanned) -> Option<bool> {
        let (start, end) = (self.position(first.span().start()), self.position(last.span().end()));
        self.regions.iter().filter(|region| region.start < end && start < region.end).map(|region| region.has_run).max()
    }

    fn add_lines(&mut self, first: &dyn Spanned, last: &dyn Spanned) {
        let (start, end) = (first.span().start(), last.span().end());
        let line = self.lines.get(start.line - 1).copied().unwrap_or_default().chars();
        let code = line.take(if end.line == start.line { end.column } else { usize::MAX }).skip(start.column).collect();
        self.gaps.push(Gap::Lines { first: start.line, last: end.line, code });
    }

    fn function(&mut self, attributes: &[Attribute], signature: &Signature, body: &Block) {
        let name = signature.ident.to_string();
        match self.has_run(&signature.fn_token, body) {
            _ if is_for_tests(attributes) => {}
            Some(true) => self.visit_block(body),
            // No law starts a program or shows a value, and a `const fn` may have run in the compiler.
            Some(false) if name != "main" && name != "fmt" && signature.constness.is_none() => {
                let name = self.owner.as_ref().map_or(name.clone(), |owner| format!("{owner}::{name}"));
                self.gaps.push(Gap::Function { line: signature.ident.span().start().line, name });
            }
            _ => {}
        }
    }

    fn within(&mut self, owner: Option<String>, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.owner, owner);
        visit(self);
        self.owner = outer;
    }
}

impl<'ast> Visit<'ast> for Finder<'_> {
    /// Only items with functions in them matter. The closures of laws are in attributes, which are not visited.
    fn visit_item(&mut self, item: &'ast syn::Item) {
        match item {
            syn::Item::Fn(it) => self.within(None, |finder| finder.function(&it.attrs, &it.sig, &it.block)),
            syn::Item::Mod(it) if !is_for_tests(&it.attrs) => visit::visit_item_mod(self, it),
            syn::Item::Impl(it) if !is_for_tests(&it.attrs) => {
                let syn::Type::Path(owner) = &*it.self_ty else {
                    return self.within(None, |finder| visit::visit_item_impl(finder, it));
                };
                let owner = owner.path.segments.last().map(|last| last.ident.to_string());
                self.within(owner, |finder| visit::visit_item_impl(finder, it));
            }
            syn::Item::Trait(it) if !is_for_tests(&it.attrs) => {
                self.within(Some(it.ident.to_string()), |finder| visit::visit_item_trait(finder, it));
            }
            _ => {}
        }
    }

    fn visit_attribute(&mut self, _: &'ast Attribute) {}

    fn visit_impl_item_fn(&mut self, function: &'ast syn::ImplItemFn) {
        self.function(&function.attrs, &function.sig, &function.block);
    }

    fn visit_trait_item_fn(&mut self, function: &'ast syn::TraitItemFn) {
        function.default.iter().for_each(|body| self.function(&function.attrs, &function.sig, body));
    }

    fn visit_block(&mut self, block: &'ast Block) {
        let is_gap = |finder: &Self, it: &Stmt| !matches!(it, Stmt::Item(_)) && finder.has_run(it, it) == Some(false);
        let judged = Vec::from_iter(block.stmts.iter().map(|statement| (is_gap(self, statement), statement)));
        for run in judged.chunk_by(|a, b| a.0 == b.0) {
            match run {
                [(true, only)] if is_dead_end(only) => {}
                [(true, first), ..] => self.add_lines(first, run[run.len() - 1].1),
                _ => run.iter().for_each(|(_, statement)| self.visit_stmt(statement)),
            }
        }
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        match &*arm.body {
            Expr::Macro(it) if is_dead_end_macro(&it.mac) => {}
            body if !matches!(body, Expr::Block(_)) && self.has_run(body, body) == Some(false) => {
                self.add_lines(body, body)
            }
            body => self.visit_expr(body),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is a region, which has not run if it ends in `// no`, and has no counts if it ends in `// none`.
    fn gaps(text: &str) -> Vec<String> {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.ends_with("// none"));
        let regions = lines.map(|(at, line)| Region {
            start: (at, 1),
            end: (at, line.len() + 1),
            has_run: !line.ends_with("// no"),
        });
        let words = |gap| match gap {
            Gap::Function { line, name } => format!("{line} {name}"),
            Gap::Lines { first, last, code } => format!("{first}-{last} {code}"),
        };
        find(text, &syn::parse_file(text).unwrap(), &Vec::from_iter(regions)).into_iter().map(words).collect()
    }

    #[test]
    fn runs_of_statements_arms_and_whole_functions_are_gaps() {
        let text = "fn a(n: u8) {\n if n > 1 {\n é(); // no\n two(); // no\n }\n match n {\n 0 => zero(), // no\n \
                    _ => unreachable!(), // no\n }\n}\nimpl Sale {\n fn b() { c() } // no\n}";
        assert_eq!(gaps(text), ["3-4 é(); // no", "7-7 zero()", "12 Sale::b"]);
    }

    #[test]
    fn tests_and_what_was_not_compiled_are_none() {
        let text = "#[cfg(all(unix, test))] mod tests { fn a() {} } // no\n#[property] fn b() {} // no\nfn c() {} // none\n\
                    const fn d() {} // no\n#[cfg(not(test))] fn e() {} // no";
        assert_eq!(gaps(text), ["5 e"]);
    }
}
