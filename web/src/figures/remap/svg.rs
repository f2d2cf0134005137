//! SVG bars and ribbons. Each series is one path, so that moving a slider updates few DOM nodes.

use std::fmt::Write;

use partition_lab_core::analysis::KeyMovement;
use partition_lab_core::scene::flows::{COLUMN_MARGIN, COLUMN_WIDTH, ColumnLoad, FlowDiagram, Ribbon};
use yew::{Html, html};

use crate::widgets::compute_per_mille;

/// Returns the value of the `data-fill` attribute, which selects a colour.
pub(super) fn get_fill(movement: KeyMovement) -> &'static str {
    ["stays", "new", "old"][movement as usize]
}

/// Renders an `svg` that is 1000 units high and `column_count` columns wide, stretched to fill its box.
pub(super) fn render_svg<const N: usize>(class: &'static str, column_count: usize, paths: [Html; N]) -> Html {
    let view_box = format!("0 0 {} 1000", column_count as u32 * COLUMN_WIDTH);
    html! { <svg {class} viewBox={view_box} preserveAspectRatio="none" aria-hidden="true">{ for paths }</svg> }
}

/// Renders one bar in each column. Each item of `spans` is (bottom, top), on a scale from 0 to `max_value`.
pub(super) fn render_bars(fill: &'static str, spans: impl Iterator<Item = (u64, u64)>, max_value: u64) -> Html {
    let (mut path, width) = (String::new(), COLUMN_WIDTH - 2 * COLUMN_MARGIN);
    for (column, (bottom, top)) in (0..).zip(spans).filter(|(_, (bottom, top))| top > bottom) {
        let [bottom, top] = [bottom, top].map(|value| 1000 - compute_per_mille(value, max_value));
        _ = write!(path, "M{} {bottom}V{top}h{width}V{bottom}", column * COLUMN_WIDTH + COLUMN_MARGIN);
    }
    html! { <path data-fill={fill} d={path} /> }
}

/// Renders a row of columns, each stacked by key movement.
pub(super) fn render_loads(class: &'static str, loads: &[ColumnLoad], max_traffic: u64) -> Html {
    let render_layer = |movement: KeyMovement| {
        let index = movement as usize;
        let spans = loads.iter().map(|load| (load[..index].iter().sum(), load[..=index].iter().sum()));
        render_bars(get_fill(movement), spans, max_traffic)
    };
    render_svg(class, loads.len(), KeyMovement::ALL.map(render_layer))
}

pub(super) fn render_ribbons(diagram: &FlowDiagram) -> Html {
    let render_layer = |movement| {
        let mut path = String::new();
        for Ribbon { before, after, .. } in diagram.ribbons.iter().filter(|ribbon| ribbon.movement == movement) {
            if !before.is_empty() || !after.is_empty() {
                _ = write!(path, "M{0} 0C{0} 500 {1} 500 {1} 1000", before.start, after.start);
                _ = write!(path, "H{0}C{0} 500 {1} 500 {1} 0", after.end, before.end);
            }
        }
        html! { <path data-fill={get_fill(movement)} d={path} /> }
    };
    let layers = [KeyMovement::ToNew, KeyMovement::BetweenOld, KeyMovement::Stays].map(render_layer);
    render_svg("pl-ribbons", diagram.before.len(), layers)
}

/// Renders `label` after a swatch in the colour of `fill`.
pub(super) fn render_legend_item(fill: &'static str, label: &'static str) -> Html {
    html! { <span><i class="pl-swatch" data-fill={fill} />{ label }</span> }
}
