//! Partitions as rows of records, and the producers that choose among them.

use partition_lab_core::format::{format_compact, format_count, format_thousands, truncate_text};
use partition_lab_core::scene::panels::{LogRow, OffsetCell, OffsetStatus, build_log_rows, compute_routings};
use yew::{Html, html};

use super::{Scene, render_panel};

/// The number of offsets that fit a phone screen.
const VISIBLE_OFFSETS: u64 = 7;
const MAX_PARTITIONS: usize = 12;
const MAX_TOPICS: usize = 3;

/// Records are animated sequentially, so a step with more than this has no animation.
pub(super) const MAX_ANIMATED_RECORDS: usize = 4;

/// Returns the `data-standing` value and the legend text of `status`.
fn describe_status(status: OffsetStatus) -> (&'static str, &'static str) {
    match status {
        OffsetStatus::Unread => ("unread", "not read"),
        OffsetStatus::Unreplicated => ("unreplicated", "not yet copied"),
        OffsetStatus::Uncommitted => ("uncommitted", "read, not committed"),
        OffsetStatus::Read => ("read", "read"),
        OffsetStatus::Skipped => ("skipped", "skipped"),
        OffsetStatus::Poison => ("poison", "poison"),
        OffsetStatus::Gap => ("gap", "removed"),
        OffsetStatus::End => ("end", "next offset"),
    }
}

pub(super) fn render_logs(scene: &Scene) -> Option<Html> {
    let Scene { world, events, focus, .. } = *scene;
    let topic_count = world.topics().len();
    let topics =
        if scene.is_sandbox && topic_count > 2 { focus.topic..focus.topic + 1 } else { 0..topic_count.min(MAX_TOPICS) };
    let (mut panels, mut seen, mut has_reader) = (Vec::new(), Vec::new(), false);
    for topic in topics {
        let rows = build_log_rows(world, topic, focus.group, events, VISIBLE_OFFSETS, MAX_PARTITIONS);
        let slots = || rows.iter().flat_map(|row| &row.slots);
        for slot in slots() {
            has_reader |= slot.readers.iter().any(Option::is_some);
            if slot.status != OffsetStatus::End && seen.iter().all(|(status, _)| *status != slot.status) {
                seen.push((slot.status, slot.followed));
            }
        }
        let is_animated = slots().filter(|slot| slot.is_new).count() <= MAX_ANIMATED_RECORDS;
        let (name, count) = (truncate_text(&world.topics()[topic].name), world.topics()[topic].partitions());
        let subset = if rows.len() < count as usize { format!("the first {} of ", rows.len()) } else { String::new() };
        let title = format!("Topic {name}: {subset}{}", format_count(count, "partition", "partitions"));
        let partitions = rows.iter().map(|row| render_partition(topic, row, is_animated));
        let body = html! { <div class="pl-lanes"><i data-anchor="producer" />{ for partitions }</div> };
        panels.push(render_panel(&title, Some("kafka"), body));
    }

    let render_entry = |&(status, is_followed): &(OffsetStatus, bool)| {
        let (kind, text) = describe_status(status);
        html! { <span><i class={select_chip_class(is_followed)} data-standing={kind} />{ text }</span> }
    };
    Some(html! {
        <div class="pl-topics">
            { for panels }
            <p class="pl-legend pl-lane-key">
                { for seen.iter().filter(|_| has_reader || seen.len() > 1).map(render_entry) }
                if has_reader { <span>{ "▲ a reader’s next record" }</span> }
            </p>
        </div>
    })
}

pub(super) fn select_chip_class(is_followed: bool) -> &'static str {
    if is_followed { "pl-chip pl-ours" } else { "pl-chip" }
}

fn render_partition(topic: usize, row: &LogRow, is_animated: bool) -> Html {
    let render_slot = |slot: &OffsetCell| {
        let (kind, status_text) = describe_status(slot.status);
        let anchor = slot.followed.then(|| format!("{topic}-{}-{}", row.partition, slot.offset));
        let is_overflow = row.later_count > 0 && row.slots.last() == Some(slot);
        // With several groups, each has its own line, so that adjacent labels do not overlap.
        let reader_class = if slot.readers.len() > 1 { "pl-reader pl-own-line" } else { "pl-reader" };
        let label = if is_overflow { format!("+{}", format_compact(row.later_count + 1)) } else { slot.label.clone() };
        html! {
            <li>
                <span role="img" aria-label={format!("{label}, {status_text}, offset")} class={select_chip_class(slot.followed)}
                    data-standing={kind} data-part={slot.followed.then_some("followed")} data-anchor={anchor}
                    data-from={(slot.is_new && is_animated).then_some("producer")}
                    title={(!slot.label.is_empty()).then(|| slot.label.clone())}>{ &label }</span>
                <span class="pl-under">
                    { format_compact(slot.offset) }
                    for name in &slot.readers { <b class={reader_class}>{ name.as_ref().map(|name| format!("▲{name}")) }</b> }
                </span>
            </li>
        }
    };
    let (class, note) = match (row.offline, row.added) {
        (true, _) => ("pl-lane pl-offline", "down"),
        (false, true) => ("pl-lane pl-new", "new"),
        (false, false) => ("pl-lane", ""),
    };
    html! {
        <div {class}>
            <p><b>{ format!("P{}", row.partition) }</b><small>{ note }</small></p>
            <ol>{ for row.slots.iter().map(render_slot) }</ol>
        </div>
    }
}

pub(super) fn render_producers(scene: &Scene) -> Option<Html> {
    let routings = compute_routings(scene.world, scene.focus.topic);
    let rows = routings.iter().take(8).map(|routing| {
        let stale = if routing.stale { ", old count" } else { "" };
        let result = routing.partition.map(|partition| format!(" = {}", format_thousands(partition)));
        html! {
            <li>
                <span><b>{ &routing.producer }</b>{ format!(" (client: {})", routing.client) }<span class="pl-bad">{ stale }</span></span>
                <code>{ &routing.formula }<b>{ result }</b></code>
            </li>
        }
    });
    let title = if routings.len() == 1 { "The producer picks the partition" } else { "Each producer picks for itself" };
    (!routings.is_empty()).then(|| render_panel(title, None, html! { <ul class="pl-routings">{ for rows }</ul> }))
}
