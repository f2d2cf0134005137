//! The `drain` command: connectors read records and send them to their indexes.

use alloc::collections::VecDeque;
use core::ops::Range;

use super::sinks::{find_sinks, record_delivery};
use crate::elastic::Fault;
use crate::kafka::{ConsumeOrder, Fetcher, Offset, Record};
use crate::scenario::{ArrivalOrder, Drain, DrainOrder};
use crate::simulation::budget::charge_work;
use crate::simulation::error::check_positive;
use crate::simulation::execution::{Paused, Task};
use crate::simulation::scheduler::TICK_MS;
use crate::simulation::{CommandError, ExecutionLimit, World};
use crate::sink::Connector;

/// The work units of delivering one record.
const DELIVERY_WORK: u64 = 1;

/// A `drain` in progress.
#[derive(Clone, Debug, PartialEq)]
pub struct DrainTask {
    /// The sinks that have not finished.
    sinks: Range<usize>,
    options: Drain,
    /// The state of the first of `sinks`, unless it reads whole partitions in order.
    reader: Option<WindowedReader>,
}

/// Reads records in a given order, and delivers them a window of concurrent requests at a time.
#[derive(Clone, Debug, Default, PartialEq)]
struct WindowedReader {
    fetcher: Fetcher,
    remaining_count: u64,
    /// The requests that have not arrived, in order of arrival.
    in_flight: VecDeque<(u32, Offset, Record)>,
}

impl DrainTask {
    pub fn begin(world: &mut World, drain: &Drain) -> Result<(), CommandError> {
        let sinks = find_sinks(world, drain.sink.as_deref())?;
        check_positive("inFlight", drain.in_flight)?;
        charge_work(world, estimate_drain_work(world, sinks.clone(), drain.limit))?;
        world.task = Some(Task::Drain(Self { sinks, options: drain.clone(), reader: None }));
        Ok(())
    }

    pub fn resume(&mut self, world: &mut World, limit: &mut ExecutionLimit) -> Result<(), Paused> {
        for sink in self.sinks.clone() {
            let (topic, Drain { order, from_partition, .. }) = (world.sinks[sink].topic, &self.options);
            // Ranges are numbered in order of creation, so the default order reads parents before children.
            let reads_parents_first = world.ranges(topic).is_some_and(|ranges| !ranges.has_fault(Fault::NoParentWait));
            let (order, first_partition) = if reads_parents_first { (None, None) } else { (*order, *from_partition) };
            let mut partitions = first_partition.unwrap_or(0)..world.topics()[topic].partitions();
            match (order.unwrap_or_default(), self.options.limit, self.options.in_flight) {
                (DrainOrder::LowestFirst, None, None) => {
                    let commit = self.options.commit != Some(false);
                    partitions.try_for_each(|partition| drain_partition(world, sink, partition, commit, limit))?;
                }
                (order, ..) => self.drain_in_windows(world, sink, partitions, order, limit)?,
            }
            (self.sinks.start, self.reader) = (sink + 1, None);
        }
        Ok(())
    }

    fn drain_in_windows(
        &mut self,
        world: &mut World,
        index: usize,
        partitions: Range<u32>,
        order: DrainOrder,
        limit: &mut ExecutionLimit,
    ) -> Result<(), Paused> {
        let World { sinks, cluster, scheduler_random: random, source, recorder, now_ms, .. } = world;
        let (sink, commit) = (&mut sinks[index], self.options.commit != Some(false));
        let (topic, window_size) = (&cluster.topics()[sink.topic], self.options.in_flight.unwrap_or(1) as usize);
        let peek =
            |sink: &Connector, partition: u32| cluster.peek_record(&sink.positions, topic.logs[partition as usize]);
        let reader = self.reader.get_or_insert_with(|| {
            let mut reader = WindowedReader {
                remaining_count: self.options.limit.map_or(u64::MAX, u64::from),
                ..Default::default()
            };
            reader.fetcher.reset(match order {
                DrainOrder::LowestFirst => ConsumeOrder::LowestFirst,
                DrainOrder::HighestFirst => ConsumeOrder::HighestFirst,
                DrainOrder::Written => ConsumeOrder::Written,
            });
            for partition in partitions.clone() {
                peek(sink, partition)
                    .inspect(|(_, record)| reader.fetcher.push(partition as usize, (0, partition), record, random));
            }
            reader
        });
        while !reader.in_flight.is_empty() || reader.remaining_count > 0 && !reader.fetcher.is_empty() {
            limit.acquire(DELIVERY_WORK)?;
            if reader.in_flight.is_empty() {
                while reader.in_flight.len() < window_size
                    && reader.remaining_count > 0
                    && let Some(partition) = reader.fetcher.pop().map(|index| index as u32)
                    && let Some((offset, record)) = peek(sink, partition)
                {
                    reader.in_flight.push_back((partition, offset, *record));
                    reader.remaining_count -= 1;
                    sink.positions.seek(topic.logs[partition as usize], Offset(offset.0 + 1), commit);
                    peek(sink, partition)
                        .inspect(|(_, record)| reader.fetcher.push(partition as usize, (0, partition), record, random));
                }
                match self.options.arrival.unwrap_or_default() {
                    ArrivalOrder::Seeded => random.shuffle(reader.in_flight.make_contiguous()),
                    ArrivalOrder::NewestFirst => reader.in_flight.make_contiguous().reverse(),
                }
            }
            let Some((partition, offset, record)) = reader.in_flight.pop_front() else { break };
            let request = sink.build_request(offset, &record, topic.epoch);
            let response = sink.send_request(&request, *now_ms, &source.values);
            record_delivery(recorder, index, Some((partition, offset)), request, response);
        }
        // Skip the empty offsets that padding or compaction left at the end of each exhausted partition.
        for partition in partitions {
            if peek(sink, partition).is_none() {
                let log = topic.logs[partition as usize];
                sink.positions.seek(log, cluster.readable_end(log).max(sink.positions.next(log)), commit);
            }
        }
        Ok(())
    }
}

