//! Accumulates parsed lines into a [`ParseResult`], and validates each topic at the end.

use alloc::collections::BTreeSet;
use core::mem;

use super::model::*;
use super::{PasteError, PasteResult, PasteWarning, check_topic_name};
use crate::format::truncate_text;
use crate::limits;
use crate::parser::ParseDiagnostic;
use crate::prelude::*;

type HashMap<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

/// The maximum length of a list of diagnostics. Unsupported input can have an error on every line.
const MAX_DIAGNOSTICS: usize = 50;

/// The state shared by the parsers of all pastes.
#[derive(Default)]
pub struct ParserState {
    /// The line number for new diagnostics, or 0 for none.
    pub line_number: u32,
    pub relevant_options: RelevantOptions,
    result: ParseResult,
    /// Indices into `result.topics`, by name. The unnamed topic has the key `""`.
    topic_indices: HashMap<String, usize>,
    /// Row indices by topic index, group index (`None` for the topic's own partitions) and partition id. Rows are sorted
    /// in `finish`, because sorted insertion is quadratic for input in reverse order.
    row_indices: HashMap<(usize, Option<usize>, u32), usize>,
    sources: Vec<PasteSource>,
    skipped_lines: Vec<u32>,
    first_skipped_text: String,
    /// Includes the errors past [`MAX_DIAGNOSTICS`].
    error_count: u64,
}

impl ParserState {
    /// The paste index and the line number of a new diagnostic.
    fn position(&self) -> (Option<u32>, Option<u32>) {
        (Some(self.result.sources.len() as u32), (self.line_number > 0).then_some(self.line_number))
    }

    pub fn add_error(&mut self, error: PasteError) {
        let (paste, line) = self.position();
        self.error_count += 1;
        if self.result.problems.len() < MAX_DIAGNOSTICS {
            self.result.problems.push(ParseDiagnostic::new(paste, line, error));
        }
    }

    /// Adds `warning` unless the current paste already has it.
    pub fn add_warning(&mut self, warning: PasteWarning) {
        let ((paste, line), text) = (self.position(), warning.to_string());
        let is_duplicate = |notice: &ParseDiagnostic| notice.paste == paste && notice.message.contains(&text);
        if self.result.notices.len() < MAX_DIAGNOSTICS && !self.result.notices.iter().any(is_duplicate) {
            self.result.notices.push(ParseDiagnostic::new(paste, line, warning));
        }
    }

    pub fn skip_line(&mut self, text: &str) {
        if self.skipped_lines.is_empty() {
            self.first_skipped_text = truncate_text(text);
        }
        self.skipped_lines.push(self.line_number);
    }

    /// Reports the skipped lines of the current paste, and resets the per-paste state.
    pub fn finish_paste(&mut self) {
        let has_errors = self.result.problems.iter().any(|problem| problem.paste == self.position().0);
        let (lines, first_text) = (mem::take(&mut self.skipped_lines), mem::take(&mut self.first_skipped_text));
        self.line_number = lines.first().copied().unwrap_or(0);
        if self.sources.is_empty() && !has_errors {
            self.add_error(if lines.is_empty() { PasteError::Empty } else { PasteError::UnknownOutput(first_text) });
        } else if !lines.is_empty() {
            self.add_warning(PasteWarning::SkippedLines { lines, first_text });
        }
        self.result.sources.push(mem::take(&mut self.sources));
        self.result.relevant_options.push(mem::take(&mut self.relevant_options));
    }

    /// Returns the index of topic `name`, which is inserted if it is absent.
    fn register_topic(&mut self, source: PasteSource, name: Option<&str>) -> PasteResult<usize> {
        name.map(check_topic_name).transpose()?;
        if !self.sources.contains(&source) {
            self.sources.push(source);
        }
        self.relevant_options.topic |= name.is_none();
        Ok(*self.topic_indices.entry_ref(name.unwrap_or_default()).or_insert_with(|| {
            self.result.topics.push(PastedTopic { name: name.map(String::from), ..PastedTopic::default() });
            self.result.topics.len() - 1
        }))
    }

