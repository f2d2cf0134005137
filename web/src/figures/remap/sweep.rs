//! The `counts` figure: keys moved and documents damaged at every target count.

use std::fmt::Write;
use std::ops::RangeInclusive;

use partition_lab_core::Problem;
use partition_lab_core::experiment::{HashScheme, KEY_COUNT, ResizeSweep, SweepPoint};
use partition_lab_core::format::{compute_percent, format_count, format_thousands};
use partition_lab_core::limits::PLOTTED_PARTITIONS;
use partition_lab_core::scene::flows::COLUMN_WIDTH;
use partition_lab_core::template::Tone;
use web_sys::Element;
use yew::{Callback, Html, PointerEvent, TargetCast, html};

use super::svg::{render_legend_item, render_svg};
use crate::figure::{Attributes, EffectQueue, Figure};
use crate::widgets::counts::{CountRules, Counts};
use crate::widgets::{compute_per_mille, counts, render_hidden_table, render_toned_text};

const COUNT_RULES: CountRules = CountRules { default: (6, 24), limit: PLOTTED_PARTITIONS, must_grow: true };
const MAX_COUNT: u32 = PLOTTED_PARTITIONS.max as u32;
/// The length of the x axis in SVG user units.
const AXIS_WIDTH: u32 = 5000;
/// The number of target counts simulated in one tick. The prerendered first frame needs all of them.
const BATCH_SIZE: usize = if cfg!(target_arch = "wasm32") { 16 } else { usize::MAX };

pub(super) struct SweepFigure {
    counts: Counts,
    sweep: ResizeSweep,
    /// The points simulated so far, from `counts.from + 1` upwards.
    points: Vec<SweepPoint>,
    selected_point: SweepPoint,
    /// False in the prerendered first frame, which omits the data table.
    is_mounted: bool,
}

impl SweepFigure {
    fn pending_counts(&self) -> RangeInclusive<u32> {
        self.counts.from + 1 + self.points.len() as u32..=MAX_COUNT
    }

    fn simulate_batch(&mut self) {
        self.points.extend(self.pending_counts().take(BATCH_SIZE).filter_map(|to| self.sweep.compute_point(to).ok()));
    }

    fn render_summary(&self) -> Html {
        let (from, SweepPoint { to, moved_count, moved_to_new_count, audit }) = (self.counts.from, self.selected_point);
        let (numerator, denominator) = HashScheme::Modulo.compute_moved_fraction(from, to);
        let [moved, total, to_new, to_old] =
            [moved_count, KEY_COUNT, moved_to_new_count, moved_count - moved_to_new_count].map(format_thousands);
        let destinations = if moved_to_new_count == moved_count {
            "Every one lands in an empty partition".into()
        } else {
            format!("{to_new} land in an empty partition and {to_old} in an old one")
        };
        html! {
            <p class="pl-reading pl-long" aria-live="polite">
                <b>{ format!("{from} → {to} moves {}% of keys", compute_percent(numerator, denominator)) }</b>
                { format!(": {moved} of these {total}. {destinations}. That ") }
                { render_toned_text(&format!("damages {}", format_count(audit.wrong_count(), "document", "documents")), Tone::Rejected) }{ "." }
            </p>
        }
    }

    fn render_table(&self) -> Html {
        let format_row =
            |point: &SweepPoint| [point.to, point.moved_count, point.audit.wrong_count()].map(format_thousands).into();
        let headers = ["Partitions after", "Keys moved", "Documents damaged"];
        render_hidden_table("At each count", &headers, self.points.iter().map(format_row).collect())
    }

    fn render_series(&self, axis: CountAxis, fill: &'static str, get_value: fn(&SweepPoint) -> u32) -> Html {
        let mut path = String::new();
        for point in &self.points {
            let [left, right] = [point.to - 1, point.to].map(|count| axis.compute_right_edge(count));
            let gap = (right - left) / 12;
            let top = 1000 - compute_per_mille(get_value(point).into(), KEY_COUNT.into());
            _ = write!(path, "M{} 1000V{top}h{}V1000", left + gap, right - left - 2 * gap);
        }
        html! { <path data-fill={fill} d={path} /> }
    }
}

