//! The ways in which a result differs from a model's.

pub mod by_name {
    #[derive(Debug, Default)]
    pub struct Pile(Vec<u8>);

    #[autotest::autotest]
    #[mirrors(Vec<u8>)]
    impl Pile {
        pub fn push(&mut self, item: u8) {
            self.0.push(item);
        }

        pub fn last(&self) -> Option<u8> {
            if crate::bug() { self.0.first() } else { self.0.last() }.copied()
        }
    }
}

pub mod by_closures {
    #[derive(Debug)]
    pub struct Pile(Vec<u8>);

    #[autotest::autotest]
    #[mirrors(std::collections::BTreeSet<u8>)]
    impl Pile {
        #[mirrors(|| [first].into())]
        pub fn of(first: u8) -> Self {
            Self(vec![first])
        }

        #[mirrors(|set| { set.insert(item); })]
        pub fn add(&mut self, item: u8) {
            self.0.extend((crate::bug() || !self.0.contains(&item)).then_some(item));
            self.0.sort();
        }

        #[mirrors(|set| set.iter().copied().collect())]
        pub fn all(&self) -> Vec<u8> {
            self.0.clone()
        }
    }
}

pub mod a_walk {
    #[derive(Debug, Default)]
    pub struct Pile(Vec<u8>);

    #[autotest::autotest]
    #[mirrors(Vec<u8>)]
    impl Pile {
        pub fn push(&mut self, item: u8) {
            self.0.insert(if crate::bug() { 0 } else { self.0.len() }, item);
        }

        pub fn iter(&self) -> impl Iterator<Item = u8> {
            self.0.iter().copied()
        }
    }
}

pub mod in_any_order {
    #[derive(Debug, Default)]
    pub struct Pile(Vec<u8>);

    #[autotest::autotest]
    #[mirrors(Vec<u8>)]
    impl Pile {
        pub fn push(&mut self, item: u8) {
            self.0.insert(0, item);
            self.0.truncate(if crate::bug() { 2 } else { usize::MAX });
        }

        #[mirrors(unordered)]
        pub fn to_vec(&self) -> Vec<u8> {
            self.0.clone()
        }
    }
}

pub mod ids_and_errors {
    #[derive(Debug, Clone)]
    pub struct Key(usize);

    #[derive(Debug)]
    pub struct Slab(Vec<u8>);

    #[derive(Debug, Default)]
    pub struct Model(Vec<u8>);

    impl Model {
        fn insert(&mut self, item: u8) -> usize {
            self.0.push(item);
            self.0.len()
        }

        fn get(&self, key: usize) -> Result<u8, String> {
            self.0.get(key - 1).copied().ok_or_else(String::new)
        }
    }

    #[autotest::autotest]
    #[mirrors(Model)]
    impl Slab {
        pub fn new() -> Self {
            Self(Vec::new())
        }

        pub fn insert(&mut self, item: u8) -> Key {
            self.0.push(item);
            Key(self.0.len() - 1)
        }

        pub fn get(&self, key: Key) -> Result<u8, std::fmt::Error> {
            self.0.get(if crate::bug() { 0 } else { key.0 }).copied().ok_or(std::fmt::Error)
        }
    }
}
