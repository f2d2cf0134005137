//! The panels for key ranges.

use partition_lab_core::elastic::{Bounds, POINTS, RangeStatus};
use partition_lab_core::format::{format_count, format_thousands, truncate_text};
use partition_lab_core::scene::ranges::{
    Block, Contents, Dot, KeyStatus, Keys, ProducerRangeMap, ReadStatus, build_blocks, build_range_maps,
    describe_ranges, format_checkpoint, format_consumers,
};
use partition_lab_core::sink::IndexOutcome;
use partition_lab_core::template::Tone;
use yew::{Html, html};

use super::lineage::{can_show_contents, render_lineage};
use super::shapes::{render_boxes, render_canvas, render_grid, render_label, render_pin};
use super::split_cursor::SplitCursor;
use crate::scene::panels::{Scene, render_panel};
use crate::widgets::{render_table, render_toned_text};

/// A table lists only the newest ranges.
const MAX_TABLE_ROWS: usize = 16;

const DOT_ROW_PX: u32 = 10;
const BAR_PX: u32 = 28;

/// Renders the first two topics side by side.
pub fn render_comparison(scene: &Scene) -> Option<Html> {
    let topics = 0..scene.world.topics().len().min(2);
    Some(html! { <div class="pl-sides">{ for topics.map(|topic| render_key_space(scene, topic, false)) }</div> })
}

pub fn render_producer_maps(scene: &Scene) -> Option<Html> {
    let render_map = |map: ProducerRangeMap| {
        let cells: Vec<_> = map.ranges.iter().map(|(bounds, name, is_wrong)| (*bounds, &**name, *is_wrong)).collect();
        let canvas = render_canvas("pl-map", BAR_PX + 2, vec![render_range_bar(&cells, "wrong", 1)]);
        html! { <div class="pl-ranges"><p class="pl-label">{ &map.title }</p>{ canvas }</div> }
    };
    let producer_maps = build_range_maps(scene.world, scene.focus.topic).into_iter().take(4);
    Some(html! { <div class="pl-panel pl-maps">{ for producer_maps.map(render_map) }</div> })
}

pub fn render_table_panel(scene: &Scene) -> Option<Html> {
    Some(render_range_table(scene, scene.focus.topic, &build_blocks(scene.world, scene.focus.topic), true))
}

/// Renders the index's latest version check for the followed key.
pub fn render_version_check(scene: &Scene) -> Option<Html> {
    let delivery = scene.world.followed_trace().delivery?;
    let (incoming, (stored, _)) = delivery.request.version.zip(delivery.response.before.stored())?;
    let (sign, outcome, tone) = match delivery.response.outcome {
        IndexOutcome::Conflict => ("≤", "rejected", Tone::Rejected),
        _ => (">", "accepted", Tone::Accepted),
    };
    let comparison = format!("incoming {} {sign} stored {} ", incoming.format_with_epoch(), stored.format_with_epoch());
    let body = html! { <p class="pl-sum">{ comparison }{ render_toned_text(outcome, tone) }</p> };
    Some(render_panel("The search index compares versions", Some("search"), body))
}

fn render_range_table(scene: &Scene, topic: usize, blocks: &[Block], is_visible: bool) -> Html {
    let name = truncate_text(&scene.world.topics()[topic].name);
    let subset = (blocks.len() > MAX_TABLE_ROWS).then(|| format!("newest {MAX_TABLE_ROWS} of the {} ", blocks.len()));
    let title = format!("The {}logs of {name}", subset.unwrap_or_default());
    let rows = describe_ranges(scene.world, topic, blocks, MAX_TABLE_ROWS);
    let table = render_table(&title, &["Range", "Points", "Parents", "Records", "Reader"], rows);
    html! { <div class={if is_visible { "pl-described" } else { "pl-hidden" }}>{ table }</div> }
}

/// Each of `cells` is (bounds, name, is_marked). Marked cells have the `data-kind` `marked_kind`.
fn render_range_bar(cells: &[(Bounds, &str, bool)], marked_kind: &'static str, top: u32) -> Html {
    let paths = [false, true].map(|is_marked| {
        let boxes = cells.iter().filter(|cell| cell.2 == is_marked).map(|cell| (cell.0, 0, 1));
        render_boxes("pl-range", is_marked.then_some(marked_kind), boxes)
    });
    let labels = cells.iter().map(|&(bounds, name, _)| render_label("", bounds, top + 18, &[name]));
    html! { <>{ render_grid(1, top, BAR_PX, paths.into()) }{ for labels }</> }
}

