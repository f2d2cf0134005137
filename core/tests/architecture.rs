//! Checks the sources against the rules in `docs/architecture.md`: the import direction, feature gates and panics.

use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

/// The top-level modules of a crate, lowest first. A module may import its own layer and those before it.
type Layers = &'static [&'static [&'static str]];

const CORE_LAYERS: Layers = &[
    &["prelude", "error", "format", "limits", "input", "random", "json_object"],
    &["kafka"],
    &["sink"],
    &["consumer"],
    &["elastic"],
    &["scenario"],
    &["simulation"],
    &["analysis"],
    &["parser"],
    &["template"],
    &["story"],
    &["scene"],
    &["experiment"],
    &["forecast"],
    &["practice"],
    &["text"],
    &["schema"],
];
const WEB_LAYERS: Layers =
    &[&["browser"], &["figure"], &["widgets"], &["scene"], &["player"], &["figures"], &["bundles"], &["bin"]];

/// Collects the violations in the files of one crate.
struct Checker {
    layers: Layers,
    /// The modules of `figures/`.
    figures: Vec<String>,
    violations: Vec<String>,
}

impl Checker {
    /// Checks the file at `path`, which is relative to `src/`.
    fn check_file(&mut self, path: &str, source: &str) {
        let segments = path.trim_end_matches(".rs").split('/').filter(|segment| !matches!(*segment, "mod" | "lib"));
        let module: Vec<_> = segments.map(String::from).collect();
        if module.first().is_some_and(|name| self.find_layer(name).is_none()) {
            self.violations.push(format!("{path}: `{}` is in no layer", module[0]));
        }
        self.check_tokens(path, &module, source.parse().unwrap(), module.is_empty());
    }

    fn find_layer(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.contains(&name))
    }

    /// Checks the tokens of `module`. They include macro arguments, and exclude comments.
    fn check_tokens(&mut self, path: &str, module: &[String], stream: TokenStream, is_crate_root: bool) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let words: Vec<_> = tokens.iter().map(to_word).collect();
        for (index, token) in tokens.iter().enumerate() {
            let (before, rest) = (&words[..index], &words[index..]);
            let mut messages = Vec::new();
            if let TokenTree::Group(group) = token {
                let inner: Vec<_> = group.stream().into_iter().collect();
                if let [name, predicate] = &inner[..]
                    && to_word(name) == "cfg"
                    && names_feature(predicate)
                {
                    let item = rest.iter().find(|word| !matches!(word.as_str(), "" | "#" | "pub"));
                    if !is_crate_root || item.is_none_or(|keyword| keyword != "mod") {
                        messages.push("a feature `#[cfg]` may gate only a top-level module".into());
                    }
                }
                let inline_module = before.last_chunk().filter(|[keyword, _]| keyword == "mod").map(|[_, name]| name);
                let module: Vec<_> = module.iter().chain(inline_module).cloned().collect();
                self.check_tokens(path, &module, group.stream(), false);
            } else if starts_with(rest, &["unreachable", "!"]) {
                messages.push("`unreachable!` is not allowed".into());
            } else if starts_with(rest, &["cfg", "!"]) && names_feature(&tokens[index + 2]) {
                messages.push("`cfg!` may not test a feature".into());
            } else if (starts_with(rest, &["crate", ":", ":"]) || starts_with(rest, &["super", ":", ":"]))
                && !before.ends_with(&[":".into(), ":".into()])
            {
                let targets = resolve_paths(module.to_vec(), &tokens[index..]);
                messages.extend(targets.iter().filter_map(|target| self.check_import(module, target)));
            }
            let line = token.span().start().line;
            self.violations.extend(messages.iter().map(|message: &String| format!("{path}:{line}: {message}")));
        }
    }

    /// Returns a message if `module` may not import `target`.
    fn check_import(&self, module: &[String], target: &[String]) -> Option<String> {
        let (source_name, target_name) = (module.first()?, target.first()?);
        // A binary is a separate crate, in which `crate` is not the library.
        if source_name == "bin" {
            return None;
        }
        let Some(target_layer) = self.find_layer(target_name) else {
            return Some(format!("import `{target_name}` from the module that defines it, not from the crate root"));
        };
        if target_layer > self.find_layer(source_name)? {
            return Some(format!("`{source_name}` may not import `{target_name}`"));
        }
        let (source_figure, target_figure) = (module.get(1)?, target.get(1)?);
        let is_other_figure = source_figure != target_figure && self.figures.contains(target_figure);
        (source_name == "figures" && target_name == "figures" && is_other_figure)
            .then(|| format!("figure `{source_figure}` may not import figure `{target_figure}`"))
    }
}

/// Returns the text of `token`, or an empty string for a delimited group.
fn to_word(token: &TokenTree) -> String {
    if matches!(token, TokenTree::Group(_)) { String::new() } else { token.to_string() }
}

