//! The raw text of the form, and its conversion to forecast inputs.

use partition_lab_core::Problem;
use partition_lab_core::forecast::{Dependents, ForecastRequest};
use partition_lab_core::input::{parse_integer, parse_partition_count};
use partition_lab_core::limits::{Limit, MAX_SAFE_INTEGER, OFFSET, PARTITIONS};
use partition_lab_core::parser::cli_output::{ParseResult, PasteOptions, PastedTopic, read_pastes};
use serde::de::{DeserializeOwned, value};

use super::Stage;

pub(super) const FROM_LABEL: &str = "Partitions now";
pub(super) const TO_LABEL: &str = "Partitions you want";
pub(super) const RATE_LABEL: &str = "Records written";
pub(super) const INTERVAL_LABEL: &str = "Seconds between your readings";
pub(super) const SCHEMA_LABEL: &str = "Schema id";
pub(super) const FORMAT_LABEL: &str = "The kcat -f format";

const NUMBER_LIMIT: Limit = Limit { max: MAX_SAFE_INTEGER, what: "for a number" };
const SCHEMA_ID_LIMIT: Limit = Limit { max: u32::MAX as u64, what: "for a schema id" };

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    // Fields of the selected paste.
    Paste,
    Offsets,
    PasteTopic,
    Format,

    Topic,
    From,
    To,
    Client,
    Encoding,
    SchemaId,
    Rate,
    /// The period of `Rate`, in seconds.
    RatePeriod,
    ReadingInterval,
    OffsetReset,
    // Overrides for one partition of the selected topic.
    StartOffset(u32),
    EndOffset(u32),
}

#[derive(Clone, Default)]
pub(super) struct Paste {
    pub text: String,
    pub offsets: String,
    pub topic: String,
    pub format: String,
}

struct Entry {
    field: Field,
    /// The topic of an offset override. `None` for other fields.
    topic_name: Option<String>,
    text: String,
}

pub(super) struct Form {
    /// Never empty.
    pub pastes: Vec<Paste>,
    pub paste_index: usize,
    /// Offset versions, compaction, joins, local state and ordering.
    pub dependencies: [Option<bool>; 5],
    entries: Vec<Entry>,
    selected_topic_name: Option<String>,
}

impl Default for Form {
    fn default() -> Self {
        let pastes = vec![Paste::default()];
        Self { pastes, paste_index: 0, dependencies: [None; 5], entries: Vec::new(), selected_topic_name: None }
    }
}

/// Parses an integer whose thousands may be separated by commas or spaces.
fn parse_number(label: &str, text: &str, min: u64, limit: Limit) -> Result<u64, Problem> {
    parse_integer(label, &text.trim().replace(' ', ","), min, limit)
}

/// Parses the value of a `<select>` as the serialized name of an enum variant.
fn parse_variant<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(value::StrDeserializer::<value::Error>::new(name)).ok()
}

impl Form {
    fn topic_scope(&self, field: Field) -> Option<String> {
        self.selected_topic_name.clone().filter(|_| matches!(field, Field::StartOffset(_) | Field::EndOffset(_)))
    }

    /// Returns `None` if `field` was never edited.
    pub fn edited_text(&self, field: Field) -> Option<&str> {
        let (paste, topic_name) = (&self.pastes[self.paste_index], self.topic_scope(field));
        Some(match field {
            Field::Paste => &paste.text,
            Field::Offsets => &paste.offsets,
            Field::PasteTopic => &paste.topic,
            Field::Format => &paste.format,
            _ => &self.entries.iter().find(|entry| entry.field == field && entry.topic_name == topic_name)?.text,
        })
    }

    pub fn text(&self, field: Field) -> &str {
        self.edited_text(field).unwrap_or_default()
    }

    pub fn set_text(&mut self, field: Field, text: String) {
        let topic_name = self.topic_scope(field);
        let paste = &mut self.pastes[self.paste_index];
        match field {
            // The options of an emptied paste must not apply to the next text.
            Field::Paste if text.trim().is_empty() => *paste = Paste { text, ..Paste::default() },
            Field::Paste => paste.text = text,
            Field::Offsets => paste.offsets = text,
            Field::PasteTopic => paste.topic = text,
            Field::Format => paste.format = text,
            _ => {
                self.entries.retain(|entry| entry.field != field || entry.topic_name != topic_name);
                self.entries.push(Entry { field, topic_name, text });
            }
        }
    }

    pub fn remove_paste(&mut self) {
        self.pastes.remove(self.paste_index);
        self.pastes.resize_with(self.pastes.len().max(1), Paste::default);
        self.paste_index = self.paste_index.min(self.pastes.len() - 1);
    }

    /// Parses every paste. On an error, also returns it and parses again without the `topic` and `format` options.
    pub fn parse_pastes(&self) -> (ParseResult, Option<Problem>) {
        let parse = |uses_text_options: bool| {
            let to_option = |text: &str| (uses_text_options && !text.trim().is_empty()).then(|| text.trim().into());
            let build_options = |paste: &Paste| PasteOptions {
                offsets: parse_variant(&paste.offsets),
                topic: to_option(&paste.topic),
                format: to_option(&paste.format),
            };
            let options: Vec<_> = self.pastes.iter().map(build_options).collect();
            read_pastes(&self.pastes.iter().map(|paste| &*paste.text).zip(&options).collect::<Vec<_>>())
        };
        let (mut parsed, problem) = match parse(true) {
            Ok(parsed) => (parsed, None),
            Err(problem) => {
                let label = if problem.path == "format" { FORMAT_LABEL } else { "" };
                (parse(false).unwrap_or_default(), Some(problem.with_path(label)))
            }
        };
        let has_text = |index: u32| !self.pastes[index as usize].text.trim().is_empty();
        parsed.problems.retain(|note| note.paste.is_none_or(has_text));
        (parsed, problem)
    }

