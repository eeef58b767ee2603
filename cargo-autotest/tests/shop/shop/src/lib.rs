use autotest::prelude::*;
use locks::planted;
use std::hint::black_box;

#[cfg(not(flag_of_the_user))]
compile_error!("RUSTFLAGS must reach the compiler");

#[derive(Debug, Default)]
pub struct Desk(locks::Tickets);

#[autotest]
#[linearizable(name = "numbers_once")]
impl Desk {
    pub fn issue(&self) -> u32 {
        self.0.issue()
    }
}

#[derive(Debug, Default)]
pub struct Till {
    stage: u8,
    is_closed: bool,
    is_robbed: bool,
}

#[autotest]
#[invariant(|till| !till.is_robbed, name = "is_safe")]
impl Till {
    #[autotest(restart)]
    pub fn reopen(&mut self) {}

    pub fn key(&mut self, code: u32) {
        if self.is_closed {
            self.stage = 0;
            return;
        }
        if code == black_box(40_503_u32).wrapping_mul(40_507) {
            self.stage = 1;
        }
    }

    pub fn say(&mut self, word: &str) {
        let password = String::from_iter(black_box("emases").chars().rev());
        if self.stage == 1 && word == password {
            self.is_robbed = planted();
        }
    }
}

impl Till {
    pub fn close(&mut self) {
        self.is_closed = macros::same!(true);
    }
}

#[property]
fn runs_as_under_cargo(_number: u8) -> bool {
    autotest::label("asked");
    std::env::var("IS_BUILT").is_ok() && std::path::Path::new("build.rs").exists()
}

#[cfg(test)]
mod tests {
    #[test]
    fn is_no_law() {
        panic!("only laws are run");
    }
}
