//! Lists the sentences that are true of a run. It reads logs, rows and index entries, and uses no fact, template
//! condition, `KeyObservation` or `TrialVerdict`.

use std::collections::BTreeSet;

use partition_lab_core::World;
use partition_lab_core::experiment::{ExperimentRunner, FixTiming, Stress, StressSet, Trial};
use partition_lab_core::format::{format_count, format_thousands};
use partition_lab_core::kafka::{NameId, Record, Route};
use partition_lab_core::scenario::{Command, DrainOrder};
use partition_lab_core::simulation::{Delivery, Event, Timeline, TraceOptions};
use partition_lab_core::sink::{IndexEntry, IndexOutcome, VersionSource, WriteMethod};

/// Appends each formatted sentence whose condition holds.
macro_rules! push_if {
    ($sentences:ident; $($condition:expr => $($text:expr),+;)*) => {
        $(if $condition { $sentences.push(format!($($text),+)); })*
    };
}

fn get_entry(world: &World, key: NameId) -> IndexEntry {
    world.sinks()[0].index.entry(key, world.now_ms())
}

fn is_wrong(world: &World, key: NameId) -> bool {
    let row = world.source().row(key).unwrap();
    get_entry(world, key).document() != (!row.deleted).then_some(row.sequence)
}

/// Returns every record in the topic, after its partition, its offset and whether it is unread.
fn list_records(world: &World) -> impl Iterator<Item = (usize, u64, bool, &Record)> {
    world.cluster().partitions(0).enumerate().flat_map(move |(partition, (id, log))| {
        let position = world.sinks()[0].positions.next(id);
        log.read(log.start()).map(move |(offset, record)| (partition, offset.0, offset >= position, record))
    })
}

/// Returns the true sentences about a step that ran `commands`, emitted `events` and turned `before` into `after`.
pub fn list_true_sentences(before: &World, after: &World, commands: &[Command], events: &[Event]) -> Vec<String> {
    let sentences = [
        describe_commands(before, after, commands, events),
        describe_key(before, after),
        describe_deliveries(before, after, events),
        describe_index(after),
    ];
    sentences.concat()
}

