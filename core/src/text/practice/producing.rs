//! The wording of the `placement`, `movement` and `failover` drills.

use super::Drill;
use crate::practice::drill::producing::FailoverOutcome::{self, Lost, Offline, Readable, Rejected, Unacknowledged};
use crate::practice::drill::producing::{FailoverQuestion, MovementQuestion, PlacementQuestion};

pub fn write_placement(drill: &mut Drill, question: PlacementQuestion) {
    drill.scenario = question.build_scenario();
    let PlacementQuestion { ref key, hash, old_count, new_count, known_count, last_partition, .. } = question;
    let partition = question.compute_partition(known_count);
    let (metadata_state, resize_caption) = match known_count == old_count {
        true => ("has not yet fetched", "The topic grows to {to}. The producer has not noticed yet."),
        false => ("has fetched", "The topic grows to {to}, and the producer fetches the new count."),
    };
    drill.context = format!(
        "A topic has just grown from {old_count} partitions to {new_count}. A Java producer {metadata_state} the \
         new count. Its last record, for another key, went to partition {last_partition}. Now it sends a key that \
         it has sent before, `{key}`, whose hash is {hash}."
    );
    drill.question = "Where does the record land?".into();
    drill.solution = vec![
        format!("The producer picks the partition, and the count that it knows is {known_count}."),
        format!("`{hash} = {known_count} × {} + {partition}`", hash / known_count),
        format!("So `{hash} % {known_count} = {partition}`."),
    ];
    let caption = "With {from} partitions, [{key}](#followed) goes to `{hash} % {from} = {partition}`.";
    drill.label_next_step("Before", caption);
    drill.label_next_step("Grow", resize_caption);
    let caption = format!("[{{key}}](#followed) is sent again: `{{hash}} % {known_count} = {{partition}}`.");
    drill.label_next_step("Send again", &caption);
    drill.set_panels(&["producers", "logs"], &[]);

    let mut add_option = |partition, explanation| drill.add_option(format!("Partition {partition}"), explanation);
    let [old_partition, new_partition] = [old_count, new_count].map(|count| question.compute_partition(count));
    add_option(partition, "The partition is the hash’s remainder by the count that the producer knows.");
    add_option(new_partition, "That uses the new count. The broker knows it, but the producer chooses.");
    add_option(old_partition, "That is where the key used to go. Nothing remembers it: each record is hashed afresh.");
    add_option(question.next_partition, "That is the next one in turn. Records with a key never take turns.");
    add_option(old_count, "That is the first empty one. No broker balances keys: load plays no part.");
    add_option(last_partition, "That is where the last record went. Only records with no key stick to a partition.");
}

pub fn write_movement(drill: &mut Drill, question: MovementQuestion) {
    drill.scenario = question.build_scenario();
    let MovementQuestion { old_count, new_count, shares, moved_percent, .. } = question;
    let gcd = shares.stay;
    drill.context =
        format!("A topic with millions of evenly hashed keys grows from {old_count} partitions to {new_count}.");
    drill.question = "What share of the keys get a different partition?".into();
    drill.solution = vec![
        format!("A key stays when `hash % {old_count}` equals `hash % {new_count}`."),
        format!(
            "The greatest common divisor of {old_count} and {new_count} is {gcd}, so {gcd} in every {new_count} keys stay."
        ),
        format!("The rest move: `{} ÷ {new_count}` is {moved_percent}%.", shares.moved()),
    ];
    drill.label_next_step("Before", "{rows} keys are written to {from} partitions.");
    let caption = "With {to} partitions, {movedKeys} of them land somewhere new: {movedPercent}%. Over millions of \
                   keys it is {expectedMovedPercent}%.";
    drill.label_next_step("Grow and write again", caption);
    drill.set_panels(&["load"], &[]);

    let mut add_option = |percent, explanation| drill.add_option(format!("{percent}%"), explanation);
    add_option(moved_percent, "The share that stays is the greatest common divisor over the new count.");
    add_option(
        question.minimum_percent,
        "That is just enough to fill the new partitions, as consistent hashing would move. Kafka takes a remainder, \
         which also moves keys between old partitions.",
    );
    add_option(
        question.independent_percent,
        "That treats the new partition as a fresh draw. It is the same hash, and these counts share a divisor.",
    );
    add_option(0, "Stored records stay put, but keys do not. Nothing remembers where a key used to go.");
    add_option(100, "The count changes for every key, but some hashes leave the same remainder by both.");
}

