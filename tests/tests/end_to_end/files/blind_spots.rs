//! A law says so where the files were not put at risk, and is refused where they are too large.

use super::{quick, read};
use crate::harness::planted;
use autotest::prelude::*;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

struct Store {
    path: PathBuf,
    calls: u8,
}

fn write_through_a_mapping(file: &File, byte: u8) {
    let (protection, descriptor) = (libc::PROT_READ | libc::PROT_WRITE, file.as_raw_fd());
    // SAFETY: the file has a byte, and the mapping is used only here.
    unsafe {
        let mapping = libc::mmap(std::ptr::null_mut(), 1, protection, libc::MAP_SHARED, descriptor, 0);
        mapping.cast::<u8>().write(byte);
        libc::msync(mapping, 1, libc::MS_SYNC);
        libc::munmap(mapping, 1);
    }
}

fn store(path: &Path, byte: u8) {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path).unwrap();
    file.set_len(if planted("is sparse") { 1 << 34 } else { 1 }).unwrap();
    if planted("maps some") {
        fs::write(path.with_extension("other"), [byte]).unwrap();
    }
    if planted("maps") || planted("maps some") {
        write_through_a_mapping(&file, byte);
    } else {
        file.write_all_at(&vec![byte; if planted("is large") { 3 << 20 } else { 1 }], 0).unwrap();
    }

    file.sync_all().unwrap();
}

#[autotest(view = |store| store.calls, cases = 30, steps = 4, disk_mib = 2)]
impl Store {
    #[autotest(restart, power_loss)]
    pub fn open(#[with(gens::dir())] dir: &Path) -> Self {
        Self { path: if planted("writes outside") { dir.with_file_name("store") } else { dir.join("store") }, calls: 0 }
    }

    #[invariant(|store| planted("is sparse") || read(&store.path).len() <= 3 << 20)]
    pub fn set(&mut self, #[with(1..9)] byte: u8) {
        self.calls += 1;
        store(&self.path, byte);
    }
}

#[test]
fn a_shared_mapping_is_a_vacancy_or_a_warning() {
    let blind_spot = "`<dir>/store` is written in a way that cannot be followed";
    law!(store_set_invariant).plant("maps").is_vacuous().says(blind_spot);
    quick(law!(store_set_invariant)).plant("maps some").passes().says(blind_spot).says("A file lost unsynced writes");
}

#[test]
fn files_outside_the_folders_are_a_vacancy() {
    law!(store_set_invariant).plant("writes outside").is_vacuous().says("lies outside its folders").says("gens::dir()");
}

#[test]
fn large_files_are_refused_and_holes_do_not_count() {
    let report = law!(store_set_invariant).plant("is large").fails("This law cannot run.");
    report.says("more than 2 MiB").says("#[autotest(disk_mib = 8)]");
    quick(law!(store_set_invariant)).plant("is sparse").passes();
}
