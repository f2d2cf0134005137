//! Words the steps of a plan and the commands to paste. Commands are POSIX shell with safely quoted names.

use serde::Serialize;

use crate::forecast::{Forecast, PlanStep, ResizeStrategy};
use crate::kafka::Client;
use crate::parser::cli_output::KCAT_FORMAT;
use crate::prelude::*;

const BOOTSTRAP_OPTION: &str = r#"--bootstrap-server "$BROKERS""#;
const RESET_TO_EARLIEST: &str = "auto.offset.reset=earliest";
const ALTER_NOTE: &str = "The number is the new total. On success the command prints nothing.";
const SWAP_ALIAS: &str = r#"curl -X POST "$SEARCH/_aliases" -H 'Content-Type: application/json' -d @- <<END
{ "actions": [
  { "remove": { "index": "$OLD_INDEX", "alias": "$ALIAS" } },
  { "add": { "index": "$NEW_INDEX", "alias": "$ALIAS" } } ] }
END"#;

/// A step in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PlanStep"))]
pub struct Instruction {
    pub title: String,
    pub text: String,
    /// Shell commands, or lines of a configuration file.
    pub code: Option<String>,
}

impl Instruction {
    fn new(title: &str, text: impl Into<String>) -> Self {
        Self { title: title.into(), text: text.into(), code: None }
    }

    fn with_code(self, code: impl Into<String>) -> Self {
        Self { code: Some(code.into()), ..self }
    }

    /// Appends `sentence` to the text if `applies` is true.
    fn with_note(self, applies: bool, sentence: &str) -> Self {
        if applies { Self { text: format!("{} {sentence}", self.text), ..self } } else { self }
    }
}

/// Quotes `text` as one argument. Returns `"$variable"` if it is absent, has a control character or starts with `-`.
fn quote_argument(text: Option<&str>, variable: &str) -> String {
    let printable = text.filter(|text| !text.contains(char::is_control) && !text.starts_with('-'));
    printable.and_then(|text| shlex::try_quote(text).ok()).map_or_else(|| format!("\"${variable}\""), String::from)
}

/// A valid topic name, quoted for `--topic`.
struct TopicArgument {
    literal: String,
    /// For tools that read `--topic` as a regular expression, in which a dot would also match other topics.
    pattern: String,
}

