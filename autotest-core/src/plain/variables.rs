//! The test's own variables. They hide no name of the user's, and are declared so that they raise no warning.

use super::types;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
                        final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
                        self static struct super trait true try type typeof unsafe unsized use virtual where while \
                        yield runtime block_on format";

/// Its place in the order of declaration, which is the same in a draft and in the test.
#[derive(Clone, Copy)]
pub(super) struct Variable(usize);

#[derive(Clone, Default)]
struct Local {
    name: String,
    is_read: bool,
    is_changed: bool,
}

#[derive(Default)]
pub(super) struct Variables {
    locals: Vec<Local>,
    /// What became of each in the draft.
    drafted: Vec<Local>,
    /// The names in the user's code.
    words: Vec<String>,
}

fn snake(name: &str) -> String {
    let mut snake = String::new();
    let mut follows_lower_case = false;
    for char in name.chars() {
        snake.extend((char.is_uppercase() && follows_lower_case).then_some('_'));
        snake.extend(char.to_lowercase());
        follows_lower_case = char.is_lowercase();
    }
    snake
}

/// A name for a value of the type, if that is the user's own.
pub(super) fn name_for(type_name: &str, otherwise: &str) -> String {
    let (module, name) = types::path(type_name);
    let is_standard = ["", "core", "alloc", "std"].contains(&module.split("::").next().unwrap_or_default());
    let is_path = module.starts_with(char::is_alphabetic) && name.chars().all(|char| char.is_ascii_alphanumeric());
    if is_path && !is_standard { snake(name) } else { otherwise.to_owned() }
}

impl Variables {
    pub(super) fn with_hindsight(self) -> Self {
        Self { locals: Vec::new(), drafted: self.locals, words: self.words }
    }

    /// Keeps the names in `code` free, but for those of fields and methods.
    pub(super) fn avoid(&mut self, code: &str) {
        for word in code.replace("..", " ").split(|char: char| !(char.is_alphanumeric() || "_.".contains(char))) {
            let word = word.split('.').next().unwrap_or_default();
            if !self.words.iter().any(|known| known == word) {
                self.words.push(word.to_owned());
            }
        }
    }

    pub(super) fn add(&mut self, wish: &str) -> Variable {
        let is_free = |name: &String| {
            !(KEYWORDS.split(' ').any(|keyword| keyword == name)
                || self.words.contains(name)
                || self.locals.iter().any(|local| local.name == *name))
        };
        let mut names = (1..).map(|number| if number == 1 { wish.to_owned() } else { format!("{wish}_{number}") });
        let name = if self.is_unused(Variable(self.locals.len())) { None } else { names.find(is_free) };
        self.push(name.unwrap_or_else(|| "_".to_owned()))
    }

    /// One that takes over from the `old` one, under its name.
    pub(super) fn replace(&mut self, old: Option<Variable>, wish: &str) -> Variable {
        match old.map(|old| self.locals[old.0].name.clone()) {
            Some(name) if name != "_" && !self.is_unused(Variable(self.locals.len())) => self.push(name),
            _ => self.add(wish),
        }
    }

    fn push(&mut self, name: String) -> Variable {
        self.locals.push(Local { name, ..Local::default() });
        Variable(self.locals.len() - 1)
    }

    pub(super) fn is_unused(&self, variable: Variable) -> bool {
        self.drafted.get(variable.0).is_some_and(|drafted| !drafted.is_read)
    }

    /// The pattern that declares it.
    pub(super) fn pattern(&self, variable: Variable) -> String {
        let is_changed = self.drafted.get(variable.0).is_some_and(|drafted| drafted.is_changed);
        format!("{}{}", if is_changed { "mut " } else { "" }, self.locals[variable.0].name)
    }

    pub(super) fn read(&mut self, variable: Variable) -> String {
        self.locals[variable.0].is_read = true;
        self.locals[variable.0].name.clone()
    }

    pub(super) fn change(&mut self, variable: Variable) -> String {
        self.locals[variable.0].is_changed = true;
        self.read(variable)
    }
}
