//! Cross-references between cards, flaws and topics, the numbers that they state, and topic scores.

use std::collections::BTreeSet;
use std::fs::read_to_string;

use partition_lab_core::analysis::movement::MovementShares;
use partition_lab_core::analysis::sizing::estimate_empty_partitions;
use partition_lab_core::format::compute_percent;
use partition_lab_core::practice::drill::DrillKind;
use partition_lab_core::practice::{Card, Flaw, Library, Proficiency, StudyProgress, format_anki_export};
use partition_lab_web::figures::practice::content;

fn load_library() -> &'static Library {
    content::load_library().unwrap()
}

fn read_page(name: &str) -> String {
    let read_file = |directory| read_to_string(format!("{}/content/{directory}{name}.md", env!("CARGO_MANIFEST_DIR")));
    read_file("lessons/").or_else(|_| read_file("")).unwrap_or_else(|_| panic!("there is no page called {name}"))
}

fn list_progress_keys() -> Vec<String> {
    let Library { cards, flaws, interviews, .. } = load_library();
    let points =
        interviews.iter().flat_map(|interview| interview.points.iter().map(|point| interview.progress_key(&point.id)));
    let keys = cards.iter().map(Card::progress_key).chain(flaws.iter().map(Flaw::progress_key));
    keys.chain(DrillKind::ALL.map(DrillKind::progress_key)).chain(points).collect()
}

#[test]
fn progress_keys_are_unique_and_include_every_released_key() {
    let keys: BTreeSet<_> = list_progress_keys().into_iter().collect();
    assert_eq!(keys.len(), list_progress_keys().len());
    let released = include_str!("../../tests/formats/progress-items.txt");
    assert_eq!(released.lines().filter(|item| !keys.contains(*item)).collect::<Vec<_>>(), [""; 0]);
    assert!(released.lines().count() > 100);
}

#[test]
fn every_item_has_a_topic_and_a_lesson() {
    let Library { topics, cards, flaws, interviews } = load_library();
    let cards = cards.iter().map(|card| (&card.topic, &card.lesson));
    let flaws = flaws.iter().map(|flaw| (&flaw.topic, &flaw.lesson));
    let points = interviews.iter().flat_map(|interview| &interview.points).map(|point| (&point.topic, &point.lesson));
    for (id, lesson) in cards.chain(flaws).chain(points).chain(topics.iter().map(|topic| (&topic.id, &topic.lesson))) {
        assert!(topics.iter().any(|topic| topic.id == *id), "there is no topic called {id}");
        read_page(lesson);
    }
    interviews.iter().flat_map(|interview| &interview.checklist).for_each(|item| drop(read_page(&item.lesson)));
    let topics_without_drill =
        topics.iter().filter(|topic| DrillKind::ALL.iter().all(|kind| kind.topic_id() != topic.id));
    assert_eq!(topics_without_drill.map(|topic| &*topic.id).collect::<Vec<_>>(), ["skew", "ranges"]);
    assert!(DrillKind::ALL.iter().all(|kind| topics.iter().any(|topic| topic.id == kind.topic_id())));
}

#[test]
fn every_card_is_short_and_is_shown_by_its_lesson() {
    assert!(load_library().cards.len() >= 60);
    for card in &load_library().cards {
        assert!(card.front.ends_with('?') && card.back.split(' ').count() <= 30, "{}", card.id);
        assert!(read_page(&card.lesson).contains("```cards"), "{} has no `cards` block", card.lesson);
    }
}

#[test]
fn every_common_misconception_has_a_card() {
    for myth in [
        "topics are ordered",
        "Kafka uses consistent hashing",
        "the broker picks the partition",
        "keyless means round-robin",
        "growth moves old data",
        "a small increase moves few keys",
        "different keys get different partitions",
        "more partitions fix a hot key",
        "offsets are versions",
        "zero lag means correct",
        "idempotence fixes disorder",
        "order on retry needs one request in flight",
        "co-partitioning orders two topics",
        "you can shrink later",
        "reading deletes a record",
        "every group member gets every record",
        "random keys are a free way to balance",
    ] {
        assert!(load_library().cards.iter().any(|card| card.myth.as_deref() == Some(myth)), "{myth}");
    }
}

