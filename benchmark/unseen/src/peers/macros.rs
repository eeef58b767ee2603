//! Declares the peers' tests from signatures. Each argument comes from the tool's own generator for its type.

/// Tests a function that says whether its law holds: `function!(holds(text: String))`.
macro_rules! function {
    // libFuzzer gets a lone buffer as it is, since `arbitrary` would put a byte of its own before each item.
    ($function:ident($name:ident: Vec<u8>)) => {
        $crate::peers::function!(tests $function($name: Vec<u8>), |bytes| $function(bytes.to_vec()));
    };
    ($function:ident($($name:ident: $type:ty),+)) => {
        $crate::peers::function!(tests $function($($name: $type),+), |bytes| {
            $crate::peers::libfuzzer::decoded(bytes, |($($name,)+): ($($type,)+)| $function($($name),+))
        });
    };
    (tests $function:ident($($name:ident: $type:ty),+), $on_bytes:expr) => {
        #[cfg(feature = "libfuzzer")]
        #[test]
        fn by_libfuzzer() {
            $crate::peers::libfuzzer::search($on_bytes);
        }

        #[cfg(feature = "proptest")]
        #[test]
        fn by_proptest() {
            let cases = proptest::arbitrary::any::<($($type,)+)>();
            $crate::peers::proptest::search(cases, |($($name,)+)| $function($($name),+));
        }
    };
}

/// Tests a type's `holds` after each of its operations: `operations!(Stack: push(item: u8), pop())`.
macro_rules! operations {
    ($state:ty: $($method:ident($($name:ident: $type:ty),*)),+ $(,)?) => {
        #[cfg(any(feature = "libfuzzer", feature = "proptest"))]
        mod calls {
            use super::*;

            #[derive(Debug, Clone)]
            #[cfg_attr(feature = "libfuzzer", derive(arbitrary::Arbitrary))]
            #[expect(non_camel_case_types, reason = "a variant is named after its method")]
            pub enum Call { $($method { $($name: $type),* }),+ }

            pub fn hold(calls: Vec<Call>) -> bool {
                let mut state = <$state>::default();
                calls.into_iter().all(|call| {
                    match call {
                        $(Call::$method { $($name),* } => state.$method($($name),*)),+
                    }
                    state.holds()
                })
            }
        }

        #[cfg(feature = "libfuzzer")]
        #[test]
        fn by_libfuzzer() {
            $crate::peers::libfuzzer::search(|bytes| $crate::peers::libfuzzer::decoded(bytes, calls::hold));
        }

        #[cfg(feature = "proptest")]
        #[test]
        fn by_proptest() {
            use proptest::prelude::*;
            let call = prop_oneof![
                $(any::<($($type,)*)>().prop_map(|($($name,)*)| calls::Call::$method { $($name),* })),+
            ];
            $crate::peers::proptest::search(prop::collection::vec(call, 0..100), calls::hold);
        }
    };
}

pub(crate) use {function, operations};