/// Delivers the records that a connector's speed allows in the tick that ends now. Returns whether it has more to read.
pub fn poll_sink(world: &mut World, index: usize) -> bool {
    let (speed, now_ms) = (u64::from(world.sinks[index].speed), u64::from(world.now_ms));
    if speed == 0 {
        return false;
    }
    let record_count = now_ms * speed / 1000 - (now_ms - u64::from(TICK_MS)) * speed / 1000;
    let options = Drain { order: Some(DrainOrder::Written), limit: Some(record_count as u32), ..Drain::default() };
    _ = DrainTask { sinks: index..index + 1, options, reader: None }.resume(world, &mut { ExecutionLimit::UNLIMITED });
    let (sink, cluster) = (&world.sinks[index], &world.cluster);
    cluster.partitions(sink.topic).any(|(log, _)| cluster.peek_record(&sink.positions, log).is_some())
}

/// Returns the number of partitions and records that draining `sinks` visits at most.
pub fn estimate_drain_work(world: &World, sinks: Range<usize>, max_records: Option<u32>) -> u64 {
    let max_records = max_records.map_or(u64::MAX, u64::from).min(world.budget.records);
    let estimate = |sink: &Connector| {
        u64::from(world.topics()[sink.topic].partitions()) + sink.count_unread_offsets(&world.cluster).min(max_records)
    };
    world.sinks[sinks].iter().map(estimate).sum()
}

/// Delivers every readable record of one partition in order. After a pause, call it again to continue.
pub fn drain_partition(
    world: &mut World,
    index: usize,
    partition: u32,
    commit: bool,
    limit: &mut ExecutionLimit,
) -> Result<(), Paused> {
    let World { sinks, cluster, source, recorder, now_ms, .. } = world;
    let sink = &mut sinks[index];
    let (id, epoch) = (cluster.log_id(sink.topic, partition), cluster.topics()[sink.topic].epoch);
    let (log, next, end) = (cluster.log(id), sink.positions.next(id), cluster.readable_end(id));
    let mut deliver = |sink: &mut Connector, offset, record: &Record| {
        let request = sink.build_request(offset, record, epoch);
        let response = sink.send_request(&request, *now_ms, &source.values);
        record_delivery(recorder, index, Some((partition, offset)), request, response);
    };
    if next < end && end == log.end() && limit.capacity(DELIVERY_WORK).is_ok_and(|count| end.0 - next.0 <= count) {
        // The whole partition fits the limit, so the loop needs no checks.
        let requests_before = sink.metrics.requests;
        log.read(next).for_each(|(offset, record)| deliver(sink, offset, record));
        limit.deduct(sink.metrics.requests - requests_before, DELIVERY_WORK);
    } else if next < end {
        for (offset, record) in log.read(next).take_while(|(offset, _)| *offset < end) {
            limit.acquire(DELIVERY_WORK)?;
            deliver(sink, offset, record);
            sink.positions.seek(id, Offset(offset.0 + 1), commit);
        }
    }
    sink.positions.seek(id, end.max(next), commit);
    Ok(())
}
