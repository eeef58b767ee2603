//! The problems of the shrinking challenge, by Johannes Link and its contributors:
//! <https://github.com/jlink/shrinking-challenge>.

mod binary_heap;
mod bounded;
mod calculator;
mod coupling;
mod difference;
mod length_list;
mod peers;
mod plain_lists;