fn describe_commands(before: &World, after: &World, commands: &[Command], events: &[Event]) -> Vec<String> {
    let (old_count, new_count) = (before.topics()[0].partitions(), after.topics()[0].partitions());
    let growth = format!("the topic grows from {} to {new_count}", format_count(old_count, "partition", "partitions"));
    let live_rows = || before.source().rows().filter(|(_, row)| !row.deleted);
    let is_edited =
        |count| live_rows().all(|(key, row)| after.source().row(key).unwrap().revision.0 == row.revision.0 + count);
    let (sink, request_count) =
        (&after.sinks()[0], after.sinks()[0].metrics.requests - before.sinks()[0].metrics.requests);
    let held_count = list_records(before).count() as u64;
    let held = format_count(held_count, "record", "records");
    let is_drained = list_records(after).all(|(_, _, is_unread, _)| !is_unread);
    let has_order =
        |order| commands.iter().any(|command| matches!(command, Command::Drain(drain) if drain.order == Some(order)));
    let has_new_index = events.contains(&Event::IndexReplaced { sink: 0 });
    let is_replayed = has_new_index && request_count == held_count;
    let is_reingested =
        before.topics()[0].logs[0] != after.topics()[0].logs[0] && list_records(after).count() == live_rows().count();
    let end_offsets = after.cluster().end_offsets(0);
    let is_level = |first: u32| end_offsets[first as usize..].iter().all(|end| Some(end) == end_offsets.iter().max());
    let filler_count = end_offsets.iter().sum::<u64>().saturating_sub(before.cluster().end_offsets(0).iter().sum());
    // The last resize doubled the count, or else it was the first resize.
    let first_new_partition = match after.topics()[0].epoch {
        1 => after.topics()[0].original_partitions,
        _ => new_count / 2,
    } as usize;
    let has_unread = |world, is_new| {
        list_records(world)
            .any(|(partition, _, is_unread, _)| is_unread && (partition >= first_new_partition) == is_new)
    };
    let last_sequence = before.source().last_sequence();
    let new_records =
        || list_records(after).map(|(.., record)| record).filter(|record| record.sequence > last_sequence);
    let is_newest = |record: &&Record| after.source().row(record.entity).unwrap().sequence == record.sequence;
    let is_early = |record: &&Record| i64::from(record.time) == i64::from(after.now_ms()) - 2000;
    // 250 of the 1,000 keys, or 200 of the 900 that the first deletes leave.
    let has_early_timestamps = (200..=250).contains(&new_records().filter(is_newest).filter(is_early).count());
    let round_count = commands.len() as u32;
    let has_changes = new_records().count() == live_rows().count() * commands.len();
    let has_stale_producer = after.producers().iter().any(|producer| producer.known_partitions(0) < new_count);
    let has_no_tombstones = list_records(after).all(|(.., record)| !record.is_tombstone());

    let mut sentences = Vec::new();
    push_if! { sentences;
        is_edited(1) && is_drained => "Every live listing is edited once, and then {growth}.";
        is_edited(1) && request_count == 0 => "The connector stops reading for one round of edits, and then {growth}.";
        is_edited(1) => "Every live listing is edited once more.";
        is_edited(60) => "Every live listing is edited 60 more times.";
        is_edited(90) => "Every live listing is edited 90 more times.";
        sink.write_method == WriteMethod::Upsert => "The connector switches to write.method=upsert.";
        sink.write_method == WriteMethod::Upsert && sink.version_source == VersionSource::Offset
            => "An edit now has no version, but a delete still has its offset as the version.";
        is_drained => "The connector first delivers any unread records, which lack the header.";
        sink.version_source == VersionSource::Revision => "Then it takes the row’s edit count as the version.";
        sink.version_source == VersionSource::Sequence => "Then it takes the database’s log position as the version.";
        sink.version_source == VersionSource::Sequence
            => "Every new change will have a version above {}.", format_thousands(last_sequence.0);
        is_level(after.topics()[0].original_partitions)
            => "Filler records raise each new partition to the highest end offset.";
        is_level(0) => "Filler records raise every partition to the highest end offset.";
        true => "That takes {}.", format_count(filler_count, "filler record", "filler records");
        has_changes => "Sellers edit or delete listings.";
        has_changes && has_stale_producer => "One of the producers has stale metadata.";
        has_changes && after.now_ms() - before.now_ms() == (round_count - 1) * 1000
            => "Two changes to each listing have the same timestamp.";
        has_early_timestamps => "A quarter of the keys get a timestamp that is 2 seconds early.";
        has_order(DrainOrder::Written) && is_drained
            => "The connector sends the records to the index in the order in which they were written.";
        has_unread(after, false) && !has_unread(after, true) => "The connector reads the new partitions before the old ones.";
        !has_unread(before, true) && is_drained => "The connector now reads the old partitions.";
        sink.index.gc_deletes_ms == 60_000
            => "The index keeps the version of a deleted document for index.gc_deletes, which is 60 seconds.";
        is_replayed && has_order(DrainOrder::LowestFirst)
            => "The connector reads all {held} into an empty index, old partitions first.";
        is_replayed && has_order(DrainOrder::HighestFirst)
            => "The connector reads all {held} into an empty index, new partitions first.";
        is_replayed => "The connector reads the remaining {held} into an empty index.";
        is_reingested => "Every live listing is sent through an empty topic into {} index.",
            if has_new_index { "an empty" } else { "the old" };
        has_one_record_per_key_and_partition(after) => "Compaction keeps a key’s last record in each partition.";
        has_no_tombstones && after.topics()[0].delete_retention_ms == 86_400_000
            => "It drops a tombstone after delete.retention.ms, which is one day.";
    }
    sentences
}

fn has_one_record_per_key_and_partition(world: &World) -> bool {
    let mut seen = BTreeSet::new();
    list_records(world).all(|(partition, _, _, record)| seen.insert((partition, record.entity)))
}

