use super::content::Content;
use super::unsynced::{Change, Loss, Writeback};
use super::{Disk, Scratch, masked};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
use std::fs::{self, File};
use std::io;
use std::sync::Arc;
use temp_dir::TempDir;

fn content(bytes: &[u8]) -> Content {
    let mut content = Content::default();
    content.write(0, bytes);
    content
}

#[test]
fn content_is_what_a_list_of_bytes_would_be_and_a_file_can_be_made_so() {
    let mut random = SplitMix64::seed_from_u64(1);
    let folder = TempDir::new().unwrap();
    let (path, mut paged, mut plain) = (folder.child("file"), Content::default(), Vec::new());
    let file = File::create(&path).unwrap();
    for _ in 0..200 {
        let before = paged.clone();
        let at = random.random_range(0..40) * 4096 + [0, 1, 4095][random.random_range(0..3)];
        if random.random_bool(0.3) {
            paged.resize(at as u64);
            plain.resize(at, 0);
        } else {
            let bytes = vec![random.random_range(0..3); random.random_range(1..9000)];
            paged.write(at as u64, &bytes);
            plain.resize(plain.len().max(at + bytes.len()), 0);
            plain[at..][..bytes.len()].copy_from_slice(&bytes);
        }
        assert!(paged == content(&plain));
        paged.replace(&before, &file).unwrap();
        assert!(fs::read(&path).unwrap() == plain);
        assert!(Content::of_file(&path, plain.len() as u64).unwrap() == paged);
    }
}

#[test]
fn a_tail_takes_the_latest_changes_first() {
    let mut writeback = Writeback::of(content(b"old"));
    writeback.add(Change::Resize(0));
    writeback.add(Change::Write(0, Arc::from(*b"ab")));
    let left = [1, 2, 3].map(|tail| writeback.after(&Loss::Tail(tail)).0);
    assert_eq!(left, [content(b"a"), content(b""), content(b"old")]);
    assert_eq!(
        writeback.after(&Loss::Tail(3)).1,
        "the 2 bytes written since its last sync, and a change of its length"
    );
    writeback.sync();
    assert_eq!((writeback.weight(), writeback.without_tail(9)), (0, content(b"ab")));
}

#[test]
fn a_lost_sector_is_as_it_was_or_zeroes_or_beyond_the_end() {
    let mut writeback = Writeback::of(content(&[1; 600]));
    writeback.add(Change::Write(520, Arc::from([2; 1100])));
    let (left, words) = writeback.after(&Loss::Sectors(vec![0..1, 2..3]));
    assert!(left == content(&[&[1; 600][..], &[0; 424], &[2; 512]].concat()));
    assert_eq!(words, "its unsynced writes to bytes 512..1024, 1536..2048");
}

#[test]
fn an_image_brings_back_names_and_bytes() {
    let scratch = Arc::<Scratch>::default();
    let disk = Disk::new(Arc::clone(&scratch), Some(1));
    let dir = disk.folder(None).unwrap();
    fs::create_dir(dir.join("folder")).unwrap();
    fs::write(dir.join("folder/a"), "one").unwrap();
    fs::write(dir.join("b"), "two").unwrap();
    disk.freeze();
    fs::remove_dir_all(dir.join("folder")).unwrap();
    fs::write(dir.join("folder"), "a file now").unwrap();
    fs::rename(dir.join("b"), dir.join("c")).unwrap();
    disk.thaw(|_| ());
    assert_eq!([fs::read(dir.join("folder/a")).unwrap(), fs::read(dir.join("b")).unwrap()], [b"one", b"two"]);
    assert!(!dir.join("c").exists());
    assert_eq!(masked(&format!("{dir:?} and {}1", dir.join("").display())).replace('\\', "/"), "\"<dir>\" and <dir>/1");
    scratch.close();
    assert!(!dir.parent().unwrap().exists() && disk.folder(None).is_err());
}

#[test]
fn a_full_disk_is_said_in_a_sentence() {
    let scratch = Scratch::default();
    scratch.note_error(&io::ErrorKind::StorageFull.into());
    assert!(scratch.trouble.get().unwrap().contains("is full: free some space, or set TMPDIR"));
}

#[test]
fn a_wake_up_does_not_wait_for_the_lock_of_a_disk() {
    let disk = Disk::new(Arc::new(Scratch::default()), Some(1));
    disk.folder(None).unwrap();
    assert!(!disk.open(|_| disk.is_paused()));
    disk.freeze();
    assert!(disk.open(|_| disk.is_paused()));
}