    pub fn topic_mut(&mut self, source: PasteSource, name: Option<&str>) -> PasteResult<&mut PastedTopic> {
        self.register_topic(source, name).map(|index| &mut self.result.topics[index])
    }

    pub fn partition_mut(
        &mut self,
        source: PasteSource,
        topic: Option<&str>,
        id: u32,
    ) -> PasteResult<&mut PastedPartition> {
        let topic_index = self.register_topic(source, topic)?;
        let topic = &mut self.result.topics[topic_index];
        topic.at_least_partitions = topic.at_least_partitions.max(id + 1);
        let index = *self.row_indices.entry((topic_index, None, id)).or_insert(topic.partitions.len());
        if index == topic.partitions.len() {
            topic.partitions.push(PastedPartition { id, ..PastedPartition::default() });
        }
        Ok(&mut topic.partitions[index])
    }

    /// Stores a partition count. Of two counts the higher is kept, because a topic can only grow.
    pub fn add_count(&mut self, source: PasteSource, topic: Option<&str>, count: u32) -> PasteResult {
        let stored_count = &mut self.topic_mut(source, topic)?.partition_count;
        let previous_count = stored_count.unwrap_or(count);
        *stored_count = Some(previous_count.max(count));
        if previous_count != count {
            self.add_warning(PasteWarning::ConflictingCounts(previous_count, count));
        }
        Ok(())
    }

    /// Stores `position`. Of two positions for one partition, the one with the higher committed offset is kept.
    pub fn add_position(&mut self, topic: &str, group: Option<&str>, position: PastedPosition) -> PasteResult {
        let topic_index = self.register_topic(PasteSource::ConsumerGroups, Some(topic))?;
        let groups = &mut self.result.topics[topic_index].groups;
        let group_index = groups.iter().rposition(|known| known.name.as_deref() == group).unwrap_or(groups.len());
        if group_index == groups.len() {
            limits::PASTED_GROUPS.check(group_index as u64 + 1)?;
            groups.push(PastedGroup { name: group.map(String::from), ..PastedGroup::default() });
        }
        let positions = &mut groups[group_index].partitions;
        let index = *self.row_indices.entry((topic_index, Some(group_index), position.id)).or_insert(positions.len());
        match positions.get_mut(index) {
            Some(known) if known.committed_offset <= position.committed_offset => *known = position,
            Some(_) => {}
            None => positions.push(position),
        }
        Ok(())
    }

    pub fn add_record(&mut self, source: PasteSource, topic: Option<&str>, record: DumpRecord) -> PasteResult {
        let key = record.key.as_deref().unwrap_or_default();
        limits::KEY_BYTES.check(key.len() as u64)?;
        if key.contains(|c: char| c == char::REPLACEMENT_CHARACTER || c.is_control() && c != '\t') {
            return Err(PasteError::BinaryKey(truncate_text(key)));
        }
        let dumped_to = &mut self.partition_mut(source, topic, record.partition)?.dumped_to;
        *dumped_to = (*dumped_to).max(record.offset.map(|offset| offset + 1));
        self.topic_mut(source, topic)?.records.push(record);
        Ok(())
    }

    /// Sorts and validates the result, and merges unnamed output into the named topic if there is exactly one.
    pub fn finish(self) -> ParseResult {
        let mut result = self.result;
        result.topics.sort_by(|left, right| left.name.cmp(&right.name));
        for topic in &mut result.topics {
            topic.partitions.sort_unstable_by_key(|partition| partition.id);
            topic.groups.iter_mut().for_each(|group| group.partitions.sort_unstable_by_key(|position| position.id));
        }
        for diagnostics in [&mut result.problems, &mut result.notices] {
            diagnostics.sort_by_key(|diagnostic| (diagnostic.paste, diagnostic.line));
        }
        let mut errors = Vec::new();
        match &result.topics[..] {
            [PastedTopic { name: None, .. }, PastedTopic { name: Some(name), .. }] => {
                result.notices.push(ParseDiagnostic::new(None, None, PasteWarning::AssumedTopic(name.clone())));
                let unnamed = result.topics.remove(0);
                merge_topic(&mut result.topics[0], unnamed);
            }
            [PastedTopic { name: None, .. }, _, ..] => errors.push(PasteError::AmbiguousTopic),
            _ => {}
        }
        for topic in &mut result.topics {
            derive_fields(topic);
            validate_topic(topic, &mut errors);
        }
        let error_count = self.error_count + errors.len() as u64;
        errors.truncate(MAX_DIAGNOSTICS);
        let omitted_count = error_count - (result.problems.len() + errors.len()) as u64;
        errors.extend((omitted_count > 0).then_some(PasteError::Omitted(omitted_count)));
        result.problems.extend(errors.into_iter().map(|error| ParseDiagnostic::new(None, None, error)));
        result
    }
}