/// Renders the keys, ranges and lineage of `topic`. `shows_state` adds the size of each range's state.
pub fn render_key_space(scene: &Scene, topic: usize, shows_state: bool) -> Html {
    let (world, name) = (scene.world, &scene.world.topics()[topic].name);
    let (ranges, keys, blocks) = (world.ranges(topic), Keys::from_world(world, topic), build_blocks(world, topic));
    let anchor = format!("key-{topic}");
    let followed = keys.dots.iter().find(|dot| dot.followed).map(|dot| (dot.point, anchor.clone()));

    let bar_top = Keys::ROWS * DOT_ROW_PX + 6;
    let render_dot = |dot: &Dot| {
        let kind = match dot.status {
            KeyStatus::Stayed => "stayed",
            KeyStatus::Moved => "moved",
            KeyStatus::Wrong | KeyStatus::Disordered => "harmed",
        };
        let y = bar_top - 3 - (dot.row + 1) * DOT_ROW_PX;
        render_pin(kind, dot.point, y, dot.followed.then(|| anchor.clone()), None)
    };
    let open_blocks = blocks.iter().filter(|block| block.status == RangeStatus::Open);
    let has_followed_key = |block: &Block| followed.as_ref().is_some_and(|(point, _)| block.bounds.contains(*point));
    let cells: Vec<_> = open_blocks.map(|block| (block.bounds, &*block.name, has_followed_key(block))).collect();
    let shapes = vec![keys.dots.iter().map(render_dot).collect(), render_range_bar(&cells, "home", bar_top)];
    let (class, topic_kind, (min_label, max_label)) = match ranges {
        Some(_) => ("pl-map", "key ranges", ("0", format_thousands(POINTS - 1))),
        None => ("pl-map pl-fixed", "Kafka’s partitions", Default::default()),
    };
    let mut key_map = render_canvas(class, bar_top + BAR_PX + 1, shapes);
    if let Some((ranges, on_command)) = ranges.zip(scene.on_command) {
        let open_ranges: Vec<_> = ranges.lineage.open().iter().map(|&id| (id, ranges.lineage[id].bounds)).collect();
        let is_first = world.elastic_topics().next().is_some_and(|(first, _)| first == topic);
        key_map =
            html! { <SplitCursor topic={(!is_first).then(|| name.clone())} {open_ranges} {key_map} {on_command} /> };
    }

    let detailed_blocks = if can_show_contents(&blocks) { &blocks[..] } else { &[] };
    let contents: Vec<_> = detailed_blocks.iter().map(|block| Contents::from_block(world, topic, block)).collect();
    html! {
        <div class="pl-panel"><div class="pl-ranges">
            <p class="pl-label pl-ends">
                <span>{ format!("{}: {topic_kind}", truncate_text(name)) }</span><span>{ format_consumers(world, topic) }</span>
            </p>
            <p class="pl-sum">
                if let Some([key, formula, result]) = &keys.formula {
                    <span class="pl-tone" data-tone="followed">{ key }</span>{ format!(" {formula} ") }<b>{ result }</b>
                }
            </p>
            { key_map }
            <p class="pl-ends pl-scale"><span>{ min_label }</span><span>{ max_label }</span></p>
            { render_lineage(&blocks, &contents, followed, shows_state) }
            if let Some(text) = format_checkpoint(world, topic) { <p class="pl-saved">{ text }</p> }
            { render_legend(&keys, &contents) }
            { render_range_table(scene, topic, &blocks, scene.is_sandbox) }
        </div></div>
    }
}

/// Lists only the marks that are rendered. `contents` is empty if the lineage is drawn as bands.
fn render_legend(keys: &Keys, contents: &[Contents]) -> Html {
    let key_counts = [
        ("pl-stayed", keys.status_counts.iter().sum::<u64>() - keys.moved, if keys.moved == 0 { "" } else { "stayed" }),
        ("pl-moved", keys.moved, "moved"),
        ("pl-harmed", keys.status_counts[KeyStatus::Wrong as usize], "wrong"),
        ("pl-harmed", keys.status_counts[KeyStatus::Disordered as usize], "out of order"),
    ];
    let mut entries = Vec::new();
    for (class, count, label) in key_counts.into_iter().filter(|&(_, count, _)| count > 0) {
        let count = if entries.is_empty() { format_count(count, "key", "keys") } else { format_thousands(count) };
        entries.push((class, format!("{count} {label}")));
    }
    let has_status = |status| contents.iter().flat_map(|contents| &contents.runs).any(|run| run.status == status);
    for (is_rendered, class, label) in [
        (has_status(ReadStatus::Unread), "pl-unread", "unread"),
        (has_status(ReadStatus::Read), "pl-read", "read"),
        (has_status(ReadStatus::Lost), "pl-lost", "missed"),
        (contents.is_empty(), "pl-sealed", "sealed"),
    ] {
        entries.extend(is_rendered.then(|| (class, label.into())));
    }
    html! { <p class="pl-legend">for (class, label) in entries { <span><i {class} />{ label }</span> }</p> }
}
