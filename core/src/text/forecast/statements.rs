//! Words the estimates of movement, load, risk and catch-up time, with their assumptions.

use serde::Serialize;

use super::{format_partitions, format_share};
use crate::forecast::{
    CountAssumption, Forecast, ForecastLoad, KeyHistory, LoadBasis, MissingInput, RiskStatus, TargetEstimate,
    find_busiest, keep_applicable,
};
use crate::format::{Thousands, format_count, format_duration, format_thousands};
use crate::prelude::*;

/// A result in words, with its assumptions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Statement {
    pub text: String,
    pub assumptions: Vec<String>,
}

/// States an inferred partition count and its origin.
pub fn describe_count_assumption(assumption: CountAssumption) -> String {
    let (count, origin) = match assumption {
        CountAssumption::FromDump(count) => (count, "the count that explains the dump".into()),
        CountAssumption::FromHighestPartition(count) => {
            (count, format!("the highest pasted is {}, and a row may be missing", count.saturating_sub(1)))
        }
    };
    format!("The topic has {} partitions now. No paste says so: {origin}.", format_thousands(count))
}

/// States how many keys move.
pub fn describe_movement(forecast: &Forecast) -> Statement {
    let Forecast { from, to, client, encoding, target, ref basis, .. } = *forecast;
    let moved = format_share(target.keys_moved);
    let change = format!("Going from {} to {}", format_thousands(from), format_partitions(to));
    let mut text = match forecast.keys.zip(forecast.moved_keys).filter(|_| basis.has_key_list) {
        _ if from == to => "At the same count, no key moves".into(),
        Some((keys, count)) => {
            format!("{change} moves {} of your {} ({moved})", Thousands(count), format_count(keys, "key", "keys"))
        }
        None => format!("{change} moves about {moved} of keys"),
    };
    if from != to && !matches!(forecast.load.basis, LoadBasis::Even | LoadBasis::Keys) {
        text += &format!(", and {} of the traffic", format_share(target.traffic_moved));
    }
    text += ".";
    let expected = format_share(basis.uniform_keys_moved);
    if expected != moved {
        text += &format!(" Of very many keys, {expected} would move.");
    }
    if to > from {
        text += &if to.is_multiple_of(from) {
            format!(" As {to} is a multiple of {from}, every key that moves goes to a new partition.")
        } else {
            let share = format_share(target.keys_between_old);
            format!(
                " As {to} is not a multiple of {from}, some keys ({share} of all) move from one old partition to another."
            )
        };
        text += " Stored records stay where they are.";
    }

    let mut assumptions = Vec::from_iter(basis.count_assumption.map(describe_count_assumption));
    if basis.is_target_assumed {
        assumptions.push("You want twice as many partitions. You gave no target.".into());
    }
    assumptions.push(if basis.has_key_list {
        let (client, family) = (client.label(), client.family().label());
        format!("Every producer places keys as {client} does ({family}), with the {encoding} encoding.")
    } else {
        "There are many keys, and every producer takes an even hash of the key modulo the count.".into()
    });
    Statement { text, assumptions }
}

/// Explains why fewer documents are at risk than keys move, if the two formatted shares differ.
pub fn describe_safe_moves(&TargetEstimate { at_risk, keys_moved, .. }: &TargetEstimate) -> Option<String> {
    (at_risk < keys_moved && format_share(at_risk) != format_share(keys_moved)).then(|| {
        let share = format_share(keys_moved - at_risk);
        format!("Not every move is a risk: at least {share} of keys move to a partition whose offsets are already high enough, for now.")
    })
}

/// Warns if one hot key cancels most of the benefit of the resize.
pub fn describe_bottleneck(load: &ForecastLoad) -> Option<String> {
    let share = format_share(load.find_bottleneck_key()?.share);
    Some(format!("This resize does little for the busiest partition, because one key is {share} of the traffic."))
}

/// Compares `share` with an even share of `partition_count` partitions.
fn describe_skew(share: f64, partition_count: u32) -> String {
    let factor = match (share * f64::from(partition_count) * 10.0 + 0.5) as u64 {
        10 => "about".into(),
        tenths if tenths % 10 == 0 || tenths >= 100 => format!("{} times", Thousands((tenths + 5) / 10)),
        tenths => format!("{}.{} times", tenths / 10, tenths % 10),
    };
    format!("{} of the traffic, which is {factor} an even share", format_share(share))
}

