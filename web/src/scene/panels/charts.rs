//! Bar charts by partition and line charts over time, each with a table for screen readers.

use partition_lab_core::format::{format_compact, format_percent, format_thousands, truncate_text};
use partition_lab_core::scene::panels::{PartitionBars, Plot, build_lag_bars, build_load_bars};
use yew::{Html, html};

use super::{Scene, render_panel};
use crate::widgets::{compute_per_mille, render_hidden_table};

/// The number of bars whose labels fit a phone screen.
const MAX_LABELLED_BARS: usize = 12;
const MAX_TABLE_ROWS: usize = 12;
/// The lowest maximum of the y axis, so that a few records do not fill a chart.
const MIN_AXIS_MAX: u64 = 10;

pub(super) fn render_load_bars(scene: &Scene) -> Option<Html> {
    let name = truncate_text(&scene.world.topics()[scene.focus.topic].name);
    let title = format!("Records in each partition of {name}");
    Some(render_bars(&title, "Red: over twice the average", &build_load_bars(scene.world, scene.focus)))
}

pub(super) fn render_lag_bars(scene: &Scene) -> Option<Html> {
    let bars = build_lag_bars(scene.world, scene.focus);
    Some(render_bars("Lag: records waiting in each partition", "Red: stuck, or far behind", &bars))
}

fn render_bars(title: &str, alarm_legend: &str, bars: &PartitionBars) -> Html {
    let count = bars.values.len();
    let compute_height = |value: u64| compute_per_mille(value, bars.max.max(MIN_AXIS_MAX));
    let format_path = |is_alarming: bool| -> String {
        let values = bars.values.iter().enumerate().filter(|(index, _)| bars.alarming[*index] == is_alarming);
        values.map(|(index, &value)| format!("M{} 1000v-{}h8V1000", index * 10 + 1, compute_height(value))).collect()
    };
    let paths = render_paths(count * 10, [("pl-calm", format_path(false)), ("pl-alarm", format_path(true))]);
    let chart = if count <= MAX_LABELLED_BARS {
        // Labels are positioned in percentages outside the stretched SVG, so that they are not scaled.
        let labels = bars.values.iter().enumerate().map(|(index, &value)| {
            let x = format_percent(2 * index as u64 + 1, 2 * count as u64);
            html! { <text {x} y={format!("{}%", 100 - compute_height(value) / 10)} dy="-4">{ format_compact(value) }</text> }
        });
        let names = (0..count).map(|index| html! { <span>{ format!("P{index}\n{}", bars.owners[index]) }</span> });
        html! { <><svg class="pl-valued">{ paths }{ for labels }</svg><p class="pl-columns">{ for names }</p></> }
    } else {
        let max_index = bars.values.iter().position(|&value| value == bars.max && value > 0);
        let location = max_index.map_or_default(|index| format!(", in P{index}"));
        let max_label = format!("most: {}{location}", format_thousands(bars.max));
        let summary = render_end_labels(&max_label, &format!("average: {}", format_thousands(bars.average)));
        html! { <>{ summary }{ paths }{ render_end_labels("P0", &format!("P{}", count - 1)) }</> }
    };
    let has_owners = count <= MAX_LABELLED_BARS && bars.owners.iter().any(|owner| !owner.is_empty());
    let legend = html! {
        <p class="pl-legend">
            if has_owners { <span>{ "Letters: who reads it" }</span> }
            if bars.alarming.contains(&true) { <span>{ alarm_legend }</span> }
        </p>
    };
    let chunk_size = count.div_ceil(MAX_TABLE_ROWS);
    let rows = bars.values.chunks(chunk_size).enumerate().map(|(index, values)| {
        let prefix = if chunk_size == 1 { String::new() } else { format!("{} from ", values.len()) };
        let cell = values.iter().map(|&value| format_thousands(value) + " ").collect();
        vec![format!("{prefix}P{}", index * chunk_size), cell]
    });
    render_chart(title, html! { <>{ chart }{ legend }</> }, &["Partition", "Records"], rows.collect())
}

fn render_end_labels(left: &str, right: &str) -> Html {
    html! { <p class="pl-ends"><span>{ left }</span><span>{ right }</span></p> }
}

/// Renders `paths` (class, path data) in a `width` by 1000 view box that stretches to fill its container.
fn render_paths(width: usize, paths: [(&'static str, String); 2]) -> Html {
    html! { <svg viewBox={format!("0 0 {width} 1000")} preserveAspectRatio="none">for (class, d) in paths { <path {class} {d} /> }</svg> }
}

fn render_chart(title: &str, chart: Html, headers: &[&str], rows: Vec<Vec<String>>) -> Html {
    let table = render_hidden_table(title, headers, rows);
    render_panel(title, None, html! { <><div class="pl-chart" aria-hidden="true">{ chart }</div>{ table }</> })
}

pub(super) fn render_lag_plot(scene: &Scene) -> Option<Html> {
    Some(render_plot("Lag", "worst partition", &Plot::from_lag(scene.world, scene.focus)))
}

pub(super) fn render_load_plot(scene: &Scene) -> Option<Html> {
    Some(render_plot("Writes", "busiest partition", &Plot::from_load(scene.world, scene.focus)))
}

fn render_plot(title: &str, worst_label: &str, plot: &Plot) -> Html {
    let (count, max) = (plot.seconds.len(), plot.worst.iter().copied().fold(MIN_AXIS_MAX, u64::max));
    let format_path = |values: &[u64]| {
        let segments = values.iter().enumerate().map(|(index, &value)| {
            let x = compute_per_mille(index as u64, count.saturating_sub(1) as u64);
            format!("{}{x} {}", if index == 0 { 'M' } else { 'L' }, 1000 - compute_per_mille(value, max))
        });
        // A single sample is rendered as a horizontal line.
        segments.collect::<String>() + if count == 1 { "H1000" } else { "" }
    };
    let format_latest = |values: &[u64]| format_thousands(values.last().copied().unwrap_or(0));
    let (first, last) = (plot.seconds.first(), plot.seconds.last());
    let format_time = |seconds: Option<&u32>| format!("{} s", format_thousands(seconds.copied().unwrap_or(0)));
    let chart = html! {
        <>
            <p class="pl-line-key">
                <span class="pl-line-worst">{ format!("{worst_label}: {}", format_latest(&plot.worst)) }</span>
                <span class="pl-line-average">{ format!("average: {}", format_latest(&plot.average)) }</span>
            </p>
            { render_paths(1000, [("pl-average", format_path(&plot.average)), ("pl-worst", format_path(&plot.worst))]) }
            { if first == last { render_end_labels("earlier steps", "now") } else { render_end_labels(&format_time(first), &format_time(last)) } }
        </>
    };
    let rows = (0..count).rev().step_by(count.div_ceil(MAX_TABLE_ROWS).max(1)).rev().map(|index| {
        let [worst, average] = [plot.worst[index], plot.average[index]].map(format_thousands);
        vec![plot.seconds[index].to_string(), worst, average]
    });
    let title = format!("{title} over time (top of chart: {})", format_thousands(max));
    render_chart(&title, chart, &["Second", worst_label, "average"], rows.collect())
}
