//! The cases of a law that are worth starting from, kept as one token to a line. Nothing that goes wrong here fails a test.

use super::store;
use crate::engine::Search;
use crate::run::About;
use crate::tape::token;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A long run may be stopped at any time.
const TIME_BETWEEN_SAVES: Duration = Duration::from_secs(60);
/// No more of a file is read.
const MOST_BYTES: u64 = 16 << 20;

pub(super) struct StoredCases {
    file: PathBuf,
    law: u32,
    saved: Instant,
}

impl StoredCases {
    /// Has the `search` begin with those in a `folder`. A line that is no token is passed over.
    pub(super) fn resume(folder: &Path, about: &About, search: &mut Search) -> Self {
        let file = folder.join(store::file_name(about));
        let lines = File::open(&file)
            .into_iter()
            .flat_map(|file| BufReader::new(file.take(MOST_BYTES)).split(b'\n').map_while(Result::ok));
        let tokens = lines.filter_map(|line| token::decode(str::from_utf8(&line).ok()?).ok());
        search.resume_from(tokens.map(|token| token.tape).collect());
        Self { file, law: about.id(), saved: Instant::now() }
    }

    pub(super) fn save_if_due(&mut self, search: &Search) {
        if self.saved.elapsed() >= TIME_BETWEEN_SAVES {
            self.save(search);
        }
    }

    pub(super) fn save(&mut self, search: &Search) {
        self.saved = Instant::now();
        let lines =
            String::from_iter(search.kept().iter().filter_map(|tape| Some(token::encode(self.law, tape)? + "\n")));
        let draft = self.file.with_extension(std::process::id().to_string());
        let _ = self.file.parent().map(fs::create_dir_all);
        let _ = fs::write(&draft, lines).and_then(|()| fs::rename(&draft, &self.file));
    }
}