/// Merges the output that named no topic into `topic`.
fn merge_topic(topic: &mut PastedTopic, unnamed: PastedTopic) {
    topic.partition_count = topic.partition_count.max(unnamed.partition_count);
    topic.replication_factor = topic.replication_factor.or(unnamed.replication_factor);
    topic.configs.extend(unnamed.configs);
    topic.records.extend(unnamed.records);
    for source in unnamed.partitions {
        let target = topic.partition_mut(source.id);
        [source.earlier_end_offset, source.end_offset].into_iter().flatten().for_each(|end| target.add_end_offset(end));
        target.start_offset = target.start_offset.max(source.start_offset);
        target.dumped_to = target.dumped_to.max(source.dumped_to);
        target.leader = target.leader.or(source.leader);
        target.leader_epoch = target.leader_epoch.or(source.leader_epoch);
        target.offline |= source.offline;
        target.replicas = target.replicas.take().or(source.replicas);
        target.isr = target.isr.take().or(source.isr);
    }
}

/// Computes the fields that depend on more than one line.
fn derive_fields(topic: &mut PastedTopic) {
    if !topic.partitions.iter().any(|row| row.earlier_end_offset.is_some_and(|end| Some(end) < row.end_offset)) {
        topic.partitions.iter_mut().for_each(|row| row.earlier_end_offset = None);
    }
    for group in &mut topic.groups {
        let members: BTreeSet<_> = group.partitions.iter().filter_map(|row| row.consumer_id.as_deref()).collect();
        group.members = members.len() as u32;
    }
    for position in topic.groups.first().map_or_default(|group| group.partitions.clone()) {
        let row = topic.partition_mut(position.id);
        (row.committed_offset, row.lag, row.client_id) = (position.committed_offset, position.lag, position.client_id);
    }
}

/// Appends the inconsistencies of `topic` to `errors`. Removes duplicate records and a contradicted partition count.
fn validate_topic(topic: &mut PastedTopic, errors: &mut Vec<PasteError>) {
    let name = &topic.name;
    for row in &topic.partitions {
        if let Some((start, end)) = row.start_offset.zip(row.end_offset).filter(|(start, end)| start > end) {
            errors.push(PasteError::StartAfterEnd { topic: name.clone(), partition: row.id, start, end });
        }
    }

    // Dumps may overlap, but two different keys at one offset must come from two topics.
    let mut keys_by_offset = HashMap::default();
    topic.records.retain(|&DumpRecord { partition, offset, ref key, .. }| {
        let Some(offset) = offset else { return true };
        let Some(previous_key) = keys_by_offset.insert((partition, offset), key.clone()) else { return true };
        if previous_key != *key {
            errors.push(PasteError::ConflictingKeys { topic: name.clone(), partition, offset });
        }
        false
    });

    if let Some(count) = topic.partition_count.take_if(|count| *count < topic.at_least_partitions) {
        let partition = topic.at_least_partitions - 1;
        errors.push(PasteError::PartitionOutOfRange { topic: name.clone(), count, partition });
    }
    // This check visits every partition id, so the cap bounds its cost for a paste of many sparse topics.
    if errors.len() < MAX_DIAGNOSTICS {
        errors.extend(topic.find_missing_end_offsets());
    }
}
