//! The records that a group consumed, and its sink's state compared with the source.

use partition_lab_core::Event;
use partition_lab_core::consumer::ConsumedRecord;
use partition_lab_core::format::{format_count, format_thousands, truncate_text};
use partition_lab_core::scene::panels::{build_health_check, compare_with_source, format_record_name};
use partition_lab_core::simulation::Health;
use partition_lab_core::sink::{FoldBy, ProcessOutcome, SinkKind};
use partition_lab_core::template::Tone;
use yew::{Html, html};

use super::logs::{MAX_ANIMATED_RECORDS, select_chip_class};
use super::{Scene, render_panel};
use crate::scene::format_health_kind;
use crate::widgets::render_stat;

const MAX_ARRIVALS: usize = 6;
const MAX_DOTS: usize = 120;

pub(super) fn render_arrivals(scene: &Scene) -> Option<Html> {
    let (world, group) = (scene.world, scene.focus.group(scene.world)?);
    let is_just_consumed = |consumed: &ConsumedRecord| {
        let is_match = |event: &Event| matches!(event, Event::Consumed { consumed: read, .. } if read == consumed);
        scene.events.iter().any(is_match)
    };
    let recent = || group.recent.iter().skip(group.recent.len().saturating_sub(MAX_ARRIVALS));
    let is_animated = recent().filter(|consumed| is_just_consumed(consumed)).count() <= MAX_ANIMATED_RECORDS;
    let render_item = |consumed: &ConsumedRecord| {
        let ConsumedRecord { topic, partition, offset, record, outcome, duplicate, .. } = *consumed;
        let followed = Some(record.entity) == world.followed();
        let from = (is_animated && followed && is_just_consumed(consumed))
            .then(|| format!("{topic}-{partition}-{}", offset.0));
        let (class, note) = match outcome {
            ProcessOutcome::Applied if duplicate => ("pl-bad", "again"),
            ProcessOutcome::Applied => ("", ""),
            _ => (if outcome.is_harmful() { "pl-bad" } else { "" }, outcome.label()),
        };
        html! {
            <li>
                <span class={select_chip_class(followed)} data-part={followed.then_some("followed")} data-from={from}>{ format_record_name(world, &record) }</span>
                <span class="pl-under">{ format!("from P{partition}") }</span><small {class}>{ note }</small>
            </li>
        }
    };
    let body = match group.recent.len() {
        0 => html! { <p class="pl-read-order pl-faint">{ "Nothing yet." }</p> },
        _ => html! { <ol class="pl-read-order">{ for recent().map(render_item) }</ol> },
    };
    let subject = if group.recent.len() > MAX_ARRIVALS { "The last records" } else { "Records" };
    Some(render_panel(&format!("{subject} read, in order →"), None, body))
}

pub(super) fn render_verdict(scene: &Scene) -> Option<Html> {
    let (world, group) = (scene.world, scene.focus.group(scene.world)?);
    let entity = world.followed()?;
    let found = compare_with_source(world, group, entity);
    let (source, sink, health) = found.unwrap_or(("nothing".into(), "nothing".into(), None));
    let tone = match health {
        Some(health) if health.is_wrong() => Tone::Rejected,
        Some(_) => Tone::Accepted,
        None => Tone::Plain,
    };
    let description = match (group.processor.kind, group.processor.fold_by) {
        (SinkKind::Fold, FoldBy::Arrival) => "shows the last one read",
        (SinkKind::Fold, FoldBy::Timestamp) => "keeps the latest timestamp",
        (SinkKind::Fold, FoldBy::Version) => "keeps the highest version",
        (SinkKind::Count, _) => "has counted",
        (SinkKind::Join, _) => "shows",
    };
    let source_stat = render_stat("the truth", &source, Tone::Plain);
    let sink_stat = render_stat(&format!("{} {description}", truncate_text(&group.name)), &sink, tone);
    let title = format!("Is the reader right about {}?", truncate_text(world.names().get(entity)));
    Some(render_panel(&title, None, html! { <div class="pl-meters pl-truth">{ source_stat }{ sink_stat }</div> }))
}

pub(super) fn render_entities(scene: &Scene) -> Option<Html> {
    let (world, group, index) = (scene.world, scene.focus.group(scene.world), scene.world.sinks().first());
    let reader = group.map(|group| &group.name).or(index.map(|index| &index.name))?;
    let check_group = group.map(|group| build_health_check(world, group));
    let check_row = |(entity, _)| match &check_group {
        Some(check_group) => check_group(entity),
        None => world.check_document(index?, entity),
    };
    let healths: Vec<_> = world.source().rows().map(check_row).collect();
    let render_dot =
        |health: Option<Health>| html! { <i class="pl-dot" data-kind={health.map_or("stays", format_health_kind)} /> };

    let labels = [
        (Some(Health::Fresh), " correct"),
        (Some(Health::Gone), " deleted and gone"),
        (None, " not caught up yet"),
        (Some(Health::Stale), if group.is_some() { " wrong" } else { " stale" }),
        (Some(Health::Ghost), " ghosts: deleted but found"),
        (Some(Health::Missing), " missing"),
    ];
    let entries = labels.into_iter().filter_map(|(health, label)| {
        let count = healths.iter().filter(|&&other| other == health).count() as u64;
        (count > 0).then(|| html! { <span>{ render_dot(health) }<b>{ format_thousands(count) }</b>{ label }</span> })
    });
    let dots = healths.iter().copied().take(MAX_DOTS).map(render_dot);
    let body = html! { <><div class="pl-dots">{ for dots }</div><p class="pl-legend">{ for entries }</p></> };
    let subset = if healths.len() > MAX_DOTS { format!("the first {MAX_DOTS} of ") } else { String::new() };
    let rows = format_count(healths.len() as u64, "thing", "things");
    let title = format!("Is “{}” up to date? One dot each for {subset}{rows}", truncate_text(reader));
    Some(render_panel(&title, None, body))
}