pub fn write_failover(drill: &mut Drill, question: FailoverQuestion) {
    drill.scenario = question.build_scenario();
    let FailoverQuestion { min_insync_replicas, write_count, .. } = question;
    let (in_sync_count, outcome) = (question.in_sync_count(), question.compute_outcome());
    let (follower_failure, recovery) = match question.crash_count {
        0 => ("Both followers stop copying for a moment, but still count as in sync", ""),
        1 => ("One follower crashes, and the other copies each write at once", ""),
        _ => ("Both followers crash", ", and the followers come back"),
    };
    drill.context = format!(
        "A partition has three replicas, `min.insync.replicas={min_insync_replicas}`, and unclean election {}. \
         {follower_failure}. A producer with `acks={}` sends {write_count} records, with no retries. Then the \
         leader dies{recovery}.",
        if question.is_unclean_election { "on" } else { "off" },
        if question.is_acks_all { "all" } else { "1" },
    );
    drill.question = format!("What becomes of those {write_count} records?");
    let acknowledgement = match (outcome, question.is_acks_all) {
        (Rejected, _) => "That is below `min.insync.replicas`, so `acks=all` writes are refused.",
        (Unacknowledged, _) => "`acks=all` waits for the slow followers, so nothing is acknowledged.",
        (_, true) => "That meets the minimum, and all that are in sync have the writes, so they are acknowledged.",
        _ => "`acks=1` waits for the leader alone and ignores the minimum, so the writes are acknowledged.",
    };
    drill.solution = vec![
        format!("At the time of the writes, the in-sync set has {in_sync_count} of the 3 replicas."),
        acknowledgement.into(),
        explain_failover(&question, outcome).into(),
    ];
    let caption = format!("{follower_failure}. The in-sync set has {{inSync.0|replica|replicas}}.");
    drill.label_next_step("Followers in trouble", &caption);
    let caption = "Acknowledged: {acknowledged}. Waiting for an answer: {awaitingAck}. Refused: {failedWrites}.";
    drill.label_next_step("The writes", caption);
    let caption = "Broker {leader.0} leads. Records lost: {lost}, of which acknowledged: {lostAcknowledged}.";
    drill.label_next_step("The leader dies", caption);
    drill.override_last_caption("lost = 0", "Broker {leader.0} leads, and no stored record is lost.");
    let caption = "No replica may lead, so the partition is offline. Nothing has been cut from its log.";
    drill.override_last_caption("offline", caption);
    let meters = [("acknowledged", "acknowledged"), ("failedWrites", "refused"), ("lost", "lost")];
    drill.set_panels(&["logs", "brokers"], &meters);

    for answer in [outcome].into_iter().chain(question.candidates) {
        let text = match answer {
            Rejected => "They were refused, and never stored",
            Unacknowledged => "They are lost, but were never acknowledged",
            Lost => "They were acknowledged, and are lost",
            Offline => "They are kept, but the partition is offline",
            Readable => "They are safe, and can be read",
        };
        drill.add_option(text, explain_failover(&question, answer));
    }
}

/// Explains why `answer` is correct or incorrect.
fn explain_failover(question: &FailoverQuestion, answer: FailoverOutcome) -> &'static str {
    let FailoverQuestion { is_acks_all, crash_count, .. } = *question;
    match (answer, question.compute_outcome()) {
        (Rejected, Rejected) => "The producer got `NotEnoughReplicas`, so it knows, and there is nothing to lose.",
        (Readable, Readable) => "The other follower has copied them, and is elected.",
        (Offline, Offline) => "No live replica is in sync, so the partition waits for its old leader.",
        (Lost, Lost) if crash_count > 0 => "Unclean election lets a stale follower lead, and its log becomes the log.",
        (Lost, Lost) | (Unacknowledged, Unacknowledged) => {
            "A follower that lacks them is elected, and its log becomes the log."
        }
        (Offline | Readable, Rejected) => "A live leader is not enough. Too few replicas were in sync.",
        (Rejected, _) if !is_acks_all => "`min.insync.replicas` applies only to `acks=all`.",
        (Rejected, _) => "`acks=all` does not need every replica, only the minimum in sync.",
        (Unacknowledged, Rejected) => "The leader does not store them and wait. It refuses them at once.",
        (Unacknowledged, _) if !is_acks_all => "`acks=1` does not wait for followers. The leader answered at once.",
        (Unacknowledged, _) => "`acks=all` means all that are in sync. It does not wait for a replica that is down.",
        (Lost, Rejected) => "That is the loss that `min.insync.replicas=2` is there to prevent.",
        (Lost, Unacknowledged) => "Storing is not acknowledging. `acks=all` was still waiting.",
        (Lost, Readable) => "A leader’s death loses only what no follower had copied.",
        (Lost, _) => "That needs a stale follower to lead, and unclean election is off.",
        (Offline, _) if crash_count == 2 => {
            "That is the default. Unclean election gives up the records to stay online."
        }
        (Offline, _) => "A dead leader does not take a partition offline while an in-sync follower lives.",
        (Readable, _) => "Three replicas do not mean three copies. Only the dead leader had these.",
    }
}