/// States the load on the busiest partition before and after.
pub fn describe_load(&Forecast { from, to, ref load, .. }: &Forecast) -> Statement {
    let ((old, old_share), (new, new_share)) = (find_busiest(&load.before), find_busiest(&load.after));
    let mut text = format!("The busiest partition now is {old}, with {}.", describe_skew(old_share, from));
    if load.basis == LoadBasis::Even && !load.has_busy_keys {
        text = format!("With {} each would take {} of the traffic.", format_partitions(to), format_share(new_share));
    } else if to != from {
        let verb = if old == new { "still be" } else { "be" };
        text += &format!(" Afterwards it would {verb} {new}, with {}.", describe_skew(new_share, to));
    }
    if let Some(share) = load.hot_keys.first().map(|key| format_share(key.share)) {
        text += &format!(
            " One key alone is {share} of the traffic. A key is never split, so no count brings the busiest partition below that."
        );
    }
    if let Some((partition, share)) = load.conflicting_busiest {
        let share = format_share(share);
        text += &format!(
            " This follows your keys, and your offsets disagree: by them the busiest is {partition}, with {share}. Check the client and the encoding, and that the keys are typical."
        );
    }

    let source = match load.basis {
        LoadBasis::KeyCounts => {
            "The counts and repeats in your key list are typical of the traffic. Records are the same size."
        }
        LoadBasis::TwoReadings => "The traffic between your two readings is typical.",
        LoadBasis::Retained => {
            "Traffic is in step with end minus start. That is an upper bound on the records held, and not a rate."
        }
        LoadBasis::EndOffsets => {
            "Traffic is in step with the end offsets, which count every record since each partition began."
        }
        LoadBasis::Keys => "Every key in your list is equally busy.",
        LoadBasis::Even => "Traffic is even over the partitions. Nothing you gave shows that it is.",
    };
    let distribution = match load.basis {
        LoadBasis::KeyCounts | LoadBasis::Keys => None,
        _ if load.has_busy_keys => {
            Some("The dump is a fair sample of each partition. Its busy keys move whole and the rest spreads evenly.")
        }
        _ => {
            Some("A partition’s traffic comes from many keys. If it comes from one, it will move whole and not spread.")
        }
    };
    Statement { text, assumptions: [source].into_iter().chain(distribution).map(String::from).collect() }
}

/// States how many documents are at risk under offset versions.
pub fn describe_risk(Forecast { from, to, target, risk, .. }: &Forecast) -> Statement {
    let (at_risk, safe) = (format_share(target.at_risk), format_share(1.0 - target.at_risk));
    let mut text = match risk.at_risk_keys.map(Thousands).zip(risk.safe_keys.map(Thousands)) {
        Some((at_risk_keys, safe_keys)) => {
            format!("Of your keys, {at_risk_keys} ({at_risk}) would be at risk and {safe_keys} ({safe}) safe.")
        }
        None => format!("About {at_risk} of documents would be at risk and {safe} safe."),
    };
    if target.at_risk > 0.0 {
        text += " At risk means that a key’s next offset may be below its stored version, so that updates and deletes are refused.";
    }
    if !risk.documents.is_empty() {
        let count_status = |status| risk.documents.iter().filter(|document| document.status == status).count() as u64;
        let statuses = [RiskStatus::Refused, RiskStatus::AtRisk, RiskStatus::Safe, RiskStatus::Deleted];
        let [refused, at_risk, safe, deleted] = statuses.map(count_status).map(Thousands);
        let keys = format_count(risk.documents.len() as u64, "key", "keys");
        text += &format!(
            " The dump shows the offsets of {keys}: {refused} would be refused for certain, {at_risk} at risk, {safe} safe and {deleted} already deleted."
        );
    }
    let history = match risk.history {
        KeyHistory::Stable => "Every key has always been in the partition that it is in now.",
        KeyHistory::Explained => {
            "The topic has had no other counts than those that the dump shows. A key that moved then may be at risk already."
        }
        KeyHistory::Unknown => {
            "The dump has keys outside their partition, so even a key that stays may hold a version from any partition."
        }
    };
    let timing = "The offsets are those at the moment of the resize, and every producer switches at once. On a live topic, trust “safe” only for keys that stay.";
    let gaps = "Where an end offset is missing, every key that leaves or joins that partition is counted as at risk.";
    let dump = "The dump leaves out none of a key’s later records. “Certain” lasts until the partition passes the stored version.";
    let assumptions = keep_applicable([
        (true, timing),
        (true, history),
        (risk.has_unknown_end_offset, gaps),
        (to < from, "The new topic writes to the same index. With a new index, nothing is at risk."),
        (!risk.documents.is_empty(), dump),
    ]);
    Statement { text, assumptions: assumptions.into_iter().map(String::from).collect() }
}

