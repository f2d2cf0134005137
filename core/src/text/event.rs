//! The wording of commands and events in the event log.

use crate::elastic::RangeEvent;
use crate::format::{format_count, format_duration, format_thousands, truncate_text};
use crate::kafka::{NameId, Record};
use crate::prelude::*;
use crate::scenario::{Command, Write};
use crate::simulation::{Event, World};
use crate::sink::{IndexOutcome, ProcessOutcome};
use crate::template::queries::{format_log_name, format_record_value};
use crate::template::{Span, Tone};

/// If more events than this are about single records, none of them is described.
const MAX_ROUTINE_EVENTS: usize = 8;

/// The number of characters after which a command's field list is truncated.
const MAX_FIELD_LIST_CHARS: usize = 120;

/// Returns `command` as a short imperative phrase.
pub fn describe_command(command: &Command) -> String {
    let format_member = |member: &Option<String>| truncate_text(member.as_deref().unwrap_or("a consumer"));
    let format_row =
        |write: &Write| truncate_text(write.entity.as_deref().or(write.key.as_deref()).unwrap_or_default());
    match command {
        Command::Write(write) if write.key.is_none() => format!("Write {} with no key", format_row(write)),
        Command::Write(write) => format!("Write {}", format_row(write)),
        Command::Delete(write) => format!("Delete {}", format_row(write)),
        Command::Poison(write) => format!("Write a poison record for {}", format_row(write)),
        Command::Rounds(rounds) => match (format_count(rounds.keys, "key", "keys"), rounds.count) {
            (keys, 1) => format!("Write {keys}"),
            (keys, count) => format!("Write {keys}, {} times", format_thousands(count)),
        },
        Command::Traffic(traffic) => {
            format!("Send {} a second for {}", format_records(traffic.rate), format_duration(traffic.seconds.into()))
        }
        Command::Wait(wait) if wait.ms < 1000 => format!("Wait {} ms", wait.ms),
        Command::Wait(wait) => format!("Wait {}", format_duration((wait.ms / 1000).into())),
        Command::Grow(grow) => format!("Grow to {}", format_partitions(grow.to)),
        Command::Drain(_) => "Deliver to the index".into(),
        Command::Consume(_) => "Read what is waiting".into(),
        Command::Join(_) => "Add a consumer".into(),
        Command::Leave(target) => format!("Stop {}", format_member(&target.member)),
        Command::CrashConsumer(target) => format!("Crash {}", format_member(&target.member)),
        Command::SetConsumer(settings) => {
            format!("Let {} read {} a second", format_member(&settings.member), format_records(settings.speed))
        }
        Command::CrashBroker(target) => format!("Crash broker {}", target.broker),
        Command::StallBroker(target) => format!("Stall broker {}", target.broker),
        Command::StartBroker(target) => format!("Bring broker {} back", target.broker),
        Command::Split(split) => match (split.range, &split.key) {
            (Some(range), _) => format!("Split {range}"),
            (None, Some(key)) => format!("Split the range of {}", truncate_text(key)),
            (None, None) => format!("Split at {}", format_thousands(split.at.unwrap_or(0))),
        },
        Command::Merge(merge) => format!("Merge {} and {}", merge.ranges[0], merge.ranges[1]),
        _ => format_op(command.op()) + &format_field_list(command),
    }
}

/// Formats a camel case `op` in sentence case: `replaceIndex` as `Replace index`.
fn format_op(op: &str) -> String {
    let separate_word = |letter: char| letter.is_ascii_uppercase().then_some(' ').into_iter().chain([letter]);
    let words: String = op.chars().flat_map(separate_word).collect();
    words[..1].to_ascii_uppercase() + &words[1..].to_ascii_lowercase()
}

/// Lists the fields that `command` sets, with their stored names and values: ` (name: app, speed: 5)`. Returns an empty
/// string if it sets none.
fn format_field_list(command: &Command) -> String {
    let json = serde_json::to_string(command).unwrap_or_default();
    let Some((_op, fields)) = json.split_once(',') else { return String::new() };
    let fields: String = fields.replace(['"', '{', '}'], "").chars().take(MAX_FIELD_LIST_CHARS).collect();
    format!(" ({})", fields.replace(':', ": ").replace(',', ", "))
}

