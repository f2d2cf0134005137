//! Commands that configure, rewind or bypass a connector.

use core::ops::Range;

use super::topics::find_topic;
use super::{check_new_name, find_name, update_setting};
use crate::error::Problem;
use crate::kafka::{Offset, Positions};
use crate::limits;
use crate::scenario::{DirectRequest, SinkSettings, SinkTarget};
use crate::simulation::budget::{Cost, charge, charge_work};
use crate::simulation::error::reject_field;
use crate::simulation::recorder::Recorder;
use crate::simulation::{CommandError, Delivery, Event, World};
use crate::sink::{Connector, Index, IndexAction, IndexRequest, IndexResponse};

/// Returns the index range of the sink called `name`, or of every sink if `name` is `None`.
pub fn find_sinks(world: &World, name: Option<&str>) -> Result<Range<usize>, Problem> {
    let Some(name) = name else { return Ok(0..world.sinks.len()) };
    find_name("sink", name, world.sinks.iter().map(|sink| &*sink.name)).map(|index| index..index + 1)
}

#[inline(always)]
pub fn record_delivery(
    recorder: &mut Recorder,
    sink: usize,
    source: Option<(u32, Offset)>,
    request: IndexRequest,
    response: IndexResponse,
) {
    if recorder.is_tracing(request.id) {
        recorder.emit_record_event(Event::Delivered(Delivery { sink, source, request, response }));
    }
}

pub fn add_sink(world: &mut World, settings: &SinkSettings) -> Result<(), Problem> {
    let name = settings.name.as_deref().unwrap_or("search");
    let name = check_new_name("name", name, world.sinks.iter().map(|sink| &*sink.name))?;
    world.sinks.push(Connector::new(name));
    configure_sinks(world, world.sinks.len() - 1..world.sinks.len(), settings)
}

pub fn set_sinks(world: &mut World, settings: &SinkSettings) -> Result<(), CommandError> {
    let sinks = find_sinks(world, settings.name.as_deref()).map_err(|problem| problem.with_path("name"))?;
    Ok(configure_sinks(world, sinks, settings)?)
}

fn configure_sinks(world: &mut World, sinks: Range<usize>, settings: &SinkSettings) -> Result<(), Problem> {
    let topic = settings.topic.as_deref().map(|name| find_topic(world, Some(name))).transpose()?;
    for sink in &mut world.sinks[sinks] {
        update_setting(&mut sink.topic, topic);
        update_setting(&mut sink.version_source, settings.version_source);
        update_setting(&mut sink.version_type, settings.version_type);
        update_setting(&mut sink.write_method, settings.write_method);
        update_setting(&mut sink.speed, settings.speed);
        update_setting(&mut sink.index.gc_deletes_ms, settings.gc_deletes_ms);
    }
    Ok(())
}

pub fn send_request(world: &mut World, direct: &DirectRequest) -> Result<(), CommandError> {
    let sinks = find_sinks(world, direct.sink.as_deref())?;
    match (direct.action, direct.version, direct.version_type) {
        (IndexAction::Upsert, Some(version), _) => {
            Err(reject_field("version", "an upsert cannot be versioned", version))
        }
        (_, None, Some(_)) => {
            Err(Problem::invalid_value("version", "a version, because `versionType` is given", "none"))
        }
        _ => limits::KEY_BYTES.check_field("key", direct.key.len() as u64),
    }?;
    charge(world, Cost { work: 1, names: 1, name_bytes: direct.key.len() as u64, ..Cost::default() })?;

    let (id, content) = (world.source.names.intern(&direct.key), world.source.allocate_sequence());
    if let Some(value) = &direct.value {
        world.source.values.push(content, &value.0);
    }
    for index in sinks {
        let sink = &mut world.sinks[index];
        let version_type = direct.version_type.unwrap_or(sink.version_type);
        let request = IndexRequest { id, action: direct.action, content, version: direct.version, version_type };
        let response = sink.send_request(&request, world.now_ms, &world.source.values);
        record_delivery(&mut world.recorder, index, None, request, response);
    }
    Ok(())
}

pub fn replace_index(world: &mut World, target: &SinkTarget) -> Result<(), CommandError> {
    let sinks = find_sinks(world, target.sink.as_deref())?;
    charge_work(world, (world.source.names.count() * sinks.len()) as u64)?;
    for sink in sinks {
        world.sinks[sink].index = Index::new(world.sinks[sink].index.gc_deletes_ms);
        world.recorder.emit(Event::IndexReplaced { sink });
        world.recorder.trace.delivery.take_if(|delivery| delivery.sink == sink);
    }
    Ok(())
}

pub fn rewind_sinks(world: &mut World, target: &SinkTarget, rewind: fn(&mut Positions)) -> Result<(), CommandError> {
    let sinks = find_sinks(world, target.sink.as_deref())?;
    charge_work(world, (world.cluster.logs().len() * sinks.len()) as u64)?;
    for sink in sinks {
        let connector = &mut world.sinks[sink];
        let unread_before = connector.count_unread_offsets(&world.cluster);
        rewind(&mut connector.positions);
        world
            .recorder
            .emit(Event::Rewound { sink, offsets: connector.count_unread_offsets(&world.cluster) - unread_before });
    }
    Ok(())
}