fn describe_key(before: &World, after: &World) -> Vec<String> {
    let id = after.followed().unwrap();
    let (key, row) = (after.names().get(id), after.source().row(id).unwrap());
    let mut records: Vec<_> = list_records(after).filter(|(.., record)| record.entity == id).collect();
    records.sort_by_key(|(.., record)| record.sequence);
    let Ok(Route::Hash(hash)) = after.producers()[0].route(Some(key)) else { panic!("{key} is not hashed") };
    let next_partition = hash % after.topics()[0].partitions();
    let next_offset = format_thousands(after.cluster().end_offsets(0)[next_partition as usize]);
    let is_written = before.source().row(id) != Some(row);

    let mut sentences = vec![
        format!("That key hashes to partition {next_partition}, whose next offset is {next_offset}."),
        format!("That row’s next change will have version {}.", row.revision.0 + 1),
        match get_entry(after, id).stored() {
            Some((version, _)) => format!("The index holds version {} for {key}.", version.format_with_epoch()),
            None => format!("The index holds no version for {key}."),
        },
    ];
    push_if! { sentences;
        row.deleted && !is_written => "{key} was deleted earlier, so it gets no new record.";
        !row.deleted || records.is_empty() => "{key} has a record in {}.", format_count(records.len() as u64, "partition", "partitions");
    }
    let has_lost_tombstone = row.deleted && records.iter().all(|(.., record)| !record.is_tombstone());
    for &(partition, offset, is_unread, record) in &records {
        let (offset, is_newest) = (format_thousands(offset), record.sequence == row.sequence);
        let change = if record.is_tombstone() { "The delete" } else { "The edit" };
        push_if! { sentences;
            is_newest && is_written => "{change} of {key} goes to partition {partition}, at offset {offset}.";
            record.revision.0 + 1 == row.revision.0 => "Its previous record is in partition {partition}, at offset {offset}.";
            is_newest && is_unread => "The newest record of {key} is still unread, in partition {partition}.";
            has_lost_tombstone => "The tombstone of {key} is gone, but an old edit remains in partition {partition}.";
        }
    }
    sentences
}

/// A sentence about a request counts as true only if it also agrees with the state in which the step leaves the key.
fn describe_deliveries(before: &World, after: &World, events: &[Event]) -> Vec<String> {
    let id = after.followed().unwrap();
    let (key, row, is_wrong) = (after.names().get(id), after.source().row(id).unwrap(), is_wrong(after, id));
    let newest = after.followed_trace().delivery.filter(|&delivery| Some(delivery) != before.followed_trace().delivery);
    let emitted =
        events.iter().filter_map(|event| if let Event::Delivered(delivery) = event { Some(*delivery) } else { None });
    let deliveries: Vec<_> = emitted.chain(newest).filter(|delivery| delivery.request.id == id).collect();

    let mut sentences = Vec::new();
    push_if! { sentences;
        deliveries.is_empty() => "No record of {key} arrives in this step.";
        deliveries.is_empty() && is_wrong => "No record of {key} arrives, so its document stays wrong.";
    }
    for Delivery { request, response, .. } in deliveries {
        let is_latest = request.content == row.sequence;
        let change = if !is_latest {
            "An old edit"
        } else if row.deleted {
            "The delete"
        } else {
            "The edit"
        };
        let is_accepted = response.outcome != IndexOutcome::Conflict && is_latest != is_wrong;
        let is_duplicate = response.before.document() == Some(request.content);
        let is_rejected = response.outcome == IndexOutcome::Conflict && (is_wrong || !is_latest || is_duplicate);
        let (sent, stored) = (request.version, response.before.stored().map(|(version, _)| version));
        let [sent_text, stored_text] =
            [sent, stored].map(|version| version.map_or_default(|version| version.format_with_epoch()));
        push_if! { sentences;
            is_rejected && sent <= stored
                => "{change} of {key} is rejected: version {sent_text} is not above the stored {stored_text}.";
            is_accepted && stored.is_some() && sent >= stored
                => "{change} of {key} is accepted: version {sent_text} replaces the stored {stored_text}.";
            is_accepted && sent.is_some() && stored.is_none()
                => "{change} of {key} is accepted as version {sent_text}, because no version was stored.";
            is_accepted && sent.is_none()
                => "{change} of {key} is accepted, because the request has no version to compare.";
        }
    }
    sentences
}

