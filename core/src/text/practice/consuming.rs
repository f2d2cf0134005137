//! The wording of the `ownership`, `idle`, `order` and `sizing` drills.

use super::Drill;
use crate::format::{format_count, format_list, format_thousands};
use crate::kafka::Assignor;
use crate::practice::drill::consuming::{
    IdleQuestion, IdleRule, OrderKind, OrderQuestion, OwnershipQuestion, RECORD_KEYS, SizingQuestion,
};
use crate::prelude::*;

const MEMBER_NAMES: [&str; 5] = ["A", "B", "C", "D", "E"];

fn format_assignor(assignor: Assignor) -> &'static str {
    if assignor == Assignor::Range { "range" } else { "round-robin" }
}

pub fn write_ownership(drill: &mut Drill, question: OwnershipQuestion) {
    drill.scenario = question.build_scenario();
    let OwnershipQuestion { partition_count, consumer_count, member, assignor } = question;
    let format_partitions = |partitions: Vec<u32>| match partitions.len() as u32 {
        1 => format!("Partition {}", partitions[0]),
        count if count == partition_count => format!("All {count} partitions"),
        _ => format!("Partitions {}", format_list(partitions)),
    };
    drill.context = format!(
        "A topic has {partition_count} partitions, numbered from 0. Consumers {}, in that order, form one group \
         with the {} assignor.",
        format_list(&MEMBER_NAMES[..consumer_count as usize]),
        format_assignor(assignor)
    );
    drill.question = format!("What does {} read?", MEMBER_NAMES[member as usize]);
    drill.solution.push(match assignor {
        Assignor::Range => format!(
            "`{partition_count} ÷ {consumer_count}` is {} each, with {} left for the first in line.",
            partition_count / consumer_count,
            partition_count % consumer_count
        ),
        _ => format!("Partition p goes to consumer number `p % {consumer_count}`, where A is 0."),
    });
    for (member, name) in (0..consumer_count).zip(MEMBER_NAMES) {
        let partitions = format_partitions(question.assign_partitions(member, assignor));
        drill.solution.push(format!("{name}: {}.", partitions.to_lowercase()));
    }
    drill.label_next_step("One consumer", "Alone, A reads all {partitions} partitions.");
    let caption = "With {consumers} consumers, each has {fewestOwned} or {mostOwned} of them.";
    drill.label_next_step("The others join", caption);
    let caption = "With {consumers} consumers, each has {mostOwned} of them.";
    drill.override_last_caption("fewestOwned = mostOwned", caption);
    drill.set_panels(&["group"], &[]);

    let mut add_option = |partitions, explanation| drill.add_option(format_partitions(partitions), explanation);
    let range = question.assign_partitions(member, Assignor::Range);
    let round_robin = question.assign_partitions(member, Assignor::RoundRobin);
    if assignor == Assignor::Range {
        add_option(range, "Range gives each consumer one unbroken run, and the first ones take the remainder.");
        add_option(round_robin, "That deals them out in turn, as round-robin does. Range cuts runs.");
        let explanation = "That leaves the remainder to the last consumer. The first ones take one more each.";
        add_option(question.assign_remainder_to_last(), explanation);
    } else {
        add_option(round_robin, "Round-robin deals the partitions out one at a time, like cards.");
        add_option(range, "That is an unbroken run, as range gives. Round-robin deals in turn.");
    }
    let explanation = "Separate groups each get every record. The members of one group share the partitions out.";
    add_option((0..partition_count).collect(), explanation);
    let explanation =
        "That gives each consumer just one. A partition has one owner, but an owner can have many partitions.";
    add_option(vec![member], explanation);
}

pub fn write_idle(drill: &mut Drill, question: IdleQuestion) {
    use IdleRule::*;
    drill.scenario = question.build_scenario();
    let IdleQuestion { partition_count, consumer_count, other_group_size, max_active_count, .. } = question;
    let idle_count = question.count_idle(Correct);
    drill.context = format!(
        "The billing group has {consumer_count} consumers and the {} assignor. It reads {} {partition_count} partitions.",
        format_assignor(question.assignor),
        if question.topic_count == 1 { "one topic of" } else { "two topics, each of" }
    );
    if other_group_size > 0 {
        drill.context += &format!(" A search group of {other_group_size} reads the same topic.");
    }
    drill.question = "How many of billing’s consumers are idle?".into();
    let rule = match (question.topic_count, question.assignor) {
        (1, _) => "In a group, each partition has one owner. Other groups make no difference.",
        (_, Assignor::Range) => "Range shares out each topic by itself, starting from the same consumer.",
        _ => "Round-robin deals the partitions of both topics in one cycle.",
    };
    let conclusion = match idle_count {
        0 => format!("There are only {consumer_count}, so none is idle."),
        _ => format!("`{consumer_count} − {max_active_count} = {idle_count}` are idle."),
    };
    drill.solution = vec![rule.into(), format!("So at most {max_active_count} consumers get work."), conclusion];
    drill.label_next_step("One consumer", "Billing begins with one consumer, which reads everything.");
    drill.label_next_step("The others join", "With {consumers} consumers, {idle|is|are} idle.");
    drill.set_panels(&["groups"], &[("idle", "idle in billing")]);

    let mut add_option = |rule, explanation| drill.add_option(question.count_idle(rule).to_string(), explanation);
    let explanation =
        if idle_count > 0 { "Those left with no partition wait as spares." } else { "Each one gets a partition." };
    add_option(Correct, explanation);
    add_option(PooledTopics, "That pools the two topics. Range gives the same consumers the same numbers in both.");
    add_option(SeparateTopics, "That is what range would do. Round-robin carries on dealing into the second topic.");
    let explanation = "That lets search take partitions from billing. Groups do not compete: each gets them all.";
    add_option(CompetingGroups, explanation);
    add_option(SharedPartitions, "That needs consumers to share a partition. In an ordinary group they never do.");
    add_option(
        IdleLeader,
        "That keeps one consumer back, as a leader. The group’s leader reads like any other member.",
    );
    add_option(SingleActive, "That leaves one consumer working while the rest stand by. A group shares the work.");
}

