//! What a dead process held reaches no fake, however the restart drops it. What the restart makes does.

use crate::harness::planted;
use autotest::prelude::*;
use std::io::{self, BufWriter, Write};
use std::mem;
use std::sync::{Arc, Mutex};

#[derive(Debug, Default, Clone)]
struct File(Arc<Mutex<Vec<u8>>>);

#[may_fail(io::Error::other("disk"), cleanly)]
impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().extend(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

const ENTRY: u8 = 1;
const HEADER: u8 = 0;

impl File {
    fn count(&self, byte: u8) -> usize {
        self.0.lock().unwrap().iter().filter(|&&written| written == byte).count()
    }

    /// Writes a header, by way of a destructor.
    fn open(&self) -> Vec<BufWriter<Self>> {
        let headers = self.count(HEADER);
        BufWriter::new(self.clone()).write_all(&[HEADER]).unwrap();
        assert_eq!(self.count(HEADER), headers + 1, "the restart's own destructors reach the file");
        vec![BufWriter::new(self.clone())]
    }
}

/// A log whose restart is the given method. Each has `$law`, and a test that the law sees an entry lost.
macro_rules! logs {
    ($($log:ident $law:ident $test:ident { $($restart:tt)* })*) => {$(
        #[derive(Debug)]
        struct $log {
            file: File,
            out: Vec<BufWriter<File>>,
            has_restarted: bool,
            acknowledged: usize,
        }

        #[autotest(cases = 30, steps = 6)]
        #[invariant(|l| !l.has_restarted || l.file.count(ENTRY) >= l.acknowledged, name = "is_durable")]
        impl $log {
            pub fn new() -> Self {
                let file = File::default();
                Self { out: file.open(), file, has_restarted: false, acknowledged: 0 }
            }

            pub fn append(&mut self) -> io::Result<()> {
                self.has_restarted = false;
                self.out[0].write_all(&[ENTRY])?;
                if !planted("never flushes") {
                    self.out[0].flush()?;
                }
                self.acknowledged += 1;
                Ok(())
            }

            #[autotest(restart)]
            $($restart)*
        }

        #[test]
        fn $test() {
            law!($law).plant("never flushes").fails("Invariant failed.").says("has_restarted: true, acknowledged: 1");
        }
    )*};
}

logs! {
    Assigned assigned_is_durable a_field_that_is_assigned_to {
        pub fn reopen(&mut self) {
            self.out = self.file.open();
            self.has_restarted = true;
        }
    }
    Swapped swapped_is_durable a_field_that_is_moved_into_a_variable {
        pub fn reopen(&mut self) {
            let _old = mem::take(&mut self.out);
            let mut own = BufWriter::new(self.file.clone());
            own.write_all(&[2]).unwrap();
            drop(own);
            assert!(self.file.count(2) > 0);
            self.out.extend(self.file.open());
            self.has_restarted = true;
        }
    }
    Dropped dropped_is_durable a_part_that_is_taken_out_and_dropped {
        pub async fn reopen(&mut self) {
            drop(self.out.pop());
            self.out.extend(self.file.open());
            self.has_restarted = true;
        }
    }
    Cleared cleared_is_durable a_collection_that_a_helper_clears {
        pub fn reopen(&mut self) {
            self.close();
            self.out.extend(self.file.open());
            self.has_restarted = true;
        }

        fn close(&mut self) {
            self.out.clear();
        }
    }
    Exchanged exchanged_is_durable a_field_that_is_swapped_with_a_new_one {
        pub fn reopen(&mut self) {
            let mut fresh = self.file.open();
            mem::swap(&mut self.out, &mut fresh);
            self.file.open();
            self.has_restarted = true;
        }
    }
    Destructured destructured_is_durable fields_that_are_assigned_to_at_once {
        pub fn reopen(&mut self) {
            (self.out, self.has_restarted) = (self.file.open(), true);
            self.file.open();
        }
    }
    Matched matched_is_durable a_part_that_a_pattern_borrows {
        pub fn reopen(&mut self) {
            if let Some(out) = self.out.first_mut() {
                *out = self.file.open().remove(0);
            }
            self.has_restarted = true;
        }
    }
    Visited visited_is_durable a_part_that_a_closure_borrows {
        pub fn reopen(&mut self) {
            self.out.iter_mut().for_each(|out| *out = self.file.open().remove(0));
            self.has_restarted = true;
        }
    }
    Drained drained_is_durable a_part_that_a_loop_takes_out {
        pub fn reopen(&mut self) {
            for mut old in self.out.drain(..) {
                old.get_mut().open();
            }
            self.out.extend(self.file.open());
            self.has_restarted = true;
        }
    }
    Popped popped_is_durable a_part_that_a_match_takes_out {
        pub fn reopen(&mut self) {
            match self.out.pop() {
                Some(old) => {
                    self.out.extend(old.get_ref().open());
                }
                None => unreachable!(),
            }
            self.has_restarted = true;
        }
    }
    Consumed consumed_is_durable a_value_that_the_restart_consumes {
        pub fn reopen(self) -> Self {
            Self { out: self.file.open(), has_restarted: true, ..self }
        }
    }
    Dismantled dismantled_is_durable a_value_that_a_helper_consumes {
        pub async fn reopen(self) -> Self {
            let (file, acknowledged) = self.into_parts();
            Self { out: file.open(), file, has_restarted: true, acknowledged }
        }

        fn into_parts(self) -> (File, usize) {
            (self.file, self.acknowledged)
        }
    }
}