/// Returns at most `max_count` sentences about `events`, in order. Routine events, which are successful writes and
/// reads of single records, get only the sentences that other events leave unused.
pub fn describe_events(world: &World, events: &[Event], max_count: usize) -> Vec<Span> {
    let describe_and_classify = |event| {
        let tone = if is_failure(event) { Tone::Rejected } else { Tone::Plain };
        let is_single_record = matches!(event, Event::Produced(_) | Event::Delivered(_) | Event::Consumed { .. });
        Some((is_single_record && tone == Tone::Plain, Span { text: describe_event(world, event)?, tone }))
    };
    let mut sentences: Vec<_> = events.iter().filter_map(describe_and_classify).collect();
    let routine_count = sentences.iter().filter(|(is_routine, _)| *is_routine).count();
    let unused_count = max_count.saturating_sub(sentences.len() - routine_count);
    let mut routine_slots = 0..if routine_count > MAX_ROUTINE_EVENTS { 0 } else { unused_count };
    sentences.retain(|(is_routine, _)| !is_routine || routine_slots.next().is_some());
    sentences.into_iter().take(max_count).map(|(_, span)| span).collect()
}

fn is_failure(event: &Event) -> bool {
    match event {
        Event::Delivered(delivery) => delivery.response.outcome == IndexOutcome::Conflict,
        Event::Consumed { consumed, .. } => consumed.outcome.is_harmful(),
        Event::Elected { election, .. } => election.leader.is_none() || election.lost > 0,
        Event::Range(event) => matches!(event, RangeEvent::Finished { lost: 1.., .. }),
        Event::Recreated { .. } | Event::Expelled { .. } | Event::Skipped { .. } => true,
        Event::Stopped { .. } | Event::WriteFailed { .. } => true,
        _ => false,
    }
}

fn describe_event(world: &World, event: &Event) -> Option<String> {
    let format_key = |key: NameId| truncate_text(world.names().get(key));
    let format_record =
        |record: &Record| format!("{} ({})", format_key(record.entity), format_record_value(world, record));
    let format_group = |index: usize| match world.groups() {
        [_] => "The group".into(),
        groups => format!("Group {}", truncate_text(&groups[index].name)),
    };
    let format_log = |topic: usize, partition: u32| match world.topics() {
        [_] => format_log_name(world, topic, partition),
        topics => format!("{} {}", truncate_text(&topics[topic].name), format_log_name(world, topic, partition)),
    };
    Some(match event {
        Event::Produced(produced) => {
            let log = format_log(produced.topic, produced.partition);
            format!("Wrote {} to {log}, offset {}.", format_record(&produced.record), produced.offset.0)
        }
        Event::Delivered(delivery) if is_failure(event) => {
            let (version, stored) = (delivery.request.version?, delivery.response.stored);
            format!("The index rejected {}: version {version} against {stored}.", format_key(delivery.request.id))
        }
        Event::Delivered(delivery) => format!("The index accepted {}.", format_key(delivery.request.id)),
        Event::Grew { from, to, .. } => format!("{} added. No record moved.", format_partitions(to - from)),
        Event::Compacted { removed, .. } => format!("Compaction removed {}.", format_records(*removed)),
        Event::Recreated { .. } => "The topic is empty, and its offsets start again at 0.".into(),
        Event::Rewound { offsets, .. } => format!("{} will be delivered again.", format_records(*offsets)),
        Event::Padded { .. } | Event::IndexReplaced { .. } => return None,
        Event::Committed { .. } | Event::Joined { .. } | Event::Assigned { .. } | Event::Crashed { .. } => return None,
        Event::MetadataRefreshed { .. } | Event::HighWatermarkChanged { .. } => return None,
        Event::Range(event) => describe_range_event(world, event) + ".",
        Event::Consumed { group, consumed } => {
            let is_only_consumer = matches!(world.groups(), [group] if group.members.len() == 1);
            let subject = if is_only_consumer { "The reader".into() } else { format_group(*group) };
            let (record, log) = (format_record(&consumed.record), format_log(consumed.topic, consumed.partition));
            let again = if consumed.duplicate { " again" } else { "" };
            let (separator, effect) = match consumed.outcome {
                ProcessOutcome::Applied => ("", ""),
                ProcessOutcome::WentBack => (", and ", "went back to an older state"),
                effect => (": ", effect.label()),
            };
            format!("{subject} read {record}{again} from {log}{separator}{effect}.")
        }
        Event::Expelled { member, .. } => {
            format!("Consumer {} stopped answering, and is out of the group.", truncate_text(member))
        }
        Event::Rebalanced { group, outcome, .. } => {
            let moved = if outcome.moved == 0 { "no partition".into() } else { format_partitions(outcome.moved) };
            let replayed = match outcome.replayed {
                0 => String::new(),
                count => format!(", and {} will be read again", format_records(count)),
            };
            format!("{} rebalanced: {moved} changed owner{replayed}.", format_group(*group))
        }
        &Event::Skipped { group, topic, partition, records } => {
            format!("{} skipped {} in {}.", format_group(group), format_records(records), format_log(topic, partition))
        }
        Event::Stopped { group, reason } => format!("{} stopped: {reason}", format_group(*group)),
        Event::WriteFailed { topic, partition, entity, error } => {
            format!("Could not write {} to {}: {}.", format_key(*entity), format_log(*topic, *partition), error.name())
        }
        Event::Elected { topic, partition, election } => {
            let (log, lost) = (format_log(*topic, *partition), format_records(election.lost));
            match (election.leader.map(|index| index + 1), election.lost_acknowledged) {
                (None, _) => format!("{log} has no leader, and is offline."),
                (Some(broker), _) if election.lost == 0 => format!("Broker {broker} now leads {log}."),
                (Some(broker), acked) => format!("Broker {broker} now leads {log}: {lost} lost, {acked} acknowledged."),
            }
        }
    })
}

