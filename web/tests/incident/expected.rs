//! Runs the incident on the [`Oracle`], and states the text that is true of each step.
//!
//! A number in the text comes from the oracle. Any other claim is either the condition that selects its wording, or an
//! assertion before it.

use partition_lab_core::Client;
use partition_lab_core::format::format_thousands;

use crate::oracle::{Change, Oracle, VersionSource, list_other_keys};

/// The settings that a reader can change.
#[derive(Clone, Debug)]
pub struct Settings {
    pub from: u32,
    pub to: u32,
    pub client: Client,
    pub key: String,
}

/// The keys that each step's `traffic` command writes, in order.
pub struct TrafficKeys {
    pub running: Vec<String>,
    pub mystery: Vec<String>,
    pub prevent: Vec<String>,
}

pub struct ExpectedStep {
    pub name: &'static str,
    pub title: String,
    pub intro: String,
    /// The index of `caption` in the step's `say` list.
    pub wording_index: usize,
    pub caption: String,
    pub action: Option<String>,
    /// Each option, and whether it is correct.
    pub guesses: Vec<(&'static str, bool)>,
    /// The state at the end of the step.
    pub oracle: Oracle,
}

impl ExpectedStep {
    fn new(name: &'static str, title: &str, intro: &str, wording: (usize, String), oracle: Oracle) -> Self {
        let (title, intro, (wording_index, caption)) = (title.into(), intro.into(), wording);
        Self { name, title, intro, wording_index, caption, action: None, guesses: Vec::new(), oracle }
    }
}

impl Settings {
    /// Returns the key as a caption shows it: at most 40 characters, then an ellipsis.
    pub fn format_key(&self) -> String {
        let prefix: String = self.key.chars().take(40).collect();
        if prefix == self.key { prefix } else { prefix + "…" }
    }
}

fn format_count(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}

/// Returns every step, in the story's order.
pub fn list_expected_steps(settings: &Settings, traffic: &TrafficKeys) -> Vec<ExpectedStep> {
    let start = Oracle::new(settings.client, settings.from, &settings.key);
    let running = expect_running(settings, start.clone(), &traffic.running);
    let mystery = expect_mystery(settings, running.oracle.clone(), &traffic.mystery);
    let key = expect_key(settings, start.clone());
    let race_lost = expect_race_lost(settings, key.oracle.clone());
    let versions = expect_versions(settings, key.oracle.clone());
    let compaction = expect_compaction(settings, versions.oracle.clone());
    let resize = expect_resize(settings, versions.oracle.clone());
    let moved = expect_moved(settings, resize.oracle.clone());
    let refused = expect_refused(settings, moved.oracle.clone());
    let delete = expect_delete(settings, refused.oracle.clone());
    let evidence = expect_evidence(settings, delete.oracle.clone());
    let wait = expect_wait(settings, evidence.oracle.clone());
    let repair = expect_repair(evidence.oracle.clone());
    let prevent = expect_prevent(settings, start, &traffic.prevent);
    vec![
        running, mystery, key, race_lost, versions, compaction, resize, moved, refused, delete, evidence, wait, repair,
        prevent,
    ]
}

/// Applies the commands that `mystery` and `prevent` share.
fn resize_under_traffic(settings: &Settings, oracle: &mut Oracle, traffic_keys: &[String]) {
    oracle.grow_topic(settings.to);
    oracle.write_row(&settings.key, Change::Price(25));
    for key in traffic_keys {
        oracle.write_row(key, Change::Edit);
    }
    oracle.write_row("listing-20", Change::Delete);
}

/// Produces €45, then €40, and delivers them in reverse order. Returns whether the late write is accepted.
fn race_writes(key: &str, oracle: &mut Oracle) -> bool {
    let [older, newer] = [45, 40].map(|price| oracle.produce_record(key, Change::Price(price)));
    assert!(oracle.deliver_record(key, newer));
    oracle.deliver_record(key, older)
}

/// Returns the percentage of uniform hashes that change partition, by enumerating one period of both remainders.
fn compute_moved_percent(&Settings { from, to, .. }: &Settings) -> f64 {
    let moved_count = (0..from * to).filter(|hash| hash % from != hash % to).count();
    100.0 * moved_count as f64 / f64::from(from * to)
}

fn expect_running(settings: &Settings, mut oracle: Oracle, traffic_keys: &[String]) -> ExpectedStep {
    assert!(traffic_keys.iter().all(|key| oracle.write_row(key, Change::Edit)));
    let caption = "Each change passes through Kafka, gets a number, its offset, and updates search.";
    ExpectedStep {
        action: Some(format!("Busy? Grow to {} partitions", settings.to)),
        ..ExpectedStep::new("running", "Sellers change prices", "", (0, caption.into()), oracle)
    }
}

fn expect_mystery(settings: &Settings, mut oracle: Oracle, traffic_keys: &[String]) -> ExpectedStep {
    resize_under_traffic(settings, &mut oracle, traffic_keys);
    let intro = format!(
        "The topic now has {} partitions. Nothing else has changed, and sellers go on changing their listings.",
        settings.to
    );
    let (wrong_count, row_count) = (oracle.list_wrong_keys().len(), oracle.rows.len());
    assert!(wrong_count > 0, "the caption presumes a wrong listing");
    let caption = format!(
        "Search is now wrong about {wrong_count} of {row_count} listings, yet the dashboard is green: no lag and no \
         errors. Rewind to see why."
    );
    ExpectedStep::new("mystery", "Watch the prices", &intro, (0, caption), oracle)
}

fn expect_key(settings: &Settings, mut oracle: Oracle) -> ExpectedStep {
    assert!(oracle.write_row(&settings.key, Change::Price(50)));
    let (key, record) = (settings.format_key(), oracle.rows[&settings.key]);
    let intro = format!(
        "A seller sets {key} to €50. The id is the record’s key. The producer turns it into a number, the hash, and \
         divides that by {}. The remainder is the partition.",
        settings.from
    );
    let caption = format!(
        "The hash of {key} picks partition {} every time. Each partition is a log that numbers its own records. The \
         new record gets offset {}, and search shows €50.",
        record.partition,
        format_thousands(record.offset)
    );
    ExpectedStep::new("key", "Rewind: follow one listing", &intro, (0, caption), oracle)
}

fn expect_race_lost(settings: &Settings, mut oracle: Oracle) -> ExpectedStep {
    oracle.version_source = VersionSource::None;
    assert!(race_writes(&settings.key, &mut oracle));
    let intro = "The seller drops the price to €45, then to €40. For speed, the connector sends both to search at \
                 once. Suppose that the index accepts every write.";
    let caption = "The log has €45, then €40, but the newer write arrived first and the older one overwrote it. \
                   Search shows €45 for a listing that costs €40.";
    ExpectedStep::new("race-lost", "Two writes can race", intro, (0, caption.into()), oracle)
}

fn expect_versions(settings: &Settings, mut oracle: Oracle) -> ExpectedStep {
    assert!(!race_writes(&settings.key, &mut oracle));
    let stored_version = oracle.index[&settings.key].offset;
    let intro = "So each write carries its offset as a version, and the index accepts only a higher version than it \
                 holds. Here is the same race again.";
    let caption = format!(
        "Each write carries its offset as a version. The late write has version {} and the index holds {}, so it is \
         rejected, and the right price, €40, stays.",
        format_thousands(stored_version - 1),
        format_thousands(stored_version)
    );
    ExpectedStep::new("versions", "The offset is the version", intro, (0, caption), oracle)
}

fn expect_compaction(settings: &Settings, mut oracle: Oracle) -> ExpectedStep {
    assert!(oracle.write_row(&settings.key, Change::Delete));
    let intro = "This topic is compacted: only each key’s last record is kept. Suppose that the item now sells. Its \
                 delete is a record with no value, a tombstone.";
    let caption = format!(
        "Compaction removed each key’s older records, and the rest kept their offsets. A delete is a record too, a \
         tombstone. Its offset, {}, is above the stored version, so it is accepted.",
        format_thousands(oracle.rows[&settings.key].offset)
    );
    ExpectedStep::new("compaction", "Compaction and deletes", intro, (0, caption), oracle)
}

fn expect_resize(settings: &Settings, mut oracle: Oracle) -> ExpectedStep {
    oracle.grow_topic(settings.to);
    let title = format!("From {} to {} partitions", settings.from, settings.to);
    let caption = "No stored record moves. What share of all keys now picks another partition?";
    let percent = compute_moved_percent(settings);
    ExpectedStep {
        guesses: vec![
            ("None", percent == 0.0),
            ("1–50%", (1.0..=50.0).contains(&percent)),
            ("51–80%", (51.0..=80.0).contains(&percent)),
            ("Over 80%", percent > 80.0),
        ],
        ..ExpectedStep::new("resize", &title, "", (0, caption.into()), oracle)
    }
}

fn expect_moved(settings: &Settings, oracle: Oracle) -> ExpectedStep {
    let moved_rows =
        oracle.rows.iter().filter(|(key, row)| oracle.compute_partition(key, settings.to) != row.partition);
    let caption = format!(
        "The hash is now divided by {}. About {}% of all keys move. Here it is {} of {}.",
        settings.to,
        compute_moved_percent(settings).round(),
        moved_rows.count(),
        oracle.rows.len()
    );
    ExpectedStep::new("moved", "The keys move", "", (0, caption), oracle)
}

fn expect_refused(settings: &Settings, mut oracle: Oracle) -> ExpectedStep {
    let (key, stored) = (settings.format_key(), oracle.index[&settings.key]);
    let is_accepted = oracle.write_row(&settings.key, Change::Price(25));
    let record = oracle.rows[&settings.key];
    let (partition, offset, version) =
        (record.partition, format_thousands(record.offset), format_thousands(stored.offset));
    let intro = format!(
        "The price of {key} falls to €25. Its hash is the same as before, and the index holds version {version}."
    );
    let format_rejection = |log| {
        assert_eq!(stored.change, Change::Price(40));
        format!(
            "{key} now lands in partition {partition}, {log}, at offset {offset}. The index holds {version} as its \
             version, so it treats the newest price as old and rejects it. Search keeps €40."
        )
    };
    let wording = if partition == stored.partition {
        assert!(is_accepted);
        let caption = format!(
            "{key} happens to stay in partition {partition}, so its offset still rises. Offset {offset} is accepted, \
             and search shows €25."
        );
        (3, caption)
    } else if is_accepted {
        assert!(record.offset > oracle.end_offsets[stored.partition as usize]);
        let caption = format!(
            "{key} now lands in partition {partition}, which happens to be a longer log than its old one. Offset \
             {offset} beats {version}, so the write is accepted."
        );
        (2, caption)
    } else if partition < settings.from {
        (1, format_rejection("another old log"))
    } else {
        (0, format_rejection("a new log"))
    };
    ExpectedStep::new("refused", "The same key, written again", &intro, wording, oracle)
}

fn expect_delete(settings: &Settings, mut oracle: Oracle) -> ExpectedStep {
    let is_accepted = oracle.write_row(&settings.key, Change::Delete);
    let offset = format_thousands(oracle.rows[&settings.key].offset);
    let intro =
        format!("{} is deleted from the database, and its tombstone follows the same path.", settings.format_key());
    let wording = if is_accepted {
        let caption = format!(
            "The tombstone, at offset {offset}, is high enough and is accepted. A rejection would have raised no \
             alarm, because one is normal in a race. Lag is 0."
        );
        (1, caption)
    } else {
        assert_eq!(oracle.count_ghosts(), 1);
        let caption = format!(
            "The tombstone, at offset {offset}, is rejected, so a sold item stays in search: a ghost. No alarm rings, \
             because a rejection is normal in a race. Lag is 0."
        );
        (0, caption)
    };
    ExpectedStep::new("delete", "The item sells", &intro, wording, oracle)
}

fn expect_evidence(settings: &Settings, mut oracle: Oracle) -> ExpectedStep {
    for (number, key) in list_other_keys(&settings.key) {
        oracle.write_row(&key, if number % 10 == 0 { Change::Delete } else { Change::Edit });
    }
    let (newest, stored) = (oracle.rows[&settings.key], oracle.index[&settings.key]);
    let intro = format!("Two numbers for {} should be equal. Look up both.", settings.format_key());
    let wording = if newest.offset < stored.offset {
        assert_ne!(newest.partition, stored.partition);
        (0, "The key’s newest offset is below an older one. No log can do that, so the key changed logs.".into())
    } else {
        // Equal offsets in two logs would need a third wording.
        assert_eq!(newest, stored);
        let others = format_count(oracle.list_wrong_keys().len(), "other", "others");
        (1, format!("They match. This one is healthy. Search is wrong about {others}."))
    };
    ExpectedStep::new("evidence", "You are on call", &intro, wording, oracle)
}

fn expect_wait(settings: &Settings, mut oracle: Oracle) -> ExpectedStep {
    assert_eq!(oracle.rows[&settings.key].change, Change::Delete);
    oracle.edit_other_rows(&settings.key, 750);
    let ghost_count = oracle.count_ghosts();
    let prices = format_count(oracle.list_wrong_keys().len() - ghost_count, "price is", "prices are");
    let wording = if ghost_count > 0 {
        let ghosts = format_count(ghost_count, "ghost remains", "ghosts remain");
        (0, format!("After 750 edits each, {prices} stale. A delete is sent only once: {ghosts}."))
    } else {
        (1, format!("After 750 edits each, {prices} stale. A rejected delete would never be sent again."))
    };
    let intro = "Every listing that is still for sale is edited 750 more times.";
    ExpectedStep::new("wait", "Does waiting help?", intro, wording, oracle)
}

fn expect_repair(mut oracle: Oracle) -> ExpectedStep {
    oracle.rebuild_topic_and_index();
    assert_eq!(oracle.list_wrong_keys().len(), 0);
    let intro = "Make a new topic and a new index, so that no old version survives. Then send every row again from \
                 the database.";
    let caption = "A new topic and a new index hold no old versions, and every row was sent again. That leaves 0 \
                   wrong, until the next resize.";
    ExpectedStep::new("repair", "The repair: start both afresh", intro, (0, caption.into()), oracle)
}

fn expect_prevent(settings: &Settings, mut oracle: Oracle, traffic_keys: &[String]) -> ExpectedStep {
    oracle.version_source = VersionSource::Revision;
    resize_under_traffic(settings, &mut oracle, traffic_keys);
    assert_eq!((oracle.rejected_count, oracle.list_wrong_keys().len()), (0, 0));

    // A topic that starts with `to` partitions has wrong documents after its own first resize.
    let mut presized = Oracle::new(settings.client, settings.to, &settings.key);
    presized.grow_topic(settings.to * 4);
    presized.edit_other_rows(&settings.key, 1);
    assert!(!presized.list_wrong_keys().is_empty());

    let to = settings.to;
    let intro = format!(
        "Start over, with a counter on each database row as the version. The topic grows to {to} partitions again, \
         and sellers go on changing their listings."
    );
    let caption = format!(
        "A row’s own counter rises whichever log its key is in, so the same resize leaves 0 wrong. Starting with {to} \
         partitions would only have postponed the problem."
    );
    ExpectedStep::new("prevent", "The cure: a source version", &intro, (0, caption), oracle)
}
