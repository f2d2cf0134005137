//! Share links and scenario files: compatibility with the first release, and errors for corrupt links.

mod support;

use partition_lab_core::Scenario;
use partition_lab_core::story::SandboxSession;
use support::assert_condition;

const FILE: &str = include_str!("../../tests/formats/scenario-course-v1.json");
const LINK: &str = include_str!("../../tests/formats/share-link-v1.txt");

#[test]
fn a_file_and_a_link_from_the_first_release_still_open() {
    let link = LINK.trim().split_once("run=").unwrap().1;
    assert_eq!(Scenario::from_link(link).unwrap(), Scenario::from_json(FILE).unwrap());
    let session = SandboxSession::new(Scenario::from_link(link).unwrap()).unwrap();
    assert_condition(session.world(), "partitions = 6 & consumers = 2 & brokersDown = 1 & quarantined = 1 & lag = 0");
}

#[test]
fn corrupt_link_never_decodes_to_another_scenario() {
    let (link, expected) = (LINK.trim().split_once("run=").unwrap().1, Scenario::from_json(FILE).unwrap());
    for index in 0..link.len() {
        let message = Scenario::from_link(&link[..index]).unwrap_err().to_string();
        assert_eq!(message, "this link is damaged: it has been cut short", "index {index}");
        let corrupted =
            format!("{}{}{}", &link[..index], if &link[index..=index] == "A" { "B" } else { "A" }, &link[index + 1..]);
        assert!(Scenario::from_link(&corrupted).map_or(true, |actual| actual == expected), "index {index}");
    }
    let error = Scenario::from_link(&format!("{}!{}", &link[..9], &link[10..])).unwrap_err();
    assert_eq!(error.to_string(), "this link is damaged: character 10 does not belong in it");
}

#[test]
fn link_that_decompresses_past_the_limit_is_rejected() {
    let link = Scenario { title: Some("a".repeat(5 << 20)), ..Scenario::new(1, Vec::new()) }.to_link();
    assert!(Scenario::from_link(&link).unwrap_err().to_string().contains("past the limit of 4,194,304 bytes"));
}

#[test]
fn session_can_start_from_any_step_of_a_story() {
    let read_story =
        || Scenario::from_json(include_str!("../../web/content/scenarios/lessons/resize-streams.json")).unwrap();
    assert_condition(
        SandboxSession::from_step(read_story(), Some("running")).unwrap().world(),
        "partitions = 6 & !stopped",
    );
    assert_condition(
        SandboxSession::from_step(read_story(), Some("shrink")).unwrap().world(),
        "partitions = 12 & stopped",
    );
    assert_condition(SandboxSession::new(read_story()).unwrap().world(), "partitions = 12 & !stopped");
}
