//! In each lesson the failure happens and the fix prevents it. `../lessons.rs` checks their transcripts.

use partition_lab_core::elastic::Fault;
use partition_lab_core::story::Story;
use partition_lab_core::template::to_plain_text;

use crate::support::{assert_condition, assert_step_conditions, read_lesson};

#[test]
fn one_key_keeps_its_order_through_a_split_and_a_merge() {
    let conditions = [
        ("wait", "state = 'placed' & waitingRanges = 2 & waitingRecords = 6"),
        ("finish", "state = 'shipped'"),
        ("merge", "waitingRanges = 1"),
        ("end", "rangesVisited = 3 & disordered = 0 & wrong = 0"),
    ];
    assert_step_conditions("ranges-recipe", &conditions);
}

#[test]
fn the_same_traffic_loses_its_order_in_a_resize_and_keeps_it_in_a_split() {
    let conditions = [
        ("race", "on-fixed.disordered > 0 & on-elastic.waitingRanges = 2"),
        (
            "result",
            "on-fixed.isDisordered & fixed.held = elastic.held & on-fixed.stale > 0 & on-elastic.stale = 0 & on-elastic.overtaken = 0",
        ),
        ("back", "fixed.partitions = 4 & openRanges = 3"),
    ];
    assert_step_conditions("ranges-compare", &conditions);
}

#[test]
fn stale_range_map_causes_one_rejection_and_no_reordering() {
    assert_step_conditions(
        "costs-map",
        &[("read", "refusedWrites = 12 & batchesSent = 3 & processed = 24 & overtaken = 0")],
    );
}

#[test]
fn checkpoint_is_restored_after_its_ranges_are_sealed() {
    let conditions = [
        ("unite", "count = 5 & sealedRanges = 3"),
        ("restore", "count = 2 & readingRanges = 2"),
        ("replay", "count = 5 & duplicates = 36 & wrong = 0"),
    ];
    assert_step_conditions("costs-state", &conditions);
}

#[test]
fn each_fault_causes_a_distinct_failure() {
    let failures = [
        ("stranded > 0 & disordered > 0 & refusedWrites = 0", "Late writes landed in the parents"),
        ("disordered > 6 & undercounted > 0 & neverRead = 0", "read beside their parents"),
        ("disordered = 6 & neverRead = 0", "r4 started before r1"),
        ("neverRead > 0 & skipped = neverRead & disordered = 0", "began at the end"),
        ("uncounted > 0 & uncounted = undercounted & disordered = 0 & neverRead = 0", "counted from zero"),
    ];
    // An unread record does not count as a failure.
    let conditions =
        [("stale", "undercounted > 0 & uncounted = 0"), ("damage", "processed = 48 & wrong = 0 & disordered = 0")];
    assert_step_conditions("costs-switches", &conditions);
    for (&fault, (condition, expected_text)) in Fault::SWITCHES.iter().zip(failures) {
        let mut scenario = read_lesson("costs-switches");
        scenario.topics.as_mut().unwrap()[0].elastic.as_mut().unwrap().faults = Some(vec![fault]);
        let mut story = Story::new(scenario).unwrap();
        let end = story.find_step("step", "damage").unwrap();
        assert_condition(story.seek_to_step(end), condition);
        assert!(to_plain_text(&story.steps()[end].caption).contains(expected_text), "{fault:?}");
    }
}

#[test]
fn kinesis_children_are_read_concurrently_with_their_parent() {
    let conditions = [("race", "state = 'paid' & disordered > 6"), ("fixed", "state = 'shipped' & disordered = 0")];
    assert_step_conditions("kinesis-children", &conditions);
}

#[test]
fn kinesis_consumer_blocks_on_an_expired_parent() {
    let conditions =
        [("stuck", "processed = 0 & waitingRecords = 24"), ("fixed", "processed = 24 & expiredUnread = 12")];
    assert_step_conditions("kinesis-expired", &conditions);
}

/// The report: 30 minutes behind at half speed, and then 20 new consumers idle for an hour. A second stands for a minute.
#[test]
fn kinesis_a_split_does_not_clear_a_backlog() {
    let conditions = [
        ("behind", "oldestSeconds >= 28 & oldestSeconds <= 36"),
        ("idle", "idle = 20 & finishedRanges = 0"),
        ("hour", "finishedRanges >= 3 & finishedRanges <= 7 & lag >= 5500"),
        ("early", "lag < 500 & idle = 0"),
    ];
    assert_step_conditions("kinesis-backlog", &conditions);
}

#[test]
fn a_hot_key_cannot_be_split() {
    let conditions = [("twice", "maxLag > 50"), ("point", "rangeWidth = 1 & maxLag > 50"), ("salt", "maxLag < 10")];
    assert_step_conditions("limits-hot", &conditions);
}

#[test]
fn the_incident_happens_on_ranges_too() {
    let conditions = [
        ("split", "isStale & rejected & stale > 10 & sentVersion = 0"),
        ("epoch", "wrong = 0 & conflicts = 0"),
        ("unsealed", "isStale & rejected"),
        ("source", "wrong = 0 & conflicts = 0"),
    ];
    assert_step_conditions("limits-version", &conditions);
}
