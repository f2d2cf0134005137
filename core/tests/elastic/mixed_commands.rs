//! Range commands mixed with all other commands and faults: nothing panics, a failed command changes nothing, and every
//! world can be drawn and described.

use partition_lab_core::World;
use partition_lab_core::elastic::POINTS;
use partition_lab_core::scene::ranges::{
    Contents, Keys, build_blocks, build_range_maps, describe_ranges, format_checkpoint,
};
use partition_lab_core::simulation::TraceOptions;
use partition_lab_core::text::describe_events;
use proptest::collection::vec;

use crate::support::strategies::{check_property, elastic_command, elastic_scenario};
use crate::support::{assert_condition, parse_command, parse_scenario, run_scenario};

#[test]
fn any_command_succeeds_or_fails_atomically_and_the_world_can_be_drawn() {
    check_property(40, (elastic_scenario(), vec(elastic_command(), 0..200)), |(scenario, commands)| {
        let options = TraceOptions { record_events: 9, samples: true, history: false };
        let mut world = World::new(&parse_scenario(scenario), options).unwrap();
        for command in commands.into_iter().map(parse_command) {
            let before = world.clone();
            match world.apply(&command) {
                Ok(events) => assert!(describe_events(&world, &events, 3).len() <= 3),
                Err(_) => assert!(world == before, "{command:?} failed and changed the world"),
            }
            for topic in 0..2 {
                let (blocks, keys) = (build_blocks(&world, topic), Keys::from_world(&world, topic));
                assert_eq!(
                    describe_ranges(&world, topic, &blocks, 999).len() as u32,
                    world.topics()[topic].partitions()
                );
                for contents in blocks.iter().map(|block| Contents::from_block(&world, topic, block)) {
                    assert!(contents.runs.iter().all(|run| run.to <= contents.slots));
                }
                assert!(keys.dots.iter().all(|dot| dot.point < POINTS));
                _ = format_checkpoint(&world, topic);
            }
            for map in build_range_maps(&world, 0) {
                assert_eq!(map.ranges.iter().map(|(bounds, ..)| bounds.width()).sum::<u32>(), POINTS);
            }
        }
    });
}

#[test]
fn a_scenario_saved_by_the_first_release_still_runs() {
    let saved = include_str!("../../../tests/formats/elastic-v1.json");
    let world = run_scenario(serde_json::from_str(saved).unwrap());
    assert_condition(&world, "splits = 3 & merges = 1 & refusedWrites = 7 & counted = 96 & wrong = 0 & waitForExpired");
}
