//! Declares the peers' tests from signatures. An argument is `name: Type`, or `name: Type = range`.

/// Tests a function that says whether its law holds: `function!(holds(text: String))`.
macro_rules! function {
    ($function:ident($($name:ident: $type:ty $(= $range:expr)?),+ $(,)?)) => {
        #[derive(Debug, Clone)]
        struct Call { $($name: $type),+ }

        impl $crate::peers::search::Call for Call {
            type State = ();
            const REPEATS: bool = false;

            fn holds(self, (): &mut ()) -> bool {
                $function($(self.$name),+)
            }

            fn proptest() -> impl proptest::strategy::Strategy<Value = Self> {
                $crate::peers::draw!(proptest; Self; $($name: $type $(= $range)?),+)
            }

            fn quickcheck(source: &mut quickcheck::Gen) -> Self {
                $crate::peers::draw!(quickcheck(source); Self; $($name: $type $(= $range)?),+)
            }

            fn chaos_theory(source: &mut chaos_theory::Source) -> Self {
                $crate::peers::draw!(chaos_theory(source); Self; $($name: $type $(= $range)?),+)
            }
        }

        $crate::peers::tests!(by_proptest, by_quickcheck, by_chaos_theory);
    };
}

/// Tests a type's `holds` after each of its operations: `operations!(Stack: push(item: u8), pop())`.
macro_rules! operations {
    ($state:ty: $($method:ident($($name:ident: $type:ty $(= $range:expr)?),*)),+ $(,)?) => {
        #[derive(Debug, Clone)]
        #[expect(non_camel_case_types, reason = "a variant is named after its method")]
        enum Call { $($method { $($name: $type),* }),+ }

        impl $crate::peers::search::Call for Call {
            type State = $state;
            const REPEATS: bool = true;

            fn holds(self, state: &mut $state) -> bool {
                match self {
                    $(Self::$method { $($name),* } => state.$method($($name),*)),+
                }
                state.holds()
            }

            fn proptest() -> impl proptest::strategy::Strategy<Value = Self> {
                proptest::prop_oneof![
                    $($crate::peers::draw!(proptest; Self::$method; $($name: $type $(= $range)?),*)),+
                ]
            }

            fn quickcheck(source: &mut quickcheck::Gen) -> Self {
                let draws: &[fn(&mut quickcheck::Gen) -> Self] = &[$(|_source| {
                    $crate::peers::draw!(quickcheck(_source); Self::$method; $($name: $type $(= $range)?),*)
                }),+];
                source.choose(draws).expect("there is an operation")(source)
            }

            fn chaos_theory(source: &mut chaos_theory::Source) -> Self {
                let draws: &[fn(&mut chaos_theory::Source) -> Self] = &[$(|_source| {
                    $crate::peers::draw!(chaos_theory(_source); Self::$method; $($name: $type $(= $range)?),*)
                }),+];
                source.select("call", &[$(stringify!($method)),+], |source, _, index| draws[index](source))
            }
        }

        $crate::peers::tests!(by_proptest, by_quickcheck, by_chaos_theory);
    };
}

/// One tool's way to fill a struct or a variant with arguments.
macro_rules! draw {
    (proptest; $($call:ident)::+;) => {
        proptest::strategy::Just($($call)::+ {})
    };
    (proptest; $($call:ident)::+; $($name:ident: $type:ty $(= $range:expr)?),+) => {
        proptest::strategy::Strategy::prop_map(
            ($($crate::peers::draw!(argument proptest(); $type $(= $range)?),)+),
            |($($name,)+)| $($call)::+ { $($name),+ },
        )
    };
    (quickcheck($source:ident); $($call:ident)::+; $($name:ident: $type:ty $(= $range:expr)?),*) => {
        $($call)::+ { $($name: $crate::peers::draw!(argument quickcheck($source); $type $(= $range)?)),* }
    };
    (chaos_theory($source:ident); $($call:ident)::+; $($name:ident: $type:ty $(= $range:expr)?),*) => {
        $($call)::+ {
            $($name: $crate::peers::draw!(argument chaos_theory($source, stringify!($name)); $type $(= $range)?)),*
        }
    };
    (argument $tool:ident($($context:expr),*); $type:ty = $domain:expr) => {
        $crate::peers::domain::Domain::<$type>::$tool($domain, $($context),*)
    };
    (argument $tool:ident($($context:expr),*); $type:ty) => {
        $crate::peers::domain::Domain::<$type>::$tool($crate::peers::domain::Any(Default::default()), $($context),*)
    };
}

macro_rules! tests {
    ($($test:ident),+) => {$(
        #[test]
        fn $test() {
            $crate::peers::search::$test::<Call>();
        }
    )+};
}

pub(crate) use {draw, function, operations, tests};