fn describe_index(world: &World) -> Vec<String> {
    let wrong_rows: Vec<_> = world.source().rows().filter(|&(key, _)| is_wrong(world, key)).collect();
    let ghost_count = wrong_rows.iter().filter(|(_, row)| row.deleted).count() as u64;
    let stale_count = wrong_rows.len() as u64 - ghost_count;
    assert!(wrong_rows.iter().all(|&(key, _)| get_entry(world, key).document().is_some()), "a document is missing");
    let stale = format_count(stale_count, "stale listing", "stale listings");
    // Filler records count as lag, but a log does not store them.
    let logs = world.cluster().partitions(0);
    let unread_count: u64 = logs.map(|(id, log)| log.end().0 - world.sinks()[0].positions.next(id).0).sum();
    let has_marker = world.source().rows().any(|(key, _)| matches!(get_entry(world, key), IndexEntry::Marker { .. }));

    let mut sentences = vec![match (stale_count, ghost_count) {
        (0, 0) => "Search is right about every listing.".into(),
        (0, _) => format!("Search still finds {}.", format_count(ghost_count, "deleted listing", "deleted listings")),
        (_, 0) => format!("Search has {stale}."),
        _ => format!("Search has {stale} and {}.", format_count(ghost_count, "ghost", "ghosts")),
    }];
    push_if! { sentences;
        true => "The connector is {} behind.", format_count(unread_count, "record", "records");
        !has_marker => "The index has no delete markers left.";
    }
    sentences
}

/// Runs `trial` in a new world, and counts the documents that differ from their rows.
fn count_wrong_documents(trial: Trial) -> u64 {
    let mut scenario = trial.build_scenario();
    scenario.commands.extend(trial.build_steps().into_iter().flat_map(|step| step.commands));
    let timeline = Timeline::from_scenario(&scenario, TraceOptions::default()).unwrap();
    timeline.world().source().rows().filter(|&(key, _)| is_wrong(timeline.world(), key)).count() as u64
}

/// Returns the true sentences about the verdict of `trial`. A label counts as true only if it agrees with this run.
pub fn list_true_verdict_sentences(runner: &ExperimentRunner, trial: Trial) -> Vec<String> {
    let count_under = |stresses| count_wrong_documents(runner.create_trial(trial.fix, stresses));
    let (wrong_count, baseline_count) = (count_wrong_documents(trial), count_under(StressSet::EMPTY));
    let is_trap = baseline_count > 0 || count_under(Stress::Lag.into()) > 0;
    let wrong = format_count(wrong_count, "listing", "listings");
    let baseline = if baseline_count == 0 { "none".into() } else { format_thousands(baseline_count) };

    let mut sentences = Vec::new();
    if wrong_count > 0 {
        push_if! { sentences;
            true => "Verdict: {}.", if is_trap { "trap" } else { "fails here" };
            trial.stresses.is_empty() => "Even without stress it leaves {wrong} wrong.";
            true => "It leaves {wrong} wrong in this run, and {baseline} without stress.";
        }
        return sentences;
    }
    let failing: Vec<_> = Stress::ALL.into_iter().filter(|&stress| count_under(stress.into()) > 0).collect();
    let loses_deletes = |stress: &Stress| matches!(stress, Stress::ExpiredMarkers | Stress::Rebuild);
    let avoidable: Vec<_> = failing.iter().copied().filter(|stress| !loses_deletes(stress)).collect();
    let is_repair = trial.fix.timing() == FixTiming::AfterDamage;
    let prefix = "It leaves no listing wrong in this run,";
    push_if! { sentences;
        is_trap => "Verdict: passes here.";
        is_trap && baseline_count == 0 && !trial.stresses.contains(Stress::Lag) => "Verdict: trap under lag.";
        !is_trap && !failing.is_empty() => "Verdict: conditional.";
        !is_trap && !is_repair && avoidable.is_empty() => "Verdict: prevents.";
        !is_trap && is_repair && avoidable.iter().all(|&stress| stress == Stress::SecondResize) => "Verdict: repairs.";
        baseline_count > 0 => "{prefix} but it fails without stress.";
        avoidable.is_empty() => "{prefix} or under any one stress that keeps delete markers and tombstones.";
    }
    // Any non-empty subset of the failing stresses makes a true sentence.
    for mask in 1..1u32 << failing.len() {
        let selected = failing.iter().enumerate().filter(|(index, _)| mask >> index & 1 == 1);
        let mut labels: Vec<_> = selected.map(|(_, stress)| stress.label().to_lowercase()).collect();
        let last = labels.pop().unwrap();
        let list = if labels.is_empty() { last } else { format!("{} or {last}", labels.join(", ")) };
        sentences.push(format!(
            "{prefix} but it fails with {list}{}.",
            if trial.stresses.is_empty() { "" } else { " alone" }
        ));
    }
    sentences
}
