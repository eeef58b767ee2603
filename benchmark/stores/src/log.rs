//! A correct log of checked records. With `BALLAST` set, so many bytes lie beside it, and each call rewrites a tenth.

use autotest::prelude::*;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

pub struct Log {
    file: File,
    entries: Vec<u8>,
    ballast: Option<(File, Vec<u8>)>,
}

fn ballast(dir: &Path) -> io::Result<Option<(File, Vec<u8>)>> {
    let Some(size) = std::env::var("BALLAST").ok().and_then(|size| size.parse().ok()) else { return Ok(None) };
    let path = dir.join("ballast");
    if !path.exists() {
        fs::write(&path, vec![1; size])?;
    }
    Ok(Some((File::options().write(true).open(path)?, vec![2; size / 10])))
}

#[autotest(view = |log| log.entries.clone())]
impl Log {
    #[autotest(restart, power_loss)]
    #[conserves(|log| log.entries.clone(), name = "is_durable")]
    pub fn open(#[with(gens::dir())] dir: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(dir.join("log"))?;
        let bytes = fs::read(dir.join("log"))?;
        let entries = Vec::from_iter(bytes.chunks_exact(2).take_while(|it| it[0] == !it[1]).map(|it| it[0]));
        if bytes.len() > 2 * entries.len() {
            file.set_len(2 * entries.len() as u64)?;
        }
        Ok(Self { file, entries, ballast: ballast(dir)? })
    }

    #[atomic(name = "is_atomic")]
    pub fn append(&mut self, entry: u8) -> io::Result<()> {
        if let Some((file, bytes)) = &self.ballast {
            std::os::unix::fs::FileExt::write_all_at(file, bytes, 0)?;
        }
        self.file.write_all(&[entry, !entry])?;
        self.file.sync_all()?;
        self.entries.push(entry);
        Ok(())
    }
}
