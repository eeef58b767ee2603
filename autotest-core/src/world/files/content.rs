//! The bytes of a file, in memory. Zeroes take no room, as stores set large files aside and fill them slowly.

use crate::world::hooks::next_data;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

const PAGE: usize = 4096;
const BYTES_TO_A_READ: u64 = 64 << 10;

type PageBytes = [u8; PAGE];
static ZEROES: PageBytes = [0; PAGE];

/// A clone shares its pages.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Content {
    length: u64,
    /// By their offsets. None is all zeroes, and all bytes past the length are.
    pages: BTreeMap<u64, Arc<PageBytes>>,
}

impl Content {
    /// Reads a file of this `length`.
    pub(super) fn of_file(path: &Path, length: u64) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut buffer = vec![0; length.min(BYTES_TO_A_READ) as usize];
        let mut content = Self::default();
        let mut at = 0;
        while at < length {
            let count = file.read(&mut buffer)?;
            content.write(at, &buffer[..count]);
            at += count as u64;
            match (count > 0 && at < length).then(|| next_data(&file, at)).flatten() {
                Some(data) => at = data,
                None => break,
            }
        }
        content.resize(length);
        Ok(content)
    }

    /// How much memory it takes.
    pub(super) fn size(&self) -> u64 {
        (self.pages.len() * PAGE) as u64
    }

    pub(super) fn write(&mut self, mut at: u64, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let within = (at % PAGE as u64) as usize;
            let (piece, rest) = bytes.split_at(bytes.len().min(PAGE - within));
            self.change_page(at - within as u64, |page| page[within..][..piece.len()].copy_from_slice(piece));
            at += piece.len() as u64;
            self.length = self.length.max(at);
            bytes = rest;
        }
    }

    pub(super) fn resize(&mut self, length: u64) {
        if length < self.length {
            self.pages.split_off(&length);
            let within = (length % PAGE as u64) as usize;
            self.change_page(length - within as u64, |page| page[within..].copy_from_slice(&ZEROES[within..]));
        }
        self.length = length;
    }

    fn change_page(&mut self, offset: u64, change: impl FnOnce(&mut PageBytes)) {
        let page = Arc::make_mut(self.pages.entry(offset).or_insert_with(|| Arc::new(ZEROES)));
        change(page);
        if *page == ZEROES {
            self.pages.remove(&offset);
        }
    }

    /// Makes a file that has the `present` content have this.
    pub(super) fn replace(&self, present: &Self, mut file: &File) -> io::Result<()> {
        file.set_len(self.length)?;
        let offsets = BTreeSet::from_iter(self.pages.keys().chain(present.pages.keys()).copied());
        for &offset in offsets.range(..self.length) {
            let page = self.pages.get(&offset);
            if page != present.pages.get(&offset) {
                file.seek(SeekFrom::Start(offset))?;
                file.write_all(&page.map_or(&ZEROES, |page| page)[..(self.length - offset).min(PAGE as u64) as usize])?;
            }
        }
        Ok(())
    }
}