/// Returns one sentence about `event`, without a full stop.
pub fn describe_range_event(world: &World, event: &RangeEvent) -> String {
    let format_group = |index: &usize| truncate_text(&world.groups()[*index].name);
    let format_producer = |index: &usize| truncate_text(&world.producers()[*index].name);
    match event {
        RangeEvent::Resharded { parents, children, by_policy, .. } => {
            let parents: Vec<_> = parents.iter().map(|parent| format!("{parent}")).collect();
            let verb = if parents.len() == 1 { "split" } else { "merged" };
            let children: Vec<_> = children.iter().map(|(child, bounds)| format!("{child} ({bounds})")).collect();
            let cause = if *by_policy { ", by the policy" } else { "" };
            format!("{} {verb} into {}{cause}", parents.join(" and "), children.join(" and "))
        }
        RangeEvent::Refused { producer, range, records } => {
            let records = format_records(*records);
            format!("{range} is sealed and refused {records} from {}, which fetched the map", format_producer(producer))
        }
        RangeEvent::Regrouped { producer, records } => {
            format!("{} sorted {} into new batches", format_producer(producer), format_records(*records))
        }
        RangeEvent::Expired { range, .. } => format!("{range} expired"),
        RangeEvent::Started { group, range, entities: 0 } => format!("{} started {range}", format_group(group)),
        RangeEvent::Started { group, range, entities } => {
            let keys = format_count(*entities, "key", "keys");
            format!("{} started {range} with the state of {keys}", format_group(group))
        }
        RangeEvent::Finished { group, range, lost: 0 } => format!("{} finished {range}", format_group(group)),
        RangeEvent::Finished { group, range, lost } => {
            format!("{} gave up on {range}: {} expired unread", format_group(group), format_records(*lost))
        }
        RangeEvent::Checkpointed { group, name } => {
            format!("{} saved checkpoint “{}”", format_group(group), truncate_text(name))
        }
        RangeEvent::Restored { group, name } => {
            format!("{} went back to checkpoint “{}”", format_group(group), truncate_text(name))
        }
    }
}

fn format_records(count: impl Into<u64>) -> String {
    format_count(count, "record", "records")
}

fn format_partitions(count: u32) -> String {
    format_count(count, "partition", "partitions")
}
