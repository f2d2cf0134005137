//! Command lines and log lines. A command line supplies the topic, group, offset kind and format of its output.

use super::scan::Line;
use super::{KcatFormat, LineResult, PasteParser, PasteWarning, check_topic_name};
use crate::format::truncate_text_to;
use crate::prelude::*;

/// The arguments of a command line that affect how its output is parsed.
#[derive(Debug, Default)]
pub struct Invocation {
    pub topic: Option<String>,
    pub group: Option<String>,
    /// Sorted pairs of `topic:partition` (`None` for all partitions) and the queried timestamp, such as `-1`.
    pub timestamps: Vec<(Option<String>, String)>,
    /// Whether the tool is `kafka-get-offsets`, which prints end offsets by default.
    pub is_get_offsets: bool,
}

const TOOLS: [&str; 9] = [
    "kafka-get-offsets",
    "kafka-run-class",
    "kafka-consumer-groups",
    "kafka-topics",
    "kafka-console-consumer",
    "kafka-avro-console-consumer",
    "kcat",
    "kafkacat",
    "rpk",
];

/// Whether `word` is one of [`TOOLS`], with any prompt, directory, quotes and extension.
fn is_tool(word: &str) -> bool {
    let file_name = word.rsplit(['/', '\\', '>', '$', '#']).next().unwrap_or(word).trim_matches(['"', '\'', '`']);
    file_name.split(['.', ':']).next().is_some_and(|name| TOOLS.contains(&name))
}

/// Parses a command line, with an optional prompt and continuation lines.
pub fn parse_command(parser: &mut PasteParser, line: &Line) -> LineResult {
    let mut words = line.trimmed().split_whitespace();
    let tool = words.find(|word| is_tool(word))?;
    // A topic or a group may also be named `kcat`, but then no option follows the name.
    let is_option = |word: &str| word.len() > 1 && word.starts_with('-') && word != "-1";
    words.find(|word| is_option(word) || ["describe", "consume", "\\", "`", "^"].contains(word))?;

    let mut command = String::from(line.trimmed());
    while let Some(next) = parser.lines.get(parser.next_index).map(Line::trimmed)
        && (command.ends_with('\\') || command.ends_with(['`', '^']) && next.starts_with('-'))
    {
        command.pop();
        command.extend([" ", next]);
        parser.next_index += 1;
    }
    // The prompt is excluded from shell splitting, where a `#` would start a comment.
    let arguments = command.split_once(tool).map_or("", |(_, arguments)| arguments);
    let words = shlex::split(arguments).unwrap_or_else(|| arguments.split_whitespace().map(String::from).collect());
    let find_option = |names: &[&str]| {
        words.iter().enumerate().find_map(|(index, word)| match word.split_once('=') {
            Some((name, value)) if names.contains(&name) => Some(String::from(value)),
            _ => words.get(index + 1).filter(|_| names.contains(&word.as_str())).cloned(),
        })
    };

    let is_kcat = command.contains("kcat") || command.contains("kafkacat");
    let mut timestamps = Vec::from_iter(find_option(&["--time", "-time"]).map(|timestamp| (None, timestamp)));
    for (partition, timestamp) in words.iter().filter_map(|word| word.rsplit_once(':')) {
        if is_kcat && partition.contains(':') && timestamp.trim_start_matches('-').parse::<u64>().is_ok() {
            timestamps.push((Some(partition.into()), timestamp.into()));
        }
    }
    timestamps.sort_unstable();
    let topic = find_option(&["--topic", "-t"]).or_else(|| find_rpk_topic(&words));
    parser.invocation = Invocation {
        topic: topic.filter(|name| check_topic_name(name).is_ok()),
        group: find_option(&["--group"]),
        is_get_offsets: command.contains("kafka-get-offsets") || command.contains("GetOffsetShell"),
        timestamps,
    };
    (parser.topic, parser.group) = (None, None);
    parser.has_record_headers |= command.contains("print.headers=true");
    if parser.options.format.is_none() {
        parser.format = None;
        if let Some(format) = find_option(&["-f"]).filter(|format| is_kcat && format.contains('%')) {
            return Some(KcatFormat::parse(&format).map(|format| parser.format = Some(format)));
        }
    }
    Some(Ok(()))
}

/// Returns the first positional argument after `topic describe` or `topic consume`.
fn find_rpk_topic(words: &[String]) -> Option<String> {
    let is_subcommand = |[noun, verb]: &[String; 2]| noun == "topic" && (verb == "describe" || verb == "consume");
    let words = &words[words.array_windows().position(is_subcommand)? + 1..];
    let takes_value = |word: &str| {
        let is_flag = ["-a", "-c", "-p", "-s"].contains(&word) && words[0] == "describe";
        word.starts_with('-') && !is_flag && !word.starts_with("--print") && !word.contains('=')
    };
    let [_, topic] = words.array_windows().find(|[previous, word]| !takes_value(previous) && !word.starts_with('-'))?;
    Some(topic.clone())
}

/// Skips log lines, tool messages and stack traces. An error becomes a warning, because it may explain a missing row.
pub fn parse_log_line(parser: &mut PasteParser, line: &Line) -> LineResult {
    const LEVELS: [&str; 6] = ["INFO", "WARN", "WARNING", "DEBUG", "TRACE", "ERROR"];
    const ERROR_PREFIXES: [&str; 2] = ["Error:", "Error "];
    const MESSAGE_PREFIXES: [&str; 10] = [
        "% ",
        "Note: ",
        "Warning: ",
        "Consumer group ",
        "Processed a total",
        "Option --",
        "The consumer rebalance protocol",
        "SLF4J",
        "Picked up ",
        "at ",
    ];
    let text = line.trimmed();
    let has_prefix = |prefixes: &[&str]| text.contains(' ') && prefixes.iter().any(|prefix| text.starts_with(prefix));
    let level = text.split([' ', '[', ']', ':']).take(12).find(|word| LEVELS.contains(word));
    // A table row has no punctuation in its first 3 words, even if its topic is named like a log level.
    let is_log_field = |word: &str| word.contains(['[', ']']) || word.ends_with(':') || Some(word) == level;
    let is_log = level.is_some() && text.split_whitespace().take(3).any(is_log_field);
    let is_librdkafka_log = text.starts_with('%') && text.contains('|');
    let is_exception = text.starts_with("org.apache.kafka.") && text.ends_with("Exception");
    let is_error = has_prefix(&ERROR_PREFIXES);
    if !(is_log || is_librdkafka_log || is_exception || is_error || has_prefix(&MESSAGE_PREFIXES)) {
        return None;
    }
    if is_error || level == Some("ERROR") {
        parser.state.add_warning(PasteWarning::ToolError(truncate_text_to(text, 160)));
    } else if text.contains("is rebalancing") {
        parser.state.add_warning(PasteWarning::Rebalancing);
    }
    if let Some((name, _)) = text.strip_prefix("Consumer group '").and_then(|rest| rest.rsplit_once("' ")) {
        parser.group = Some(name.into());
    }
    Some(Ok(()))
}
