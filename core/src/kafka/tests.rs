//! Unit tests of the operations that only the crate can call.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{Change, Log, NameId, Offset, Record};
use crate::prelude::*;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 40, ..ProptestConfig::default() })]

    #[test]
    fn truncated_log_equals_a_truncated_vec(
        rounds in vec((vec(0..50usize, 0..700), select(&[0u64, 0, 300][..]), 0..800u64, any::<Index>()), 1..=12),
    ) {
        let (mut log, mut expected) = (Log::default(), Vec::new());
        for (entities, filler_count, truncated_count, start) in rounds {
            for entity in entities.into_iter().map(NameId::from_index) {
                expected.push((log.append(Record::new(entity, None, Change::default(), 0, 0, 0)), entity));
            }
            log.pad_to(Offset(log.end().0 + filler_count));
            let (snapshot, record_count) = (log.clone(), log.record_count());
            let end = Offset(log.end().0.saturating_sub(truncated_count));
            log.truncate(end);
            expected.retain(|(offset, _)| *offset < end);

            prop_assert_eq!((log.end(), snapshot.record_count()), (end, record_count));
            let actual: Vec<_> = log.read(Offset(0)).map(|(offset, record)| (offset, record.entity)).collect();
            prop_assert_eq!(&actual, &expected);
            let start = Offset(start.index(end.0 as usize + 2) as u64);
            let first = log.first_from(start).map(|(offset, record)| (offset, record.entity));
            prop_assert_eq!(first.as_ref(), expected.iter().find(|(offset, _)| *offset >= start));
        }
    }
}