    /// Returns the topic that the user selected, or else the one with the most data, with its overrides applied.
    pub fn select_topic(&mut self, parsed: &ParseResult) -> PastedTopic {
        let is_selected =
            |topic: &PastedTopic| self.edited_text(Field::Topic) == Some(topic.name.as_deref().unwrap_or_default());
        let get_rank = |topic: &&PastedTopic| (is_selected(topic), topic.records.len(), topic.partitions.len());
        let mut topic = parsed.topics.iter().rev().max_by_key(get_rank).cloned().unwrap_or_default();
        self.selected_topic_name.clone_from(&topic.name);
        for (field, offset) in self.parse_overrides() {
            let offset = offset.unwrap_or(None);
            let applies_to = |id| offset.is_some() || topic.partition(id).is_some();
            match field {
                Field::StartOffset(id) if applies_to(id) => topic.partition_mut(id).start_offset = offset,
                Field::EndOffset(id) if applies_to(id) => topic.partition_mut(id).end_offset = offset,
                _ => {}
            }
        }
        topic
    }

    /// Parses the offset overrides of the selected topic. Empty text or `-` means that the offset is unknown.
    pub fn parse_overrides(&self) -> impl Iterator<Item = (Field, Result<Option<u64>, Problem>)> {
        let entries = self.entries.iter().filter(|entry| entry.topic_name == self.selected_topic_name);
        entries.filter_map(|Entry { field, text, .. }| {
            let label = field.format_offset_label()?;
            let offset = (!["", "-"].contains(&text.trim())).then(|| parse_number(&label, text, 0, OFFSET));
            Some((*field, offset.transpose()))
        })
    }

    /// Returns the valid options, and one problem for each invalid field.
    pub fn parse_options(&self) -> (ForecastRequest, Vec<Problem>) {
        let mut problems = Vec::new();
        let mut parse_field = |field, parse: fn(&str) -> Result<u64, Problem>| {
            let text = Some(self.text(field)).filter(|text| !text.trim().is_empty())?;
            parse(text).map_err(|problem| problems.push(problem)).ok()
        };
        let from = parse_field(Field::From, |text| Ok(parse_partition_count(FROM_LABEL, text, PARTITIONS)?.into()));
        let to = parse_field(Field::To, |text| Ok(parse_partition_count(TO_LABEL, text, PARTITIONS)?.into()));
        let rate = parse_field(Field::Rate, |text| {
            if text.contains('.') || text.trim().starts_with('0') {
                let expected = "a whole number above 0 (for a fraction, choose a longer time)";
                return Err(Problem::invalid_text(RATE_LABEL, expected, text));
            }
            parse_number(RATE_LABEL, text, 1, NUMBER_LIMIT)
        });
        let interval = parse_field(Field::ReadingInterval, |text| parse_number(INTERVAL_LABEL, text, 1, NUMBER_LIMIT));
        let mut encoding = String::from(self.text(Field::Encoding));
        if encoding.starts_with("avro") {
            let text = self.text(Field::SchemaId);
            let schema_id = parse_number(SCHEMA_LABEL, text, 0, SCHEMA_ID_LIMIT).unwrap_or_else(|_| {
                let expected = "the id of the key’s schema, which is hashed along with the key";
                problems.push(Problem::invalid_text(SCHEMA_LABEL, expected, text));
                0
            });
            encoding += &format!(":{schema_id}");
        }

        let [offset_versions, compaction, joins, local_state, ordering] = self.dependencies;
        let auto_offset_reset = parse_variant(self.text(Field::OffsetReset));
        let options = ForecastRequest {
            from: from.map(|count| count as u32),
            to: to.map(|count| count as u32),
            client: self.text(Field::Client).parse().ok(),
            encoding: encoding.parse().ok(),
            rate: rate.map(|records| records as f64 / f64::from(self.text(Field::RatePeriod).parse().unwrap_or(1u32))),
            seconds_between: interval.map(|seconds| seconds as f64),
            depends: Dependents { offset_versions, compaction, joins, local_state, ordering, auto_offset_reset },
            ..ForecastRequest::default()
        };
        (options, problems)
    }
}

impl Field {
    pub fn first_affected_stage(self) -> Stage {
        match self {
            Self::Paste | Self::Offsets | Self::PasteTopic | Self::Format => Stage::Pastes,
            Self::To | Self::Rate | Self::RatePeriod | Self::ReadingInterval | Self::OffsetReset => Stage::Forecast,
            _ => Stage::Snapshot,
        }
    }

    /// Returns `None` unless this is an offset override.
    pub fn format_offset_label(self) -> Option<String> {
        match self {
            Self::StartOffset(id) => Some(format!("Start of partition {id}")),
            Self::EndOffset(id) => Some(format!("End of partition {id}")),
            _ => None,
        }
    }
}
