//! Writes everything in `dist/` except the wasm bundles: pages, style sheets, scripts and scenarios.
//!
//! Trunk runs it after each build. To run it directly: `cargo run -p partition-lab-site -- DIRECTORY`.

mod assets;
mod blocks;
mod builder;
mod bundles;
mod course;
mod figure;
mod layout;
mod markdown;
mod page;
mod reference;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use partition_lab_core::Scenario;
use walkdir::{DirEntry, WalkDir};

use crate::page::Page;

/// The input and output locations, and the parsed pages.
struct Site {
    project_directory: PathBuf,
    output_directory: PathBuf,
    /// Every Markdown file in `web/content` that has front matter, sorted by path.
    pages: Vec<Page>,
}

impl Site {
    /// Reads `path`, which is relative to `web/content`.
    fn read_content(&self, path: &str) -> Result<String> {
        read_text(&self.project_directory.join("web/content").join(path))
    }

    /// Parses the scenario at `path`, which is relative to `web/content`.
    fn read_scenario(&self, path: &str) -> Result<Scenario> {
        Scenario::from_json(&self.read_content(path)?).with_context(|| format!("in {path}"))
    }

    /// Lists the files under `directory` of the project recursively, sorted by path.
    fn list_files(&self, directory: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let entries = WalkDir::new(self.project_directory.join(directory)).sort_by_file_name().into_iter().flatten();
        entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
    }

    /// Writes `path`, which is relative to `output_directory`.
    fn write_file(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.output_directory.join(path);
        fs::create_dir_all(path.parent().unwrap_or(&self.output_directory))?;
        fs::write(&path, contents).with_context(|| format!("writing {}", path.display()))
    }
}

fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("reading {}", path.display()))
}

fn main() -> Result<()> {
    let output_directory = env::args_os().nth(1).or(env::var_os("TRUNK_STAGING_DIR"));
    let mut site = Site {
        project_directory: Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."),
        output_directory: output_directory.context("expected the output directory as the first argument")?.into(),
        pages: Vec::new(),
    };
    for path in site.list_files("web/content").filter(|path| path.extension() == Some("md".as_ref())) {
        let Some(page) = Page::from_file(&path).with_context(|| format!("in {}", path.display()))? else { continue };
        ensure!(site.pages.iter().all(|other| other.name != page.name), "duplicate page name: {}.html", page.name);
        site.pages.push(page);
    }

    markdown::add_glossary_titles(&mut site.pages)?;
    course::add_navigation(&mut site.pages)?;
    assets::write_assets(&site)?;
    for page in &site.pages {
        let html = layout::render_page(&site, page).with_context(|| format!("in {}.md", page.name))?;
        site.write_file(format!("{}.html", page.name), html.into_string())?;
    }
    Ok(())
}