/// States how long writes would be rejected.
pub fn describe_catch_up(Forecast { catch_up, risk, .. }: &Forecast) -> Statement {
    let waits = &catch_up.partitions;
    let Some(max_gap) = waits.iter().map(|wait| wait.must_pass + 1 - wait.end_offset).max().map(Thousands) else {
        let text = if risk.has_unknown_end_offset {
            "To tell how long this would last, paste the end offset of every partition."
        } else {
            "No partition would be behind the keys that it takes in."
        };
        return Statement { text: text.into(), assumptions: Vec::new() };
    };
    let partitions = format_partitions(waits.len() as u64);
    let durations = waits.iter().filter_map(|wait| wait.seconds);
    let [first, last] = [durations.clone().min(), durations.clone().max()].map(|seconds| seconds.map(format_duration));
    let mut text = match first.zip(last) {
        None => format!(
            "{partitions} would be behind, by up to {max_gap} records. Give a write rate or two readings to turn that into a time."
        ),
        Some((first, last)) if first == last => format!("{partitions} would be behind, for about {last}."),
        Some((first, last)) => {
            format!("{partitions} would be behind. The first would catch up in {first}, the last in {last}.")
        }
    };
    let mut assumptions = vec!["The worst case: some key that arrives holds its old partition’s last offset.".into()];
    if let Some(rate) = catch_up.rate {
        let idle_count = waits.len() - durations.count();
        if idle_count > 0 {
            text += &format!(" No traffic would reach {}, which would never catch up.", Thousands(idle_count as u64));
        }
        let (seconds, unit) = match rate {
            10.0.. => (1.0, "second"),
            0.01.. => (3_600.0, "hour"),
            _ => (86_400.0, "day"),
        };
        let source = if catch_up.is_rate_measured { ", as between your two readings," } else { "" };
        let records = format_count((rate * seconds + 0.5) as u64, "record", "records");
        assumptions
            .push(format!("Writes go on at {records} each {unit}{source} and are shared as the load forecast says."));
    }
    text +=
        " Catching up repairs nothing by itself: a document heals at its next write, and a refused delete never does.";
    Statement { text, assumptions }
}

/// States what each missing input would add.
pub fn describe_missing_inputs(forecast: &Forecast) -> Vec<String> {
    let describe_input = |input: &MissingInput| match input {
        MissingInput::PartitionCount => {
            "The partition count, typed or from kafka-topics, would replace a guess that everything else rests on."
        }
        MissingInput::EndOffsets => "Every partition’s end offset would show the load now, and which moves are safe.",
        MissingInput::Keys => "Your keys would turn estimates into exact counts, and list the keys that move.",
        MissingInput::KeyCounts => "A count for each key would find the hot keys that no resize helps.",
        MissingInput::RecordDump => {
            "A record dump would show which hash is in use, and whether the topic has been resized before."
        }
        MissingInput::WriteRate => {
            "A write rate, or a second reading of the end offsets, would say how long the damage lasts."
        }
        MissingInput::ReadingInterval => "The time between your two readings would give the write rate.",
        MissingInput::Client => "The client library decides which keys move. Without it, the Java client is assumed.",
        MissingInput::ConsumerGroup => {
            "A consumer group’s description would show its lag, and whether more consumers would do instead."
        }
    };
    forecast.basis.missing_inputs.iter().map(describe_input).map(String::from).collect()
}
