//! Parsers for the output of Kafka's command-line tools.
//!
//! Each line goes to the first line parser that recognizes it. An invalid line produces a diagnostic, and parsing
//! continues. A value that the paste omits is `None`, never 0.
//!
//! ```
//! use partition_lab_core::parser::cli_output::{PasteOptions, read_paste};
//!
//! let result = read_paste("listings:1:17210\nlistings:0:18450", &PasteOptions::default())?;
//! assert_eq!(result.topics[0].partitions[0].end_offset, Some(18450));
//! # Ok::<(), partition_lab_core::Problem>(())
//! ```

mod command;
mod console_consumer;
mod describe;
mod error;
mod kcat_format;
mod labelled_record;
mod model;
mod offsets;
pub(super) mod scan;
mod state;
mod table;

use self::command::Invocation;
pub use self::error::PasteError;
use self::error::PasteWarning;
use self::kcat_format::KcatFormat;
pub use self::model::*;
use self::scan::Line;
use self::state::ParserState;
use self::table::TableHeader;
use crate::error::Problem;
use crate::format::truncate_text;
use crate::limits;
use crate::prelude::*;

/// The suggested `kcat -f` format. It omits values, and its length fields distinguish null from empty.
pub const KCAT_FORMAT: &str = r"%p\t%o\t%K\t%k\t%S\n";

/// Parses one paste. Fails only if an option is invalid or `text` exceeds [`limits::PASTE_BYTES`].
pub fn read_paste(text: &str, options: &PasteOptions) -> Result<ParseResult, Problem> {
    read_pastes(&[(text, options)])
}

/// Parses several pastes into one result. The size limit applies to their total length.
pub fn read_pastes(pastes: &[(&str, &PasteOptions)]) -> Result<ParseResult, Problem> {
    limits::PASTE_BYTES.check_field("text", pastes.iter().map(|(text, _)| text.len() as u64).sum())?;
    let mut state = ParserState::default();
    for (text, options) in pastes {
        PasteParser::new(text, options, &mut state)?.parse_lines();
    }
    Ok(state.finish())
}

/// Validates `name` as Kafka's `Topic.validate` does. A valid name needs no escaping in a shell command.
pub(crate) fn check_topic_name(name: &str) -> Result<(), PasteError> {
    let is_valid = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
        && !["", ".", ".."].contains(&name)
        && name.len() as u64 <= limits::NAME_BYTES.max;
    is_valid.ok_or_else(|| PasteError::InvalidTopicName(truncate_text(name)))
}

type PasteResult<T = ()> = Result<T, PasteError>;

/// `None` if a line parser does not recognize the line, and `Some(Err(_))` if the line is recognized but invalid.
type LineResult = Option<PasteResult>;

/// The parser of one paste.
struct PasteParser<'a> {
    lines: Vec<Line<'a>>,
    /// The index in `lines` of the line after the current one.
    next_index: usize,
    options: &'a PasteOptions,
    state: &'a mut ParserState,
    /// The last command line in the paste.
    invocation: Invocation,
    /// The topic last named by a heading or a kcat message.
    topic: Option<String>,
    group: Option<String>,
    table_header: Option<TableHeader>,
    format: Option<KcatFormat>,
    bare_offsets: Vec<offsets::BareOffset>,
    /// Whether console consumer records have a headers field.
    has_record_headers: bool,
    /// The fields parsed so far of a labelled record that spans several lines.
    partial_record: Option<DumpRecord>,
}

impl<'a> PasteParser<'a> {
    fn new(text: &'a str, options: &'a PasteOptions, state: &'a mut ParserState) -> Result<Self, Problem> {
        options.topic.as_deref().map(check_topic_name).transpose().map_err(|error| Problem::new("topic", error))?;
        let format = options.format.as_deref().map(KcatFormat::parse).transpose();
        let lines = scan::split_lines(text);
        Ok(Self {
            // `sort` can put a header below its rows, and kcat names the topic only after its records.
            table_header: lines.iter().find_map(|line| TableHeader::parse(line.trimmed())),
            topic: offsets::find_dumped_topic(&lines),
            has_record_headers: text.contains("NO_HEADERS"),
            format: format.map_err(|error| Problem::new("format", error))?,
            lines,
            next_index: 0,
            options,
            state,
            invocation: Invocation::default(),
            group: None,
            bare_offsets: Vec::new(),
            partial_record: None,
        })
    }

    fn parse_lines(mut self) {
        const LINE_PARSERS: [fn(&mut PasteParser, &Line) -> LineResult; 12] = [
            console_consumer::parse_record,
            kcat_format::parse_record,
            labelled_record::parse_json_record,
            offsets::parse_tool_message,
            command::parse_command,
            command::parse_log_line,
            offsets::parse_offset_line,
            describe::parse_kafka_topics_line,
            describe::parse_summary_line,
            table::parse_table_line,
            labelled_record::parse_record,
            kcat_format::reject_unknown_format,
        ];
        while let Some(line) = self.lines.get(self.next_index).cloned() {
            self.next_index += 1;
            self.state.line_number = line.number;
            if line.trimmed().is_empty() {
                continue;
            }
            match LINE_PARSERS.iter().find_map(|parse_line| parse_line(&mut self, &line)) {
                Some(Ok(())) => {}
                Some(Err(error)) => self.state.add_error(error),
                None => self.state.skip_line(line.trimmed()),
            }
        }
        offsets::resolve_bare_offsets(&mut self);
        self.state.finish_paste();
    }

    /// The topic of a line that names none.
    fn default_topic(&self) -> Option<String> {
        [&self.invocation.topic, &self.topic, &self.options.topic].into_iter().find_map(Option::clone)
    }

    /// Adds `record` to `topic`, or to the default topic if `topic` is `None`.
    fn add_record(&mut self, source: PasteSource, topic: Option<&str>, record: DumpRecord) -> PasteResult {
        let topic = topic.map(String::from).or_else(|| self.default_topic());
        self.state.add_record(source, topic.as_deref(), record)
    }
}
