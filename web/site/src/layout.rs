//! The document around a page's content: the head, the menu and the footer.

use std::env;

use anyhow::Result;
use maud::{DOCTYPE, Html, html};

use crate::Site;
use crate::blocks::RenderContext;
use crate::bundles::{find_figure, list_style_sheets};
use crate::markdown::render_markdown;
use crate::page::Page;

const MENU: [(&str, &str); 7] = [
    ("index", "Incident"),
    ("repairs", "Repairs"),
    ("learn", "Learn"),
    ("sandbox", "Sandbox"),
    ("check", "Check"),
    ("interview", "Interview"),
    ("embed", "Embed"),
];

/// The Content Security Policy. Each page declares it, so that it applies on any static host.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; \
                      frame-src 'self'; img-src 'self' data: blob:";

/// The element and its imports, which are preloaded in parallel.
const ELEMENT_MODULES: [&str; 9] = [
    "partition-lab.js",
    "bundles/index.js",
    "element/load.js",
    "element/effects.js",
    "element/motion.js",
    "element/marker-paths.js",
    "element/dense-markers.js",
    "element/transitions.js",
    "element/attributes.js",
];

/// The other imports of `site.js`.
const PAGE_MODULES: [&str; 3] = ["page/address.js", "page/early-press.js", "page/storage.js"];

pub fn render_page(site: &Site, page: &Page) -> Result<Html> {
    let mut context = RenderContext { site, page, figures: Vec::new() };
    let content = render_markdown(&mut context, &page.markdown)?;
    let layout = page.fields.get("layout").unwrap_or("essay");
    let is_frame = layout == "bare";
    Ok(html! {
        (DOCTYPE)
        html lang="en-GB" {
            head { (render_metadata(page, is_frame)?) (render_resources(&context, is_frame)?) }
            body class=(layout) { @if is_frame { (content) } @else { (render_body(page, &content)?) } }
        }
    })
}

fn render_body(page: &Page, content: &Html) -> Result<Html> {
    let section = page.fields.get("section");
    Ok(html! {
        a.skip href="#content" { "Skip to the content" }
        header.masthead {
            a.brand href="index.html" { "Partition Lab" }
            nav aria-label="Site" {
                @for (name, label) in MENU {
                    @let current = (name == page.name).then_some("page").or((section == Some(name)).then_some("true"));
                    a href={ (name) ".html" } aria-current=[current] { (label) }
                }
            }
        }
        main #content {
            @if let Some(kicker) = page.fields.get("kicker") { p.kicker { (kicker) } }
            h1 { (page.fields.require("title")?) }
            (content)
        }
        footer.colophon {
            p {
                "Partition Lab runs in your browser, with no server and no tracking. It is open source, under MIT or "
                "Apache-2.0, and is not affiliated with Vinted or the Apache Software Foundation."
            }
        }
    })
}

fn render_metadata(page: &Page, is_frame: bool) -> Result<Html> {
    let (title, description) = (page.fields.require("title")?, page.fields.require("description")?);
    // `og:image` needs an absolute URL, which only the publisher knows.
    let base_url = env::var("SITE_URL").map_or_default(|url| format!("{}/", url.trim_end_matches('/')));
    // A frame may load its scenario from the embedding site.
    let policy = if is_frame { POLICY.replace("connect-src 'self'", "connect-src *") } else { POLICY.into() };
    Ok(html! {
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        meta name="color-scheme" content="light dark";
        title { (title) " · Partition Lab" }
        meta name="description" content=(description);
        meta property="og:site_name" content="Partition Lab";
        meta property="og:type" content="article";
        meta property="og:title" content=(title);
        meta property="og:description" content=(description);
        meta property="og:image" content={ (base_url) "preview.png" };
        meta name="twitter:card" content="summary_large_image";
        link rel="icon" href="icon.svg";
        meta http-equiv="Content-Security-Policy" content=(policy);
    })
}

/// Renders the style sheets, scripts and preloads. A frame omits `site.js`, so it uses neither the URL nor storage.
fn render_resources(RenderContext { page, figures, .. }: &RenderContext, is_frame: bool) -> Result<Html> {
    let figure_names: Vec<_> = figures.iter().map(|&(name, _)| name).collect();
    Ok(html! {
        @for sheet in ["figure", "site"].into_iter().chain(list_style_sheets(&figure_names)) {
            link rel="stylesheet" href={ (sheet) ".css" };
        }
        @for sheet in page.fields.split_values("styles") { link rel="stylesheet" href={ (sheet) ".css" }; }
        // The wasm file precedes the small scripts, which would otherwise occupy the browser's six connections.
        @if let Some((name, scenario_path)) = figures.first() {
            @let bundle = find_figure(name)?.0.name;
            link rel="modulepreload" href={ "bundles/" (bundle) ".js" };
            link rel="preload" href={ "bundles/" (bundle) "_bg.wasm" } as="fetch" crossorigin;
            @if let Some(path) = scenario_path { link rel="preload" href=(path) as="fetch" crossorigin; }
        }
        // Modules run in document order, and this one must change the address before `site.js` reads it.
        @if page.name == "index" { script type="module" src="moved-figures.js" {} }
        @if !is_frame { script type="module" src="site.js" {} }
        @for path in page.fields.split_values("scripts") { script type="module" src=(path) {} }
        @if page.name == "index" { script type="module" src="prefetch.js" {} }
        @for path in ELEMENT_MODULES.iter().chain(PAGE_MODULES.iter().filter(|_| !is_frame)) {
            link rel="modulepreload" href=(path);
        }
    })
}
