//! Partitions as columns whose fill is the end offset, and the wires that lead to them.

use std::fmt::Write;

use partition_lab_core::format::{format_compact, format_count};
use partition_lab_core::scene::{Content, LogEntry, PartitionModel, TopicModel};
use yew::{Html, html};

use super::labels::{format_content, render_key_shape};
use super::{Diagram, Selection};
use crate::widgets::compute_per_mille;

const MAX_DRAWN_TOPICS: usize = 3;
/// With more partitions than this, each is a heat cell instead of a column.
const MAX_COLUMNS: usize = 48;
/// The width of an open partition, per mille of its topic. `.pl-column[data-open]` has the same value.
const OPEN_WIDTH: usize = 440;

/// Returns the `data-anchor` of a column.
pub(super) fn format_column_anchor(topic: usize, partition: u32) -> String {
    format!("partition-{topic}-{partition}")
}

/// Returns whether most offsets have no record, because of compaction, retention or padding.
fn is_sparse(partition: &PartitionModel) -> bool {
    partition.record_count * 2 < partition.end_offset
}

impl Diagram<'_> {
    fn list_topics(&self) -> &[TopicModel] {
        &self.model.topics[..self.model.topics.len().min(MAX_DRAWN_TOPICS)]
    }

    fn is_open(&self, partition: &PartitionModel) -> bool {
        self.shows("log") && !partition.tail.is_empty()
    }

    pub(super) fn render_topics(&self) -> Html {
        let topics = self.playback.bounds().into_iter().chain([&self.model]).flat_map(|model| &model.topics);
        let max_offset = topics.flat_map(|topic| &topic.partitions).map(|partition| partition.end_offset).max();
        let is_playing = self.time_ms < self.playback.duration_ms();
        let note = match (self.playback.records_per_marker(), self.playback.compute_speedup()) {
            (count @ 2.., speedup @ 2..) if is_playing => format!("{speedup}× speed, 1 in {count} drawn"),
            (count @ 2.., _) if is_playing => format!("1 marker ≈ {count} records"),
            (_, speedup @ 2..) if is_playing => format!("{speedup}× speed"),
            _ if self.list_topics().iter().any(|topic| topic.partitions.len() > MAX_COLUMNS) => "shade = offset".into(),
            _ if self.list_topics().iter().flat_map(|topic| &topic.partitions).any(is_sparse) => {
                "pale = few records".into()
            }
            _ => "height = offset".into(),
        };
        html! {
            <div class="pl-kafka" data-part="kafka">
                <div class="pl-wires">{ self.render_wires() }<span>{ "Kafka partitions" }</span><span>{ note }</span></div>
                <div class="pl-logs">
                    for (index, topic) in self.list_topics().iter().enumerate() {
                        { self.render_topic(index, topic, max_offset.unwrap_or(0)) }
                    }
                </div>
            </div>
        }
    }

    fn render_wires(&self) -> Html {
        let (topics, placement) = (self.list_topics(), self.model.producers[0].placement);
        let [mut idle_path, mut active_path] = [String::new(), String::new()];
        for (topic_index, topic) in topics.iter().enumerate().filter(|(_, topic)| topic.partitions.len() <= MAX_COLUMNS)
        {
            let (count, open_index) =
                (topic.partitions.len(), topic.partitions.iter().position(|item| self.is_open(item)));
            let compute_edge = |index: usize| match open_index.filter(|_| count > 1) {
                Some(open) if index > open => OPEN_WIDTH + (index - 1) * (1000 - OPEN_WIDTH) / (count - 1),
                Some(_) => index * (1000 - OPEN_WIDTH) / (count - 1),
                None => index * 1000 / count,
            };
            for index in 0..count {
                let x = (topic_index * 1000 + compute_edge(index).midpoint(compute_edge(index + 1))) / topics.len();
                let is_active =
                    placement.is_some_and(|item| (item.topic, item.partition as usize) == (topic_index, index));
                let path = if is_active && !self.shows("unexplained") { &mut active_path } else { &mut idle_path };
                _ = write!(path, "M500 0C500 70 {x} 30 {x} 100");
            }
        }
        let hue = placement.map(|placement| super::labels::get_key_hue(self.playback, placement.key));
        html! {
            <svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true">
                <path d={idle_path} /><path d={active_path} data-hue={hue} />
            </svg>
        }
    }

    fn render_topic(&self, topic_index: usize, topic: &TopicModel, max_offset: u64) -> Html {
        let count = topic.partitions.len();
        let density = match count * self.list_topics().len() {
            _ if count > MAX_COLUMNS => "cells",
            ..=12 => "full",
            13..=30 => "narrow",
            _ => "thin",
        };
        let (original, added) = topic.partitions.split_at(count.min(topic.original_partition_count as usize));
        let summarize = |partitions: &[PartitionModel], name: &str| {
            let offsets = || partitions.iter().map(|partition| partition.end_offset);
            let [min, max] = [offsets().min()?, offsets().max()?].map(format_compact);
            let range = if min == max { min } else { format!("{min}–{max}") };
            Some(format!("{} {name}at offset {range}", partitions.len()))
        };
        let followed = topic.partitions.iter().position(|partition| !partition.tail.is_empty());
        let onclick =
            self.select_on_click(followed.unwrap_or(0), move |index| Selection::Partition(topic_index, index));
        let label = format!("Inspect the {} of {}", format_count(count as u64, "partition", "partitions"), topic.name);
        html! {
            <div class="pl-log" data-density={density}>
                <button type="button" class="pl-partitions" title={label} {onclick}>
                    for index in 0..count { { self.render_column(topic_index, topic, index, max_offset) } }
                </button>
                <p class="pl-offset-summary">
                    <span>{ summarize(original, if added.is_empty() { "partitions " } else { "old " }) }</span>
                    <span data-added="">{ summarize(added, "new ") }</span>
                </p>
            </div>
        }
    }

    fn render_column(&self, topic_index: usize, topic: &TopicModel, index: usize, max_offset: u64) -> Html {
        let (partition, count) = (&topic.partitions[index], topic.partitions.len());
        // The top of the column is left for its name.
        let compute_height = |offset| compute_per_mille(offset, max_offset) * 78 / 1000 + u32::from(offset > 0) * 2;
        let (height, lag_height) = (compute_height(partition.end_offset), compute_height(partition.sink_lag));
        let [y, fill, lag] = [100 - height, height, lag_height].map(|percent| format!("{percent}%"));
        let has_moved = || topic.partitions.iter().filter(|other| other.followed_offset.is_some()).count() > 1;
        let is_pinned = || {
            !self.shows("log")
                && (self.is_about_followed_key() || self.time_ms >= self.playback.outcome_ms() && has_moved())
        };
        let text_anchor = match index * 8 / count {
            _ if count <= 6 => "middle",
            0 => "start",
            7 => "end",
            _ => "middle",
        };
        html! {
            <span class="pl-column" aria-hidden="true" data-index={index.to_string()} data-open={self.is_open(partition).then_some("")}
                data-added={(index >= topic.original_partition_count as usize).then_some("")}>
                <span class="pl-column-body" data-name={format!("P{index}")} data-anchor={format_column_anchor(topic_index, index as u32)}>
                    <svg aria-hidden="true">
                        <rect y={y.clone()} width="100%" height={fill} data-compacted={is_sparse(partition).then_some("")}
                            fill-opacity={(count > MAX_COLUMNS).then(|| format!("{height}%"))} />
                        <rect class="pl-backlog" y={y.clone()} width="100%" height={lag} />
                        if let Some(offset) = partition.followed_offset.filter(|_| is_pinned()) {
                            <text x="50%" {y} dy="-0.3em" text-anchor={text_anchor} data-current={(!partition.tail.is_empty()).then_some("")}>
                                { format!("◆ {offset}") }
                            </text>
                        }
                    </svg>
                    if self.is_open(partition) {
                        <span class="pl-tail">{ for partition.tail.iter().rev().map(|entry| self.render_entry(entry)) }</span>
                    } else if self.shows("moved") && topic_index == 0 {
                        <span class="pl-residents">{ self.render_resident_keys(index as u32) }</span>
                    }
                </span>
                <span class="pl-end-offset">{ format_compact(partition.end_offset) }</span>
            </span>
        }
    }

    fn render_entry(&self, entry: &LogEntry) -> Html {
        let is_gap = entry.content == Content::Absent;
        html! {
            <span data-unread={entry.is_unread.then_some("")} data-gap={is_gap.then_some("")}>
                <b>{ entry.offset }</b>
                <span>{ entry.key.map(|key| render_key_shape(self.playback, key)) }</span>
                <span>{ if is_gap { "removed" } else { format_content(&entry.content) } }</span>
            </span>
        }
    }

    /// Renders the keys that the resize assigns to `partition`. Each slides in from its previous partition.
    fn render_resident_keys(&self, partition: u32) -> Html {
        let keys = self.playback.keys().iter().enumerate();
        let render_key = |(index, before, is_moved): (usize, u32, bool)| {
            html! {
                <span key={format!("{}-{index}", self.generation)} data-motion="remap" data-moved={is_moved.then_some("")}
                    data-from={format_column_anchor(0, before)} data-start={self.playback.get_remap_start_ms(index).to_string()}
                    data-duration={partition_lab_core::scene::REMAP_MS.to_string()}>
                    { render_key_shape(self.playback, index) }
                </span>
            }
        };
        keys.filter_map(|(index, key)| {
            let (before, after) = key.partitions?;
            (after == partition).then_some((index, before, key.is_moved()))
        })
        .map(render_key)
        .collect()
    }
}
