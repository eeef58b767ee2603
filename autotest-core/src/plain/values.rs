//! Terms as expressions, and as the arguments of calls.

use super::writer::{Side, TestWriter};
use super::{paths, types};
use crate::sketch::{Callee, Definition, FunctionSketch, HandleTerm, Invocation, ParameterSketch, Passing, Term};

impl TestWriter<'_> {
    /// `written` is code that may name its type.
    pub(super) fn value(&mut self, term: &Term, written: &str) -> Option<String> {
        Some(match term {
            Term::Unknown => return None,
            Term::Literal(code) => code.clone(),
            Term::String(text) if text.is_empty() => "String::new()".to_owned(),
            Term::String(text) => format!("String::from({text:?})"),
            Term::Around(open, terms, close) => format!("{open}{}{close}", self.list(terms, written)?),
            Term::Derived(definition, type_name, variant, fields) => {
                self.derived(definition, type_name, written)? + variant + &self.fields(fields, written)?
            }
            Term::Handle(handle) => match self.place(handle, false)? {
                (place, true) => place,
                (place, false) if handle.is_clone => format!("{place}.clone()"),
                (place, false) => {
                    self.moved.push(place.clone());
                    place
                }
            },
            Term::Built(type_name, calls) => self.built(type_name, calls, written)?,
        })
    }

    fn list(&mut self, terms: &[Term], written: &str) -> Option<String> {
        let mut values = Vec::new();
        for term in terms {
            values.push(self.value(term, written)?);
        }
        Some(values.join(", "))
    }

    fn derived(&self, definition: &Definition, type_name: &str, written: &str) -> Option<String> {
        let here = self.brief.module;
        // That is false of a type inside a function.
        let is_in_its_module = types::path(type_name) == (definition.module, definition.name);
        (is_in_its_module && paths::is_visible(here, definition.module, definition.fields)).then_some(())?;
        paths::to_type(here, type_name, definition.reach, written)
    }

    /// Fields without names stand in parentheses.
    fn fields(&mut self, fields: &[(&str, Term)], written: &str) -> Option<String> {
        let mut values = Vec::new();
        for (name, term) in fields {
            let value = self.value(term, written)?;
            values.push(if name.is_empty() { value } else { format!("{name}: {value}") });
        }
        Some(match fields.first() {
            None => String::new(),
            Some(("", _)) => format!("({})", values.join(", ")),
            Some(_) => format!(" {{ {} }}", values.join(", ")),
        })
    }

    /// Where a returned value is, and whether it is `Copy`.
    fn place(&mut self, handle: &HandleTerm, is_changed: bool) -> Option<(String, bool)> {
        let is_of_model = handle.is_paired && self.side == Side::Model;
        let held = *self.held.iter().rfind(|it| it.position == handle.position && it.is_of_model == is_of_model)?;
        let is_whole = held.type_name == handle.type_name;
        let accessor = match handle.is_paired {
            true => is_whole.then(String::new).or((is_of_model && handle.part == 0).then(String::new))?,
            false => types::accessor(held.type_name, handle.type_name, handle.part)?,
        };
        let variable =
            if is_changed { self.variables.change(held.variable) } else { self.variables.read(held.variable) };
        let is_copy = held.is_copy || (!is_of_model && types::is_primitive(handle.type_name));
        Some((variable + &accessor, is_copy)).filter(|(place, _)| !self.moved.contains(place))
    }

    /// A reference to the value, or to what it points at.
    fn lent(&mut self, term: &Term, is_mut: bool, through_pointer: bool, written: &str) -> Option<String> {
        let borrow = if is_mut { "&mut " } else { "&" };
        Some(match term {
            Term::String(text) if through_pointer && !is_mut => format!("{text:?}"),
            Term::Around(Term::VEC, items, "]") if through_pointer => {
                format!("{borrow}[{}]", self.list(items, written)?)
            }
            Term::Around(Term::BOX, inner, _) if through_pointer => {
                self.lent(inner.first()?, is_mut, false, written)?
            }
            // The call had a clone of its own to change.
            Term::Handle(handle) if is_mut && handle.is_clone => {
                format!("&mut {}.clone()", self.place(handle, false)?.0)
            }
            Term::Handle(handle) => format!("{borrow}{}", self.place(handle, is_mut)?.0),
            Term::Literal(range) if range.contains("..") && !range.starts_with('"') => format!("{borrow}({range})"),
            _ => format!("{borrow}{}", self.value(term, written)?),
        })
    }

    /// What a function is given for the term. A law is given a reference where it cannot have a value of its own.
    fn passed(&mut self, function: &FunctionSketch, at: usize, term: &Term, is_for_law: bool) -> Option<String> {
        let parameter = function.parameters.get(at)?;
        let written = if function.module == self.brief.module { parameter.ty } else { "" };
        let Passing::Lend { is_mut, is_optional, through_pointer } = passing(parameter, is_for_law) else {
            return self.value(term, written);
        };
        match term {
            _ if !is_optional => self.lent(term, is_mut, through_pointer, written),
            Term::Around(Term::SOME, inner, _) => {
                Some(format!("Some({})", self.lent(inner.first()?, is_mut, through_pointer, written)?))
            }
            _ => matches!(term, Term::Literal(_)).then(|| "None".to_owned()),
        }
    }

    /// The type of that, where it can be written here.
    fn passed_type(&self, function: &FunctionSketch, at: usize, is_for_law: bool) -> Option<String> {
        let parameter = function.parameters.get(at)?;
        let ty = Some(parameter.ty).filter(|ty| !ty.is_empty() && function.module == self.brief.module)?;
        let Passing::Lend { is_mut, is_optional, .. } = passing(parameter, is_for_law) else {
            return Some(ty.to_owned());
        };
        let reference = format!("&{}{ty}", if is_mut { "mut " } else { "" });
        Some(if is_optional { format!("Option<{reference}>") } else { reference })
    }

    /// Binds the parameters at these positions to their names, for an expression of the user's.
    pub(super) fn bring_into_scope(&mut self, positions: &[usize], call: &Invocation) -> Option<()> {
        for &at in positions {
            let Callee::Function(function) = call.callee else { return None };
            let (parameter, term) = (function.parameters.get(at)?, call.arguments.get(at)?);
            if self.is_bound(parameter, term) {
                continue;
            }
            let is_for_law = self.side == Side::Own;
            let value = self.passed(function, at, term, is_for_law).filter(|value| !has_temporary(value))?;
            // The model's id has a type of its own.
            let is_models_id = matches!(term, Term::Handle(handle) if handle.is_paired && !is_for_law);
            let ty =
                if is_models_id { String::new() } else { format!(": {}", self.passed_type(function, at, is_for_law)?) };
            self.variables.avoid(parameter.pattern);
            self.say(format!("let {}{ty} = {value};", parameter.pattern));
            self.bound.retain(|bound| bound.0 != parameter.pattern);
            let is_number = parameter.passing == Passing::Move && types::is_primitive(parameter.ty);
            let is_text = matches!(term, Term::String(_)) && value.starts_with('"');
            if (is_number || is_text) && !matches!(term, Term::Handle(handle) if handle.is_paired) {
                self.bound.push((parameter.pattern, parameter.ty, term.clone()));
            }
        }
        Some(())
    }

    fn is_bound(&self, parameter: &ParameterSketch, term: &Term) -> bool {
        let is_like_bound = matches!(parameter.passing, Passing::Move) == types::is_primitive(parameter.ty);
        is_like_bound && self.bound.iter().any(|it| (it.0, it.1, &it.2) == (parameter.pattern, parameter.ty, term))
    }

    /// The arguments of a call. If its result `outlives` the statement, so does what the call borrows.
    pub(super) fn arguments(
        &mut self,
        function: &FunctionSketch,
        terms: &[Term],
        outlives: bool,
    ) -> Option<Vec<String>> {
        (terms.len() == function.parameters.len()).then_some(())?;
        let mut arguments = Vec::new();
        for (at, (parameter, term)) in function.parameters.iter().zip(terms).enumerate() {
            if self.is_bound(parameter, term) {
                arguments.push(parameter.pattern.to_owned());
                continue;
            }
            let mut argument = self.passed(function, at, term, false)?;
            (!(outlives || parameter.is_generic) || !has_temporary(&argument)).then_some(())?;
            if parameter.is_generic || (outlives && argument.starts_with('&')) {
                let ty = if parameter.is_generic {
                    format!(": {}", self.passed_type(function, at, false)?)
                } else {
                    String::new()
                };
                let variable = self.variables.add("argument");
                self.say(format!("let {}{ty} = {argument};", self.variables.pattern(variable)));
                argument = self.variables.read(variable);
            }
            arguments.push(argument);
        }
        Some(arguments)
    }
}

fn passing(parameter: &ParameterSketch, is_for_law: bool) -> Passing {
    match parameter.passing {
        Passing::Move if is_for_law && !parameter.is_clone => {
            Passing::Lend { is_mut: false, is_optional: false, through_pointer: false }
        }
        Passing::Lend { is_optional, through_pointer, .. } if is_for_law => {
            Passing::Lend { is_mut: false, is_optional, through_pointer }
        }
        passing => passing,
    }
}

/// Whether it borrows a value that a `let` would not keep alive.
fn has_temporary(argument: &str) -> bool {
    argument.starts_with("Some(&")
}
