//! One bug to a file, whose first line is its row in the benchmark's table.
//!
//! A harness gives types, ranges and a law. Nothing in the code may point at a failing input.

mod bigint_multiplication;
mod bigint_signed_bytes;
mod bit_set_shrink;
mod bit_vec_append;
mod chrono_millis;
mod ddsketch_merge;
mod decimal_is_integer;
mod ipnet_aggregate;
mod ipnet_subnets;
mod jiff_float_seconds;
mod jiff_round;
mod jiff_subtraction;
mod radix_trie_remove;
mod rangemap_coalescing;
mod rangemap_equality;
mod rational_division;
mod roaring_insert_range;
mod yaml_float_word;
