//! Maps and sets that keep the order of insertion.

use crate::draw::Source;
use crate::draw::UNBOUNDED;
use crate::gens::Form;
use crate::gens::Generate;
use ::indexmap::{IndexMap, IndexSet};
use std::hash::{BuildHasher, Hash};

impl<K: Generate + Eq + Hash, V: Generate, H: BuildHasher + Default + 'static> Generate for IndexMap<K, V, H> {
    const FORM: Form = Form::Tree;

    fn generate(source: &mut Source) -> Self {
        source.items(0, UNBOUNDED, Source::any::<(K, V)>).into_iter().collect()
    }
}

impl<T: Generate + Eq + Hash, H: BuildHasher + Default + 'static> Generate for IndexSet<T, H> {
    const FORM: Form = Form::Tree;

    fn generate(source: &mut Source) -> Self {
        source.items(0, UNBOUNDED, Source::any::<T>).into_iter().collect()
    }
}