impl Figure for SweepFigure {
    type Msg = counts::Msg;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let counts = Counts::open(attributes, COUNT_RULES);
        let sweep = ResizeSweep::new(counts.from, counts.client)?;
        let selected_point = sweep.compute_point(counts.to)?;
        let mut figure = Self { counts, sweep, points: Vec::new(), selected_point, is_mounted: false };
        figure.simulate_batch();
        Ok(figure)
    }

    fn start(&mut self, _: &mut EffectQueue) {
        self.is_mounted = true;
    }

    fn update(&mut self, message: counts::Msg, _: &mut EffectQueue) {
        let previous = (self.counts.from, self.counts.client);
        if !self.counts.update(message) {
            return;
        }
        // `counts` holds only valid counts, so neither call to the core fails.
        if previous != (self.counts.from, self.counts.client)
            && let Ok(sweep) = ResizeSweep::new(self.counts.from, self.counts.client)
        {
            (self.sweep, self.points) = (sweep, Vec::new());
            self.simulate_batch();
        }
        self.selected_point = self.sweep.compute_point(self.counts.to).unwrap_or(self.selected_point);
    }

    fn view(&self, send: &Callback<counts::Msg>) -> Html {
        let axis = CountAxis { from: self.counts.from };
        let paths = [
            self.render_series(axis, "stays", |point| point.moved_count),
            self.render_series(axis, "new", |point| point.audit.wrong_count()),
            html! { <path class="pl-rules" d={format!("M0 0H{AXIS_WIDTH}M0 500H{AXIS_WIDTH}")} /> },
            html! { <path class="pl-pointer" d={format!("M{} -30V1020", axis.compute_center(self.counts.to))} /> },
        ];
        let format_tick_x =
            |count| format!("{}%", compute_percent(axis.compute_center(count).into(), AXIS_WIDTH.into()));
        let on_select = send.reform(|to| counts::Msg::Slide(1, to));
        let on_pointer = Callback::from(move |event: PointerEvent| {
            if let Some(to) = axis.find_pointed_count(&event) {
                on_select.emit(to);
            }
        });
        let is_busy = !self.pending_counts().is_empty();
        html! {
            <div class="pl-stack" role="group" aria-label="Every target count" aria-busy={is_busy.then_some("true")}>
                <p class="pl-legend">
                    { render_legend_item("stays", "keys moved") }{ render_legend_item("new", "of which, documents damaged") }
                </p>
                <div class="pl-sweep">
                    <p aria-hidden="true">for label in ["100%", "50%", "0"] { <span>{ label }</span> }</p>
                    <div onpointerdown={on_pointer.clone()} onpointermove={on_pointer}>
                        { render_svg("", (AXIS_WIDTH / COLUMN_WIDTH) as usize, paths) }
                    </div>
                    <svg aria-hidden="true">for count in axis.list_ticks() { <text x={format_tick_x(count)} y="18">{ count }</text> }</svg>
                    <p class="pl-label">{ format!("Partitions after growing from {} (log scale)", axis.from) }</p>
                    if self.is_mounted { { self.render_table() } }
                </div>
                { self.render_summary() }
                { self.counts.render(send) }
                { self.counts.render_presets(send) }
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        self.counts.settings()
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        if self.pending_counts().is_empty() { self.counts.tick_delay_ms() } else { Some(0) }
    }

    fn tick(&mut self, _: &mut EffectQueue) {
        if self.pending_counts().is_empty() { self.counts.tick() } else { self.simulate_batch() }
    }
}

/// A logarithmic axis from `from + 1` to [`MAX_COUNT`], which gives small increases the most width.
#[derive(Clone, Copy)]
struct CountAxis {
    from: u32,
}

impl CountAxis {
    /// Returns the x coordinate of the right edge of the bar for `count`.
    fn compute_right_edge(self, count: u32) -> u32 {
        let to_log_ratio = |count: u32| (count as f32 / self.from as f32).log2();
        (to_log_ratio(count) / to_log_ratio(MAX_COUNT) * AXIS_WIDTH as f32) as u32
    }

    fn compute_center(self, count: u32) -> u32 {
        self.compute_right_edge(count - 1).midpoint(self.compute_right_edge(count))
    }

    /// Returns the first count, each `from * 2^n` whose label does not overlap the last label, and [`MAX_COUNT`].
    fn list_ticks(self) -> impl Iterator<Item = u32> {
        let first = self.from + 1;
        let doublings = (1..8).map(move |exponent| self.from << exponent);
        let inner =
            doublings.filter(move |&count| count > first && self.compute_right_edge(count) < AXIS_WIDTH / 100 * 91);
        (first < MAX_COUNT).then_some(first).into_iter().chain(inner).chain([MAX_COUNT])
    }

    /// Returns the count under the pointer, or `None` unless only the primary button is pressed.
    fn find_pointed_count(self, event: &PointerEvent) -> Option<u32> {
        let plot: Element = (event.buttons() == 1).then(|| event.target_unchecked_into())?;
        let bounds = plot.get_bounding_client_rect();
        let x = ((f64::from(event.client_x()) - bounds.left()) / bounds.width() * f64::from(AXIS_WIDTH)) as u32;
        (self.from + 1..=MAX_COUNT).find(|&count| self.compute_right_edge(count) >= x)
    }
}