#[test]
fn each_flaw_has_one_flawed_sentence_and_one_correct_fix() {
    let mut correct_indexes = BTreeSet::new();
    for flaw in &load_library().flaws {
        assert_eq!(flaw.answer.iter().filter(|sentence| sentence.flawed).count(), 1, "{}", flaw.id);
        assert_eq!(flaw.fixes.iter().filter(|fix| fix.is_correct).count(), 1, "{}", flaw.id);
        correct_indexes.insert(flaw.shuffle_fixes(1).iter().position(|fix| fix.is_correct));
    }
    assert_eq!(correct_indexes.len(), 3);
}

#[test]
fn stated_numbers_match_computed_values() {
    let format_moved_percent =
        |(from, to)| format!("{}%", compute_percent(MovementShares::new(from, to).moved(), to.into()));
    let find_back = |id| &load_library().cards.iter().find(|card| card.id == id).unwrap().back;
    assert!(find_back("small-increase").contains(&format_moved_percent((6, 7))));
    assert!(find_back("collisions").contains("about four") && estimate_empty_partitions(12, 12) == 4);

    let changes = [(6, 12), (6, 24), (6, 7), (24, 25)];
    let (header, row) =
        (changes.map(|(from, to)| format!("{from} → {to}")).join(" | "), changes.map(format_moved_percent).join(" | "));
    assert!([header, row].iter().all(|line| read_page("parts/cheat-sheet").contains(line)));
}

#[test]
fn anki_export_has_one_line_of_four_fields_for_each_card() {
    let text = format_anki_export(&load_library().cards);
    let notes: Vec<_> = text.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(notes.len(), load_library().cards.len());
    assert!(notes.iter().all(|note| note.split('\t').count() == 4));

    let card_with_markup =
        Card { front: "a\t<b> & \"c\"\n`x < y`".into(), back: "=1".into(), ..load_library().cards[0].clone() };
    let line =
        "partition-lab-topic-order\ta&#9;&#60;b&#62; &#38; &#34;c&#34;&#10;<code>x &#60; y</code>\t=1\tkafka::order\n";
    assert!(format_anki_export(&[card_with_markup]).ends_with(line));
}

#[test]
fn a_topic_goes_from_untried_through_weak_to_strong() {
    let (library, mut progress) = (load_library(), StudyProgress::default());
    let rate_replicas = |progress: &StudyProgress| library.score_topics(progress)[3].proficiency();
    assert_eq!((&*library.topics[3].id, rate_replicas(&progress)), ("replicas", Proficiency::Untried));

    progress.record_answer("card/isr", true, 1);
    assert_eq!(rate_replicas(&progress), Proficiency::Started);
    (2..9).for_each(|now_ms| progress.record_answer("drill/failover", false, now_ms));
    let weakest = library.find_weakest_topic(&progress).unwrap();
    assert_eq!((weakest.proficiency(), weakest.incorrect, weakest.lesson), (Proficiency::Weak, 3, "replicas"));
    assert_eq!(weakest.recommend_drill(&progress).unwrap().name(), "failover");

    (9..12).for_each(|now_ms| progress.record_answer("drill/failover", true, now_ms));
    library
        .cards
        .iter()
        .filter(|card| card.topic == "replicas")
        .for_each(|card| progress.record_answer(&card.progress_key(), true, 20));
    assert_eq!(rate_replicas(&progress), Proficiency::Strong);
    list_progress_keys().iter().for_each(|item| (30..33).for_each(|now_ms| progress.record_answer(item, true, now_ms)));
    assert_eq!(library.find_weakest_topic(&progress), None);
}

#[test]
fn an_optional_topic_is_listed_but_never_recommended() {
    let (library, mut progress) = (load_library(), StudyProgress::default());
    let optional: Vec<_> = library.cards.iter().filter(|card| card.topic == "ranges").map(Card::progress_key).collect();
    for item in list_progress_keys().iter().filter(|item| !optional.contains(item)) {
        (1..4).for_each(|now_ms| progress.record_answer(item, true, now_ms));
    }
    assert_eq!(library.score_topics(&progress).last().unwrap().proficiency(), Proficiency::Untried);
    assert_eq!(library.find_weakest_topic(&progress), None);
}

#[test]
fn next_flaw_prefers_unanswered_then_incorrect() {
    let (library, mut progress) = (load_library(), StudyProgress::default());
    assert_eq!(library.find_next_flaw(&progress, 4), 5);
    library
        .flaws
        .iter()
        .zip(0..)
        .for_each(|(flaw, index)| progress.record_answer(&flaw.progress_key(), index != 9, index));
    assert_eq!((library.find_next_flaw(&progress, 4), library.find_next_flaw(&progress, 9)), (9, 0));
}
