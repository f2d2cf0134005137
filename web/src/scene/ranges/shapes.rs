//! SVG shapes in the key space. Widths are percentages and heights are pixels, so text is not scaled.

use partition_lab_core::elastic::{Bounds, POINTS};
use yew::{Html, html};

/// The figure widths in px at which the styles switch labels, with their codes in `data-widths`.
const BREAKPOINTS: [(char, u32); 3] = [('s', 310), ('m', 460), ('l', 620)];
/// The width of a character in a wide font, in tenths of a pixel.
const CHARACTER_WIDTH: u32 = 62;

/// Formats `point` as a percentage of the key space.
fn format_x(point: u32) -> String {
    let hundredths = point * 10_000 / POINTS;
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

pub fn render_canvas(class: &'static str, height: u32, shapes: Vec<Html>) -> Html {
    html! { <svg {class} width="100%" height={height.to_string()} aria-hidden="true">{ for shapes }</svg> }
}

/// Renders a rectangle of `width` points from `start`. Styles select on `kind`.
pub fn render_rect(
    class: &'static str,
    kind: Option<&'static str>,
    (start, width): (u32, u32),
    y: u32,
    height: u32,
) -> Html {
    let [x, width, y, height] = [format_x(start), format_x(width), y.to_string(), height.to_string()];
    html! { <rect {class} data-kind={kind} {x} {width} {y} {height} /> }
}

/// Renders a marker at `point`. The followed key's marker is the `anchor` of an animation, or moves `from` one.
pub fn render_pin(kind: &'static str, point: u32, y: u32, anchor: Option<String>, from: Option<String>) -> Html {
    html! {
        <rect class="pl-pin" data-fate={kind} data-part={(anchor.is_some() || from.is_some()).then_some("followed")}
            x={format_x(point)} y={y.to_string()} width="8" height="8" data-anchor={anchor} data-from={from} />
    }
}

pub fn render_vertical_line(class: &'static str, point: u32, top: u32, bottom: u32) -> Html {
    html! { <line {class} x1={format_x(point)} x2={format_x(point)} y1={top.to_string()} y2={bottom.to_string()} /> }
}

/// Centres a label in `bounds`. At each breakpoint, the styles show the first of `candidates` that fits.
pub fn render_label(class: &'static str, bounds: Bounds, y: u32, candidates: &[&str]) -> Html {
    let fits =
        |text: &str, width: u32| (text.len() as u32 * CHARACTER_WIDTH / 10 + 4) * POINTS <= width * bounds.width();
    let selections = BREAKPOINTS.map(|(code, width)| (code, candidates.iter().find(|text| fits(text, width))));
    let render_candidate = |text: &&str| {
        let codes: String =
            selections.iter().filter(|(_, selected)| *selected == Some(text)).map(|(code, _)| code).collect();
        let (x, y) = (format_x(bounds.lo + bounds.width() / 2), y.to_string());
        (!codes.is_empty()).then(|| html! { <text {class} data-widths={codes} {x} {y}>{ *text }</text> })
    };
    candidates.iter().filter_map(render_candidate).collect()
}

/// Renders `boxes` (bounds, first row, row count) as one path for [`render_grid`].
pub fn render_boxes(
    class: &'static str,
    kind: Option<&'static str>,
    boxes: impl Iterator<Item = (Bounds, u32, u32)>,
) -> Html {
    let format_box = |(bounds, row, row_count): (Bounds, u32, u32)| {
        format!("M{} {row}h{width}v{row_count}h-{width}z", bounds.lo, width = bounds.width())
    };
    html! { <path {class} data-kind={kind} d={boxes.map(format_box).collect::<String>()} /> }
}

/// Renders a coordinate system of `POINTS` by `row_count`, stretched to `height`.
pub fn render_grid(row_count: u32, y: u32, height: u32, shapes: Vec<Html>) -> Html {
    let (view_box, y, height) = (format!("0 0 {POINTS} {row_count}"), y.to_string(), height.to_string());
    html! { <svg viewBox={view_box} preserveAspectRatio="none" {y} {height}>{ for shapes }</svg> }
}
