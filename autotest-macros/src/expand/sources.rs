//! Finds functions and constants by name in the package's source files, which an attribute is not shown.
//!
//! It lexes their text, so it is for use [apart from the compiler](crate::parse::lexer) only.

use crate::parse::files::rust_files;
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;
use std::{env, fs};
use syn::{ImplItem, Item, TraitItem};

/// Of a larger package, only the nearest files are read.
const MOST_BYTES: u64 = 1 << 20;
/// How many of the definitions that share a name are taken.
const NAMESAKES: usize = 6;

/// A function, or the value of a constant. It is kept as text, as tokens do not outlive an expansion.
struct Definition {
    name: String,
    /// The type or the trait that it belongs to.
    owner: Option<String>,
    text: String,
}

/// The definitions of the file being expanded and of the package's `src`, nearest first.
pub(super) struct Sources(Vec<File>);

struct File {
    /// The name of the module that it probably holds.
    module: String,
    definitions: Arc<[Definition]>,
}

impl Sources {
    /// A file that cannot be read or parsed is passed over: the compiler will say so if it matters.
    pub(super) fn around(file: &Path) -> Self {
        let (file, mut files) = (std::path::absolute(file).unwrap_or_default(), Vec::new());
        if let Some(package) = env::var_os("CARGO_MANIFEST_DIR") {
            files = rust_files(&Path::new(&package).join("src"));
        }
        files.retain(|other| *other != file);
        let shared = |other: &Path| other.iter().zip(&file).take_while(|(a, b)| a == b).count();
        files.sort_by_cached_key(|other| (usize::MAX - shared(other), other.clone()));
        let mut bytes = 0;
        let read = |file: &PathBuf| {
            let metadata = fs::metadata(file).ok().filter(|metadata| bytes + metadata.len() <= MOST_BYTES)?;
            bytes += metadata.len();
            let module = if file.ends_with("mod.rs") { file.parent()? } else { file }.file_stem()?;
            Some(File {
                module: module.display().to_string(),
                definitions: definitions(file, metadata.modified().ok()),
            })
        };
        Self([&file].into_iter().chain(&files).filter_map(read).collect())
    }

    /// What `mention` may stand for: `name`, `Owner::name`, or `.name` for a method. There are no types to go by.
    pub(super) fn find<T: syn::parse::Parse>(&self, mention: &str) -> impl Iterator<Item = T> {
        let (qualifier, name) = mention.rsplit_once(['.', ':']).unwrap_or(("self", mention));
        let qualifier = qualifier.trim_end_matches(':');
        let is_meant = move |definition: &&Definition| match &definition.owner {
            _ if definition.name != name => false,
            None => qualifier.starts_with(char::is_lowercase),
            Some(owner) => ["", "Self", owner].contains(&qualifier),
        };
        let has_it = |file: &&File| file.definitions.iter().any(|definition| is_meant(&definition));
        // The file that the path names, or else the present one, settles it. A method may be any type's.
        let home = self.0.iter().filter(|file| file.module == qualifier).chain(self.0.first()).find(has_it);
        let files = home.filter(|_| !qualifier.is_empty()).map_or(&*self.0, std::slice::from_ref);
        let definitions = files.iter().flat_map(|file| file.definitions.iter()).filter(is_meant);
        definitions.take(NAMESAKES).filter_map(|definition| syn::parse_str(&definition.text).ok())
    }
}

/// A file is parsed once for all the blocks of a crate, and again only where an editor keeps the macros loaded.
fn definitions(file: &Path, modified: Option<SystemTime>) -> Arc<[Definition]> {
    type Parsed = (Option<SystemTime>, Arc<[Definition]>);
    static PARSED: Mutex<BTreeMap<PathBuf, Parsed>> = Mutex::new(BTreeMap::new());
    let mut parsed = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
    if parsed.get(file).is_none_or(|known| known.0 != modified) {
        let mut found = Vec::new();
        if let Some(code) = fs::read_to_string(file).ok().and_then(|text| syn::parse_file(&text).ok()) {
            gather(&code.items, &mut found);
        }
        parsed.insert(file.to_owned(), (modified, found.into()));
    }
    parsed[file].1.clone()
}

fn gather(items: &[Item], found: &mut Vec<Definition>) {
    let definition = |name: &syn::Ident, owner: Option<&syn::Ident>, code: TokenStream| Definition {
        name: name.to_string(),
        owner: owner.map(ToString::to_string),
        text: code.to_string(),
    };
    for item in items {
        match item {
            Item::Fn(it) => found.push(definition(&it.sig.ident, None, it.to_token_stream())),
            Item::Const(it) => found.push(definition(&it.ident, None, it.expr.to_token_stream())),
            Item::Static(it) => found.push(definition(&it.ident, None, it.expr.to_token_stream())),
            Item::Mod(module) => module.content.iter().for_each(|content| gather(&content.1, found)),
            Item::Impl(block) => {
                let syn::Type::Path(ty) = &*block.self_ty else { continue };
                let owner = ty.path.segments.last().map(|last| &last.ident);
                found.extend(block.items.iter().filter_map(|item| match item {
                    ImplItem::Fn(it) => Some(definition(&it.sig.ident, owner, it.to_token_stream())),
                    ImplItem::Const(it) => Some(definition(&it.ident, owner, it.expr.to_token_stream())),
                    _ => None,
                }));
            }
            Item::Trait(block) => found.extend(block.items.iter().filter_map(|item| match item {
                TraitItem::Fn(it) if it.default.is_some() => {
                    Some(definition(&it.sig.ident, Some(&block.ident), it.to_token_stream()))
                }
                _ => None,
            })),
            _ => {}
        }
    }
}
