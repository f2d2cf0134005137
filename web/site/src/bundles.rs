//! Which figure lives in which wasm file. Each bundle also has a line in `web/index.html`, so that Trunk builds it.

use anyhow::{Context, Result};
use partition_lab_web::figure::{Bundle, FigureKind};
use serde_json::json;

use crate::Site;

pub use partition_lab_web::bundles::ALL as BUNDLES;

pub fn find(figure: &str) -> Result<(&'static Bundle, &'static FigureKind)> {
    let found = BUNDLES.iter().find_map(|bundle| Some((bundle, bundle.kinds().find(|kind| kind.name == figure)?)));
    found.with_context(|| format!("no bundle has a figure called “{figure}”"))
}

/// Bundles that use others' styles, which come before any of their own.
const BORROWED_STYLES: &[(&str, &str)] =
    &[("course", "remap"), ("course", "repairs"), ("course", "elastic"), ("sandbox", "course"), ("sandbox", "elastic")];

/// The names of a bundle's style sheets.
pub fn sheets(site: &Site, bundle: &Bundle) -> Vec<&'static str> {
    let borrowed = BORROWED_STYLES.iter().filter(|(name, _)| *name == bundle.name).map(|&(_, sheet)| sheet);
    borrowed.chain([bundle.name]).filter(|name| !site.files(&format!("static/styles/{name}")).is_empty()).collect()
}

/// The module from which the element learns the same. Every path is a literal, so that a bundler can follow it.
pub fn table(site: &Site) -> String {
    let entry = |bundle: &Bundle| {
        let name = bundle.name;
        let figures = json!(bundle.kinds().map(|kind| kind.name).collect::<Vec<_>>());
        let styles: String =
            sheets(site, bundle).iter().map(|name| format!(", new URL(\"../{name}.css\", import.meta.url)")).collect();
        format!(
            "  \"{name}\": {{\n    figures: {figures},\n    code: () => import(\"./{name}.js\"),\n    \
             wasm: () => new URL(\"./{name}_bg.wasm\", import.meta.url),\n    \
             styles: () => [new URL(\"../figure.css\", import.meta.url){styles}],\n  }},\n"
        )
    };
    format!(
        "// Written by web/site/src/bundles.rs.\nexport const BUNDLES = {{\n{}}};\n",
        BUNDLES.iter().map(entry).collect::<String>()
    )
}
