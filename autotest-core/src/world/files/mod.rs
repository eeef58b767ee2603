//! The files of an instance: its folders, their return to the moment of a crash, and what a power cut takes.
//!
//! The files are real. A crash [`Disk::freeze`]s an image of them, the dead process runs on, and [`Disk::thaw`] puts the
//! image back. That needs no world. In one, the hooks also show each call of the system to [`operations`].

mod content;
mod disk;
mod identity;
mod image;
pub(super) mod operations;
pub(super) mod ownership;
mod roots;
mod scratch;
#[cfg(test)]
mod tests;
mod unsynced;

pub(crate) use disk::{Disk, FolderKey, Shutdown, Watcher};
pub(crate) use image::Exposed;
pub(crate) use scratch::{FOLDER, Scratch, masked, remove_tree};
pub(crate) use unsynced::Loss;
