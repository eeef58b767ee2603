//! The files of the workspace's libraries and binaries, without those that are only for tests.

use cargo_metadata::{Metadata, TargetKind};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use syn::ext::IdentExt;
use syn::{Attribute, Expr, Item, Lit, Meta};

pub struct Source {
    pub path: PathBuf,
    pub text: String,
    pub syntax: syn::File,
}

fn needs_test(condition: &Meta) -> bool {
    let all = |list: &syn::MetaList| {
        list.parse_args_with(syn::punctuated::Punctuated::<Meta, syn::Token![,]>::parse_terminated)
    };
    match condition {
        Meta::Path(path) => path.is_ident("test"),
        Meta::List(list) => list.path.is_ident("all") && all(list).is_ok_and(|parts| parts.iter().any(needs_test)),
        Meta::NameValue(_) => false,
    }
}

/// Whether an item with these attributes is a test, or exists only in tests.
pub fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| match attribute.path().segments.last() {
        Some(last) if last.ident == "cfg" => attribute.parse_args().is_ok_and(|condition| needs_test(&condition)),
        last => last.is_some_and(|last| last.ident == "test" || last.ident == "property"),
    })
}

fn given_path(attributes: &[Attribute]) -> Option<String> {
    let attribute = attributes.iter().find(|attribute| attribute.path().is_ident("path"))?;
    let Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) = &attribute.meta.require_name_value().ok()?.value else {
        return None;
    };
    Some(path.value())
}

/// Adds a file, whose modules lie in `folder`.
fn add_file(path: PathBuf, folder: &Path, sources: &mut BTreeMap<PathBuf, Option<Source>>) {
    let Some(real) = path.canonicalize().ok().filter(|real| !sources.contains_key(real)) else { return };
    // A module may lead back to this file.
    sources.insert(real.clone(), None);
    let text = fs::read_to_string(&real).unwrap_or_default();
    let Some(syntax) = syn::parse_file(&text).ok().filter(|syntax| !is_for_tests(&syntax.attrs)) else { return };
    add_modules(&syntax.items, path.parent().unwrap_or(folder), folder, sources);
    sources.insert(real, Some(Source { path, text, syntax }));
}

/// A `#[path]` leads on from `base`, and the name of a module from `folder`.
fn add_modules(items: &[Item], base: &Path, folder: &Path, sources: &mut BTreeMap<PathBuf, Option<Source>>) {
    for item in items {
        let Item::Mod(module) = item else { continue };
        let own = folder.join(module.ident.unraw().to_string());
        match (&module.content, given_path(&module.attrs).map(|path| base.join(path))) {
            _ if is_for_tests(&module.attrs) => {}
            (Some((_, items)), path) => {
                add_modules(items, path.as_ref().unwrap_or(&own), path.as_ref().unwrap_or(&own), sources)
            }
            (None, Some(path)) => add_file(path.clone(), path.parent().unwrap_or(base), sources),
            (None, None) => [own.with_extension("rs"), own.join("mod.rs")]
                .into_iter()
                .for_each(|path| add_file(path, &own, sources)),
        }
    }
}

pub fn of_workspace(metadata: &Metadata) -> Vec<Source> {
    let apart =
        [TargetKind::Test, TargetKind::Bench, TargetKind::Example, TargetKind::CustomBuild, TargetKind::ProcMacro];
    let mut sources = BTreeMap::new();
    for target in metadata.workspace_packages().into_iter().flat_map(|package| &package.targets) {
        if let Some(folder) = target.src_path.parent().filter(|_| !target.kind.iter().any(|kind| apart.contains(kind)))
        {
            add_file(target.src_path.clone().into(), folder.as_ref(), &mut sources);
        }
    }
    sources.into_values().flatten().collect()
}