fn starts_with(words: &[String], prefix: &[&str]) -> bool {
    words.get(..prefix.len()).is_some_and(|start| start == prefix)
}

fn names_feature(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.stream().into_iter().any(|token| names_feature(&token)),
        _ => to_word(token) == "feature",
    }
}

/// Returns the absolute paths that the path or `use` tree at the start of `tokens` names, relative to `base`.
fn resolve_paths(mut base: Vec<String>, tokens: &[TokenTree]) -> Vec<Vec<String>> {
    match tokens.first() {
        Some(TokenTree::Group(group)) => {
            let tokens: Vec<_> = group.stream().into_iter().collect();
            let trees = tokens.split(|token| to_word(token) == ",").filter(|tree| !tree.is_empty());
            return trees.flat_map(|tree| resolve_paths(base.clone(), tree)).collect();
        }
        Some(TokenTree::Ident(name)) if name == "crate" => base.clear(),
        Some(TokenTree::Ident(name)) if name == "super" => drop(base.pop()),
        Some(TokenTree::Ident(name)) if name != "self" => base.push(name.to_string()),
        _ => {}
    }
    match tokens {
        [_, first, second, rest @ ..] if to_word(first) == ":" && to_word(second) == ":" => resolve_paths(base, rest),
        _ => vec![base],
    }
}

/// Returns the paths of the Rust files below `root/directory`, relative to `root`. `directory` is empty or ends in `/`.
fn list_sources(root: &Path, directory: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(root.join(directory)).unwrap().map(Result::unwrap) {
        let path = format!("{directory}{}", entry.file_name().display());
        if entry.path().is_dir() {
            paths.extend(list_sources(root, &format!("{path}/")));
        } else if path.ends_with(".rs") {
            paths.push(path);
        }
    }
    paths.sort();
    paths
}

#[track_caller]
fn assert_no_violations(crate_directory: &str, layers: Layers) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(crate_directory).join("src");
    let paths = list_sources(&root, "");
    assert!(paths.len() > layers.len(), "found only {paths:?}");
    let figures = paths.iter().filter_map(|path| path.strip_prefix("figures/")?.split(['/', '.']).next());
    let mut checker = Checker { layers, figures: figures.map(String::from).collect(), violations: Vec::new() };
    for path in &paths {
        checker.check_file(path, &fs::read_to_string(root.join(path)).unwrap());
    }
    assert!(checker.violations.is_empty(), "in {crate_directory}/src:\n{}", checker.violations.join("\n"));
}

#[test]
fn core_sources_follow_the_architecture() {
    assert_no_violations("core", CORE_LAYERS);
}

#[test]
fn web_sources_follow_the_architecture() {
    assert_no_violations("web", WEB_LAYERS);
}

#[test]
fn checker_reports_each_kind_of_violation() {
    let gate_message = "a feature `#[cfg]` may gate only a top-level module";
    for (path, source, expected) in [
        ("scene/a.rs", "use crate::{figure::A, widgets::{self, B}}; // crate::figures", None),
        ("scene/a.rs", "mod tests { use super::super::figures; }", None),
        ("figures/check/a.rs", "use super::super::{Shared, check::B};", None),
        ("lib.rs", r#"#[cfg(feature = "a")] pub mod scene; #[cfg(test)] fn a() {}"#, None),
        ("scene/a.rs", r#"#[cfg_attr(feature = "a", derive(B))] struct A;"#, None),
        ("figure/a.rs", "use crate::{browser::A, widgets::B};", Some("`figure` may not import `widgets`")),
        ("figure/mod.rs", "fn a() { html! { super::player::b() } }", Some("`figure` may not import `player`")),
        ("figures/remap.rs", "use super::check::A;", Some("figure `remap` may not import figure `check`")),
        ("scene/a.rs", "use crate::A;", Some("import `A` from the module that defines it, not from the crate root")),
        ("other.rs", "", Some("`other` is in no layer")),
        ("lib.rs", r#"#[cfg(not(feature = "a"))] fn a() {}"#, Some(gate_message)),
        ("scene/mod.rs", r#"#[cfg(feature = "a")] mod a;"#, Some(gate_message)),
        ("scene/a.rs", r#"const A: bool = cfg!(feature = "a");"#, Some("`cfg!` may not test a feature")),
        ("scene/a.rs", "fn a() { unreachable!() }", Some("`unreachable!` is not allowed")),
    ] {
        let figures = vec!["check".into(), "remap".into()];
        let mut checker = Checker { layers: WEB_LAYERS, figures, violations: Vec::new() };
        checker.check_file(path, source);
        let messages: Vec<_> = checker.violations.iter().map(|line| line.split_once(": ").unwrap().1).collect();
        assert_eq!(messages, expected.as_slice(), "{source}");
    }
}
