//! A Markdown file and its front matter.

use std::path::Path;

use anyhow::{Context, Result};

use crate::read_text;

/// Lines of `name: value`, from front matter or a block. A name may occur more than once.
#[derive(Clone, Debug)]
pub struct Fields(pub Vec<(String, String)>);

impl Fields {
    pub fn parse(text: &str) -> Result<Self> {
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        lines
            .map(|line| line.split_once(':').with_context(|| format!("expected `name: value`, got “{line}”")))
            .map(|field| field.map(|(name, value)| (name.trim(), value.trim())))
            .collect()
    }

    /// Returns the first value of `name`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    pub fn require(&self, name: &str) -> Result<&str> {
        self.get(name).with_context(|| format!("`{name}` is missing"))
    }

    /// Appends `fields`. An existing value takes precedence in [`get`](Self::get).
    pub fn extend<'a>(&mut self, fields: impl IntoIterator<Item = (&'a str, &'a str)>) {
        self.0.extend(Self::from_iter(fields).0);
    }

    /// Splits every value of `name` at whitespace.
    pub fn split_values(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(key, _)| key == name).flat_map(|(_, value)| value.split_whitespace())
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Fields {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(fields: I) -> Self {
        Self(fields.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

/// The front matter requires `title` and `description`. The optional fields are `section` (the parent page in the
/// menu), `kicker` (a line above the title), `scripts` (modules in `static/`), `styles` (directories in
/// `static/styles/`) and `layout` (`wide`, `figure-first` or `bare`).
#[derive(Clone, Debug)]
pub struct Page {
    /// The file stem. The output has no subdirectories for pages.
    pub name: String,
    pub fields: Fields,
    pub markdown: String,
}

impl Page {
    /// Returns `None` if the file has no front matter. Such a file is included by other pages.
    pub fn from_file(path: &Path) -> Result<Option<Self>> {
        let text = read_text(path)?.replace("\r\n", "\n");
        let sections = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
        let Some((front_matter, markdown)) = sections else { return Ok(None) };
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Some(Self { name, fields: Fields::parse(front_matter)?, markdown: markdown.into() }))
    }
}
