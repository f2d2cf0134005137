//! Bar charts of load by partition, before and after, on one scale. X coordinates are percentages, so text is not scaled.

use partition_lab_core::forecast::{ForecastLoad, find_busiest};
use partition_lab_core::text::forecast::format_share;
use yew::{Html, html};

use crate::widgets::render_hidden_table;

const HEIGHT: f64 = 84.0;
/// With more partitions than this, a bar shows the busiest of several.
const MAX_BARS: usize = 96;
const MAX_LABELS: usize = 12;

/// Formats `part / whole` as an SVG percentage length.
fn format_length(part: usize, whole: usize) -> String {
    let hundredths = part * 10_000 / whole.max(1);
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

/// `axis_length` is the higher of the two partition counts, so a partition has the same x in both charts.
fn render_bars(title: &str, shares: &[f64], old_count: usize, axis_length: usize, max_share: f64) -> Html {
    let partitions_per_bar = axis_length.div_ceil(MAX_BARS);
    let slot_count = axis_length.div_ceil(partitions_per_bar);
    let compute_y = |share: f64| (HEIGHT + 1.0 - HEIGHT * share / max_share) as u32;
    let render_bar = |(index, shares): (usize, &[f64])| {
        let (partition, y) = (index * partitions_per_bar, compute_y(find_busiest(shares).1));
        let class = if partition < old_count { "pl-old" } else { "pl-new" };
        html! {
            <>
                <rect {class} x={format_length(index * 10 + 1, slot_count * 10)} width={format_length(8, slot_count * 10)}
                    y={y.to_string()} height={(HEIGHT as u32 + 1).saturating_sub(y).to_string()} rx="2" />
                if index % slot_count.div_ceil(MAX_LABELS) == 0 {
                    <text x={format_length(index * 2 + 1, slot_count * 2)} y="101">{ partition }</text>
                }
            </>
        }
    };
    let even_y = compute_y(1.0 / shares.len() as f64).to_string();
    html! {
        <div>
            <p class="pl-label">
                { format!("{title}, on {}: the busiest has {}", shares.len(), format_share(find_busiest(shares).1)) }
            </p>
            <svg class="pl-load" height="105" aria-hidden="true">
                { for shares.chunks(partitions_per_bar).enumerate().map(render_bar) }
                <line x1="0" x2={format_length(shares.len().div_ceil(partitions_per_bar), slot_count)} y1={even_y.clone()} y2={even_y} />
            </svg>
        </div>
    }
}

pub(super) fn render_load_chart(ForecastLoad { before, after, .. }: &ForecastLoad) -> Html {
    let axis_length = before.len().max(after.len());
    let max_share = find_busiest(before).1.max(find_busiest(after).1).max(1e-9);
    let format_cell = |shares: &[f64], id: usize| shares.get(id).map_or("none".into(), |&share| format_share(share));
    let row_count = axis_length.min(MAX_BARS);
    let rows = (0..row_count).map(|id| vec![id.to_string(), format_cell(before, id), format_cell(after, id)]).collect();
    html! {
        <div class="pl-stack pl-tight pl-chart">
            { render_bars("Now", before, before.len(), axis_length, max_share) }
            if after.len() != before.len() { { render_bars("After", after, before.len(), axis_length, max_share) } }
            <div class="pl-legend">
                <span class="pl-old">{ "Old partition" }</span>
                <span class="pl-even">{ "An even share" }</span>
                if after.len() > before.len() { <span class="pl-new">{ "New partition" }</span> }
                if axis_length > MAX_BARS {
                    <span>{ format!("Each bar is the busiest of {}", axis_length.div_ceil(MAX_BARS)) }</span>
                }
            </div>
            { render_hidden_table(&format!("Share of traffic on the first {row_count} partitions"), &["Partition", "Now", "After"], rows) }
        </div>
    }
}
