//! One bug to a file, whose first line is its row in the benchmark's table.
//!
//! A harness gives types and a law. Nothing in the code may point at a failing input.

pub mod bytesize_fraction;
pub mod css_hex_colour;
pub mod fixedbitset_counts;
pub mod half_rounding;
pub mod heapless_entry;
pub mod integer_multiple;
pub mod lz4_truncated;
pub mod priority_queue_order;
pub mod roxmltree_entity;
pub mod similar_positions;
pub mod strsim_jaro;
pub mod svgtypes_origin;
pub mod textwrap_words;
