//! Caption templates. Markup is parsed before facts are substituted, so a key that contains markup stays plain text.

use strum::{IntoStaticStr, VariantArray};

use super::{FactError, FactValue, Facts};
use crate::error::UnknownName;
use crate::format::{format_count, truncate_text};
use crate::limits::{self, LimitError};
use crate::prelude::*;

/// A template that cannot be rendered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error(transparent)]
    TooLong(#[from] LimitError),
    #[error(transparent)]
    UnknownTone(#[from] UnknownName),
    #[error(transparent)]
    Fact(#[from] FactError),
    #[error("expected `}}` after “{{{0}”; write `{{{{` for a literal brace")]
    UnclosedBrace(String),
}

/// The semantic style of a [`Span`]. Each tone has one colour and shape, in prose and in figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Plain,
    Code,
    Strong,
    Followed,
    Accepted,
    Rejected,
    Database,
    Kafka,
    Search,
}

impl Tone {
    /// Returns the tone of `[words](#name)`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|tone| tone.name() == Some(name))
    }

    /// Returns the name used in markup, or `None` for `Plain` and `Code`.
    pub fn name(self) -> Option<&'static str> {
        (!matches!(self, Self::Plain | Self::Code)).then(|| self.into())
    }
}

/// A run of text in one tone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub text: String,
    pub tone: Tone,
}

/// Concatenates the text of `spans`.
pub fn to_plain_text(spans: &[Span]) -> String {
    spans.iter().map(|span| &*span.text).collect()
}

/// Renders `{fact}`, `{fact|singular|plural}`, `{{`, `[words](#tone)` and `` `code` ``. Anything else is literal text.
pub fn render_template(template: &str, facts: &Facts) -> Result<Vec<Span>, TemplateError> {
    limits::CAPTION_BYTES.check(template.len() as u64)?;
    let mut parts = Vec::new();
    let mut plain_start = 0;
    for (index, _) in template.match_indices(['[', '`']) {
        if index >= plain_start
            && let Some((text, tone, rest)) = parse_markup(&template[index..])?
        {
            parts.extend([(&template[plain_start..index], Tone::Plain), (text, tone)]);
            plain_start = template.len() - rest.len();
        }
    }
    parts.push((&template[plain_start..], Tone::Plain));
    parts.retain(|(text, _)| !text.is_empty());
    parts.into_iter().map(|(text, tone)| Ok(Span { text: substitute_facts(text, facts)?, tone })).collect()
}

/// Parses the markup at the start of `source`, which is `[` or a backtick. Returns its text, tone and remainder.
fn parse_markup(source: &str) -> Result<Option<(&str, Tone, &str)>, UnknownName> {
    if let Some(code) = source.strip_prefix('`') {
        return Ok(code.split_once('`').map(|(text, rest)| (text, Tone::Code, rest)));
    }
    let Some((text, rest)) = source[1..].split_once(']') else { return Ok(None) };
    let Some((name, rest)) = rest.strip_prefix("(#").and_then(|rest| rest.split_once(')')) else { return Ok(None) };
    let valid_names = Tone::VARIANTS.iter().filter_map(|tone| tone.name());
    let tone = Tone::from_name(name).ok_or_else(|| UnknownName::new("tone", name, valid_names))?;
    Ok(Some((text, tone, rest)))
}

fn substitute_facts(mut rest: &str, facts: &Facts) -> Result<String, TemplateError> {
    let mut output = String::new();
    while let Some((before, after)) = rest.split_once('{') {
        output.push_str(before);
        if let Some(after) = after.strip_prefix('{') {
            output.push('{');
            rest = after;
            continue;
        }
        let (placeholder, after) =
            after.split_once('}').ok_or_else(|| TemplateError::UnclosedBrace(truncate_text(after)))?;
        let (name, nouns) = placeholder.split_once('|').unwrap_or((placeholder, ""));
        output.push_str(&match (facts.get(name)?, nouns.split_once('|')) {
            (FactValue::Integer(count), Some((singular, plural))) => format_count(count, singular, plural),
            (value, _) => value.to_string(),
        });
        rest = after;
    }
    output.push_str(rest);
    Ok(output)
}