impl TopicArgument {
    fn new(name: Option<&str>, variable: &str) -> Self {
        let pattern = match name {
            // A valid name contains no single quote.
            Some(name) if name.contains('.') || name.starts_with('-') => {
                format!("'{}{}'", if name.starts_with('-') { r"\" } else { "" }, name.replace('.', r"\."))
            }
            _ => quote_argument(name, variable),
        };
        Self { literal: quote_argument(name, variable), pattern }
    }

    fn format_get_offsets(&self) -> String {
        format!("kafka-get-offsets.sh {BOOTSTRAP_OPTION} --topic {}", self.pattern)
    }

    fn format_describe(&self) -> String {
        format!("kafka-topics.sh {BOOTSTRAP_OPTION} --describe --topic {}", self.pattern)
    }

    fn format_dump(&self, offset: &str) -> String {
        format!("kcat -C -b \"$BROKERS\" -t {} -e -o {offset} -f '{KCAT_FORMAT}'", self.literal)
    }
}

fn format_describe_group(group: &str) -> String {
    format!("kafka-consumer-groups.sh {BOOTSTRAP_OPTION} --describe --group {group}")
}

/// Returns the commands whose output the parser reads. `topic` must be a valid name.
pub fn list_paste_commands(topic: Option<&str>) -> [Instruction; 6] {
    let topic = TopicArgument::new(topic, "TOPIC");
    let properties = ["partition", "offset", "key"].map(|field| format!("--property print.{field}=true")).join(" ");
    [
        Instruction::new("Offsets", "Gives the load, and which moves are safe. Run it again a minute later for the write rate, or add `--time earliest` for start offsets.")
            .with_code(topic.format_get_offsets()),
        Instruction::new("Topic", "Gives the exact count, the replicas, and whether the topic is compacted.")
            .with_code(topic.format_describe()),
        Instruction::new("Group", "Gives the lag and the number of consumers, as well as end offsets.")
            .with_code(format_describe_group(&quote_argument(None, "GROUP"))),
        Instruction::new("Records", "The last 200 keys of each partition, with no values. Shows which hash is in use, and which documents would be refused.")
            .with_code(topic.format_dump("-200")),
        Instruction::new("Old records", "The oldest records, which show an earlier resize best. This prints their values too. With fewer than 2,000, it ends in a harmless timeout.")
            .with_code(format!("kafka-console-consumer.sh {BOOTSTRAP_OPTION} --topic {} --from-beginning --max-messages 2000 --timeout-ms 20000 {properties}", topic.literal)),
        Instruction::new("Redpanda", "Gives the count, the settings, and start and end offsets in one go.")
            .with_code(format!("rpk topic describe {} -a", topic.literal)),
    ]
}

/// Returns the client's default metadata refresh interval, and the name of its setting.
fn get_metadata_refresh(client: Client) -> (&'static str, &'static str) {
    match client {
        Client::Java => ("5 minutes", "metadata.max.age.ms"),
        Client::KafkaPython => ("5 minutes", "metadata_max_age_ms"),
        Client::Kafkajs | Client::KafkajsLegacy => ("5 minutes", "metadataMaxAge"),
        Client::Librdkafka | Client::LibrdkafkaMurmur2 | Client::LibrdkafkaFnv1a => {
            ("5 minutes", "topic.metadata.refresh.interval.ms")
        }
        Client::Sarama | Client::SaramaReference => ("10 minutes", "Metadata.RefreshFrequency"),
        Client::KafkaGoHash => ("6 seconds", "Transport.MetadataTTL"),
    }
}

pub(super) fn describe_step(step: &PlanStep, forecast: &Forecast) -> Instruction {
    let Forecast { from, to, ref plan, .. } = *forecast;
    let (topic, new_topic) = (TopicArgument::new(forecast.topic.as_deref(), "TOPIC"), plan.new_topic_name.as_deref());
    let group = quote_argument(plan.group_name.as_deref(), "GROUP");
    let (interval, setting) = get_metadata_refresh(forecast.client);
    let format_alter =
        |topic: &str| format!("kafka-topics.sh {BOOTSTRAP_OPTION} --alter --topic {topic} --partitions {to}");
    match *step {
        PlanStep::RecordBaseline => {
            let text = format!(
                "Set `BROKERS`, and any other variable below. On a secured cluster, give Kafka’s tools `--command-config FILE` too. Confirm that there are {from} partitions and that all replicas are in sync. Keep the offsets, to compare with later."
            );
            let note = "`kafka-topics` reads `--topic` as a pattern, in which a dot matches anything: check that it lists one topic only.";
            let code = format!("{}\n{} > offsets-before.txt", topic.format_describe(), topic.format_get_offsets());
            Instruction::new("Take stock", text).with_note(forecast.topic.is_none(), note).with_code(code)
        }
        PlanStep::CheckResetDuration => Instruction::new(
            "Check the reset duration",
            "With `by_duration`, the duration must be longer than consumers take to notice a new partition, or they skip its first records.",
        ),
        PlanStep::SetResetToEarliest { is_reset_disabled } => {
            let reason = if is_reset_disabled {
                "With `none`, a consumer fails on a partition that has no committed offset."
            } else {
                "With `latest`, the default, a group skips whatever reaches a new partition before the group does, and shows no lag for it."
            };
            let text = format!(
                "{reason} Deploy this to every group first. It also applies to any old partition without a committed offset."
            );
            Instruction::new("Make consumers read new partitions from the start", text).with_code(RESET_TO_EARLIEST)
        }
        PlanStep::AddPartitions => {
            Instruction::new("Add the partitions", ALTER_NOTE).with_code(format_alter(&topic.pattern))
        }
        PlanStep::WaitForMetadataRefresh => {
            let text = format!(
                "By default that takes up to {interval}, as `{setting}` says. A restart is quicker. Until then one key can be written to two partitions. Consumers that assign partitions by hand must be changed."
            );
            Instruction::new("Wait for every client to notice", text)
        }
        PlanStep::StopAndDrain => {
            let text = "Stop every producer. Wait until `LAG` is 0 on every row, in every group that reads the topic; `--all-groups` in place of `--group` finds them. A `-` is unknown, not zero. After a transaction, the lag may stop at 1.";
            Instruction::new("Stop the producers and drain", text).with_code(format_describe_group(&group))
        }
        PlanStep::StopAndAddPartitions { has_joins } => {
            let (mut text, mut code) = (String::from(ALTER_NOTE), format_alter(&topic.pattern));
            if has_joins {
                text += " Pause, drain and grow each joined topic in the same way, to the same count.";
                code += &format!("\n{}", format_alter(&quote_argument(None, "JOINED_TOPIC")));
            }
            Instruction::new("Stop the consumers and add the partitions", text).with_code(code)
        }
        PlanStep::CommitNewPartitions => {
            let ids = match (from..to).len() {
                ..=24 => (from..to).map(|id| id.to_string()).collect::<Vec<_>>().join(","),
                _ => format!("$(seq {from} {} | paste -sd, -)", to - 1),
            };
            let code = format!(
                "kafka-consumer-groups.sh {BOOTSTRAP_OPTION} --group {group} --topic {}:{ids} --reset-offsets --to-earliest --execute",
                topic.literal
            );
            let text = "Do this for every group, while it is stopped. Otherwise `auto.offset.reset` decides where it starts, and `latest`, the default, can skip records. Name only the new partitions, or the group will read everything again.";
            Instruction::new("Commit offset 0 on the new partitions", text).with_code(code)
        }
        PlanStep::RestartClients => {
            let text = format!(
                "Start the consumers and check that all {to} partitions have an owner. Then restart the producers. One that was only paused may use the old count for up to {interval}, as `{setting}` says."
            );
            Instruction::new("Start consumers, then producers", text).with_code(format_describe_group(&group))
        }
        PlanStep::CreateTopic { replication_factor, ref configs, has_joins } => {
            let name = quote_argument(new_topic, "NEW_TOPIC");
            let factor = quote_argument(replication_factor.map(|factor| factor.to_string()).as_deref(), "REPLICAS");
            let mut code = format!(
                "kafka-topics.sh {BOOTSTRAP_OPTION} --create --topic {name} --partitions {to} --replication-factor {factor}"
            );
            for (name, value) in configs {
                let value = if value == "-1" { value.clone() } else { quote_argument(Some(value), "VALUE") };
                code += &format!(" \\\n  --config {name}={value}");
            }
            let text = "Leave room to grow, since the next change will cost as much. Compare its other settings and its access rules with the old topic’s.";
            let note = "Migrate each joined topic too, to the same count and with the same partitioner.";
            Instruction::new("Create the new topic", text).with_note(has_joins, note).with_code(code)
        }
        PlanStep::StartSecondSink { is_confirmed } => {
            let title = if is_confirmed {
                "Start a second sink, on a new index"
            } else {
                "If a sink uses offsets as versions, give it a new index"
            };
            let text = "Leave the old sink on the old topic. Copy its settings and change these two. Confluent’s Elasticsearch connector names the index after the topic, so create that index first, with the old one’s mappings. Check that no transform sends it to the old index, whose versions would refuse offsets that start at 0.";
            // A properties file does not expand shell variables.
            Instruction::new(title, text)
                .with_code(format!("name={0}-sink\ntopics={0}", new_topic.unwrap_or("NEW_TOPIC")))
        }
        PlanStep::UseSourceVersions => {
            let text = "This frees the new sink from offsets for good. Add it only if every record, tombstones too, carries the source’s own version, in decimal digits, in a `version` header: one without it fails the task. Aiven’s OpenSearch connector has no such setting.";
            Instruction::new("If you can, take versions from the source", text)
                .with_code("external.version.header=version")
        }
        PlanStep::Backfill { has_moved_keys } => {
            let copying = if has_moved_keys {
                "Do not copy the old topic: it holds stale values of keys that have moved before."
            } else {
                "Or, if retention has dropped none of them, copy the old topic through a producer that places each record by its key. A mirror that keeps partition numbers will not do."
            };
            let text = format!(
                "Produce every live row from the source database. {copying} Producers stay stopped meanwhile, or an old row could land after a newer change. If that is too long, use a change-capture tool that takes a snapshot and then follows the source."
            );
            Instruction::new("Fill the new topic", text)
        }
        PlanStep::SwitchClients { may_have_local_state } => {
            let text = "Start consumers on the new topic from its beginning, then point the producers at it. Consumers will see again any old rows that you put in it.";
            let note = "Give a Kafka Streams application a new `application.id`, so that it builds its state and internal topics afresh.";
            let instruction = Instruction::new("Move consumers, then producers", text);
            instruction.with_note(may_have_local_state, note).with_code(RESET_TO_EARLIEST)
        }
        PlanStep::SwapAlias => {
            let text = "Run the checks below first. Until the swap, search shows no new change. Keep the old topic and index until you are sure.";
            Instruction::new("Verify, then swap the alias", text).with_code(SWAP_ALIAS)
        }
    }
}

/// Returns the checks to run after the last step.
pub(super) fn describe_verification(Forecast { topic, to, plan, .. }: &Forecast) -> Vec<Instruction> {
    let (expectation, code) = match plan.strategy {
        ResizeStrategy::Stay => return Vec::new(),
        ResizeStrategy::Migrate => (
            "One hash should explain every record, and no key should sit in two partitions.",
            TopicArgument::new(plan.new_topic_name.as_deref(), "NEW_TOPIC").format_dump("-200"),
        ),
        ResizeStrategy::GrowInPlace | ResizeStrategy::PauseAndDrain => (
            "Set `SINCE` to the Unix time, in milliseconds, when the last producer had switched. One hash should explain every record.",
            TopicArgument::new(topic.as_deref(), "TOPIC").format_dump("\"s@$SINCE\" -c 5000"),
        ),
    };
    let placement = format!("Paste a fresh dump into this page, with the count set to {to}. {expectation}");
    let comparison = "Update one moved key and delete another, and see both changes arrive. Then compare the number of live rows, and a sample of their values, between the source and each store that the topic feeds.";
    vec![
        Instruction::new("Check the placement", placement).with_code(code),
        Instruction::new("Compare with the source", comparison),
    ]
}
