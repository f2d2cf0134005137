//! The wording of the `version` and `compaction` drills.

use super::Drill;
use crate::format::format_list;
use crate::practice::drill::storage::{
    CompactionQuestion, CompactionRule, GC_DELETES_SECONDS, KeyedRecord, VersionQuestion,
};
use crate::prelude::*;

pub fn write_version(drill: &mut Drill, question: VersionQuestion) {
    drill.scenario = question.build_scenario();
    let VersionQuestion { stored, incoming, elapsed_seconds, is_deleted, .. } = question;
    let (version_type, rule) =
        if question.accepts_equal { ("external_gte", "an equal or higher") } else { ("external", "only a higher") };
    let operator = ["<", "=", ">"][usize::from(incoming >= stored) + usize::from(incoming > stored)];
    let decision = if question.is_accepted { "accepted" } else { "refused" };
    drill.context = format!(
        "A connector sends each record’s offset to Elasticsearch as its version, of type `{version_type}`. A \
         listing was {} from partition 0, offset {stored}. The topic grows and the key moves. After \
         {elapsed_seconds} seconds, a newer write arrives from partition 1, offset {incoming}.",
        if is_deleted { "deleted by a record" } else { "last written" }
    );
    drill.question = "What does the index do with the write?".into();
    let gc_period = format!("for {GC_DELETES_SECONDS} seconds");
    drill.solution = match question.is_delete_expired {
        true => vec![
            format!("The index remembers a delete’s version {gc_period}, and {elapsed_seconds} have passed."),
            "It holds nothing to compare with, so any version is accepted.".into(),
        ],
        false => vec![
            match is_deleted {
                true => format!("The index still holds version {stored}: it remembers a delete {gc_period}."),
                false => format!("The index holds version {stored}."),
            },
            format!("`{version_type}` accepts {rule} version."),
            format!("`incoming {incoming} {operator} stored {stored}`, so it is {decision}."),
        ],
    };
    drill.label_next_step(
        if is_deleted { "The delete" } else { "The old write" },
        "The record takes offset {offset} of partition {partition}. The index now holds version {storedVersion}.",
    );
    drill.label_next_step(
        "The new write",
        "The new write takes offset {offset} of partition {partition}, and is [accepted](#accepted) as version {storedVersion}.",
    );
    drill.override_last_caption(
        "rejected",
        "The new write takes offset {offset} of partition {partition}. It is [refused](#rejected): the index holds {storedVersion}.",
    );
    add_version_options(drill, &question);
}

fn add_version_options(drill: &mut Drill, question: &VersionQuestion) {
    let VersionQuestion { stored, incoming, .. } = *question;
    let format_acceptance = |version| format!("Accepts it, as version {version}");
    let (acceptance, rejection) = (format_acceptance(incoming), "Refuses it, as a version conflict");
    if question.is_delete_expired {
        drill.add_option(acceptance, "The delete has been forgotten, so there is no version to beat.");
        let explanation = "A delete does not block writes for ever. After `index.gc_deletes` its version is forgotten.";
        drill.add_option(rejection, explanation);
    } else if question.is_accepted {
        drill.add_option(acceptance, "The index compares numbers. It knows nothing of partitions.");
        let explanation = match incoming == stored {
            true => "`external` would refuse an equal version, but `external_gte` takes it.",
            false => "A change of partition is no reason to refuse. The index sees only the number, and it is higher.",
        };
        drill.add_option(rejection, explanation);
    } else {
        let explanation = "The write is newer, but its number does not beat the stored one. Offsets are not versions.";
        drill.add_option(rejection, explanation);
        let explanation = match (incoming == stored, question.is_deleted) {
            (true, _) => "Equal is not enough for `external`. It must be higher.",
            (_, true) => "The document is gone, but the index still remembers the delete’s version.",
            _ => "The last write to arrive does not win here. The higher number does.",
        };
        drill.add_option(acceptance, explanation);
    }
    let explanation = "The index adds one only when no version is sent. An external version is stored as it comes.";
    drill.add_option(format_acceptance(question.internal_version()), explanation);
    let explanation = "The index has no queue and expects no sequence. It decides on each write at once.";
    drill.add_option("Holds it until earlier offsets arrive", explanation);
}

fn format_records(records: Vec<KeyedRecord>) -> String {
    format_list(records.iter().map(|record| format!("`{}`", record.to_label())))
}

pub fn write_compaction(drill: &mut Drill, question: CompactionQuestion) {
    use CompactionRule::*;
    drill.scenario = question.build_scenario();
    drill.context = format!(
        "A compacted topic grew from one partition to two, and the key `{}` moved. A `null` value is a tombstone. \
         Compaction now runs over every record, for the first time.",
        question.moved_key
    );
    drill.question = "Which records are left?".into();
    drill.solution.push("Compaction takes one partition at a time, and keeps each key’s last record there.".into());
    for partition in 0..2 {
        let is_in_partition = |record: &KeyedRecord| record.partition == partition;
        drill.logs.push(question.records.iter().copied().filter(is_in_partition).map(KeyedRecord::to_label).collect());
        let kept = question.list_kept_records(Correct).into_iter().filter(is_in_partition);
        drill.solution.push(format!("Partition {partition} keeps {}.", format_records(kept.collect())));
    }
    drill.label_next_step("One partition", "{held} records are written to the only partition.");
    let caption =
        "The topic grows, and [{key}](#followed) moves to partition {partition}. Its old records stay behind.";
    drill.label_next_step("Grow", caption);
    let caption =
        "{held} of {records} records are left, at their old offsets. [{key}](#followed) has one in each partition.";
    drill.label_next_step("Compact", caption);
    drill.set_panels(&["logs"], &[]);

    let mut add_option = |rule, text| drill.add_option(format_records(question.list_kept_records(rule)), text);
    add_option(Correct, "The key that moved survives in both partitions, so a replay sees its old value too.");
    add_option(
        AcrossPartitions,
        "That keeps one record for each key in the whole topic. Compaction never looks across partitions.",
    );
    add_option(
        DropsTombstones,
        "That drops the tombstone at once. It stays for `delete.retention.ms`, a day, so that readers see the delete.",
    );
    add_option(
        KeepsFirst,
        "That keeps each key’s first record, as if later ones were duplicates. Compaction keeps the last.",
    );
    add_option(KeepsAll, "That keeps everything until it is old. Retention goes by age; compaction goes by key.");
}