fn list_keys(records: &[usize]) -> Vec<String> {
    records.iter().map(|&record| RECORD_KEYS[record].into()).collect()
}

pub fn write_order(drill: &mut Drill, question: OrderQuestion) {
    drill.scenario = question.build_scenario();
    drill.context = format!(
        "A producer sends records A to {} in alphabetical order, and they land like this. One consumer then reads \
         every partition.",
        RECORD_KEYS[question.partitions.len() - 1]
    );
    drill.logs = question.logs.iter().map(|log| list_keys(log)).collect();
    drill.question =
        format!("Which of these orders {} see?", if question.asks_for_possible { "could it" } else { "can it never" });
    let sequences = drill.logs.iter().filter(|log| log.len() > 1).map(|log| format!("`{}`", log.join(" ")));
    drill.solution = vec![
        "Each partition is read in order. Between partitions, anything goes.".into(),
        format!("So look for {}, each in order, with anything in between.", format_list(sequences)),
    ];
    drill.label_next_step("Sent", "{records} records wait in {partitions} partitions. Here is one way to read them.");
    for (index, &record) in question.example_order.iter().enumerate() {
        let (partition, keys) = (question.partitions[record], list_keys(&question.example_order[..=index]).join(" "));
        let caption = format!("The consumer takes the next record of partition {partition}. So far: `{keys}`.");
        drill.label_next_step(&format!("Read {}", RECORD_KEYS[record]), &caption);
    }
    drill.set_panels(&["logs", "arrivals"], &[]);

    for (order, kind) in question.candidates {
        let explanation = match kind {
            OrderKind::SendOrder => "This can happen, though nothing promises it. It is the order of sending.",
            OrderKind::Interleaved(later, earlier) => &format!(
                "This can happen. {} was sent after {}, but a topic has no order: they are in different partitions.",
                RECORD_KEYS[later], RECORD_KEYS[earlier]
            ),
            OrderKind::Reordered(later, earlier) => &format!(
                "{} cannot come before {}. Both are in partition {}, which is read in order.",
                RECORD_KEYS[later], RECORD_KEYS[earlier], question.partitions[later]
            ),
        };
        drill.add_option(list_keys(&order).join(" "), explanation);
    }
}

pub fn write_sizing(drill: &mut Drill, question: SizingQuestion) {
    drill.scenario = question.build_scenario();
    let SizingQuestion { consumer_rate, peak_rate, average_rate, broker_count, .. } = question;
    let SizingQuestion { count_for_writes, count_for_reads, count_for_average, truncated_count, .. } = question;
    let partition_rate = format_thousands(question.partition_rate);
    drill.context = format!(
        "A topic on {broker_count} brokers gets {average_rate} records a second on average, and {peak_rate} at its \
         peak, evenly spread. One partition can take in {partition_rate} a second. One consumer can process \
         {consumer_rate} a second."
    );
    drill.question = "What is the smallest count that keeps up at the peak?".into();
    drill.solution = vec![
        format!("Writing: `{peak_rate} ÷ {partition_rate}` rounds up to {count_for_writes}."),
        format!(
            "Reading: `{peak_rate} ÷ {consumer_rate}` needs {count_for_reads} consumers, and each needs a partition."
        ),
        format!("Take the larger: {count_for_reads}. A real topic wants headroom on top."),
    ];
    let caption = "{partitions} partitions, each with a consumer. After five seconds of the peak, \
                   {unread|record is|records are} waiting.";
    drill.label_next_step("One too few", caption);
    drill.label_next_step("Enough", caption);
    drill.set_panels(&["lag-plot", "group"], &[("unread", "records waiting")]);

    for (count, explanation) in [
        (count_for_reads, "The slower side, here the consumer, sets the floor."),
        (count_for_writes, "That sizes for writing alone. A partition feeds only one consumer of a group."),
        (count_for_average, "That sizes for the average. Lag would grow through every peak."),
        (truncated_count, "That rounds down. The part of a consumer that is missing becomes lag."),
        (broker_count, "That is one for each broker. Brokers are not the limit here."),
    ] {
        drill.add_option(format_count(count, "partition", "partitions"), explanation);
    }
}
