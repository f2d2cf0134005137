//! The `remap` figure: measured key movement between two partition counts, beside the closed form.

use std::mem;

use partition_lab_core::analysis::movement::MovementShares;
use partition_lab_core::analysis::{KeyLoad, KeyMovement, KeySet, TrafficDistribution};
use partition_lab_core::format::{format_count, format_percent, format_thousands};
use partition_lab_core::scene::flows::{ColumnLoad, FlowDiagram};
use partition_lab_core::{Problem, limits};
use yew::{Callback, Html, html};

use super::svg::{get_fill, render_legend_item, render_loads, render_ribbons};
use crate::figure::{Attributes, EffectQueue, Figure};
use crate::widgets::counts::{CountRules, Counts};
use crate::widgets::{counts, render_hidden_table, render_select};

const COUNT_RULES: CountRules = CountRules { default: (6, 24), limit: limits::PARTITIONS, must_grow: false };
const KEY_COUNT_OPTIONS: [u32; 5] = [100, 1000, 10_000, 100_000, 1_000_000];
const DEFAULT_KEY_COUNT: u32 = 10_000;
/// Indexed by [`TrafficDistribution`].
const TRAFFIC_OPTIONS: [(&str, &str); 2] = [("even", "Even"), ("skewed", "Skewed")];
/// The number of keys generated and hashed in one tick.
const BATCH_SIZE: u32 = 50_000;

pub(super) struct RemapFigure {
    counts: Counts,
    key_count: u32,
    traffic: TrafficDistribution,
    /// Grows by [`BATCH_SIZE`] in each tick until it holds `key_count` keys.
    keys: KeySet,
    diagram: FlowDiagram,
}

pub(super) enum RemapMessage {
    Counts(counts::Msg),
    SetKeyCount(String),
    SetTraffic(String),
}

impl RemapFigure {
    fn is_hashing(&self) -> bool {
        self.keys.hashes().len() < self.key_count as usize
    }

    /// Hashes one batch, and updates the diagram after the first batch and the last.
    fn hash_batch(&mut self) {
        let hashed_count = self.keys.hashes().len() as u32;
        // `key_count` is within `limits::DRAWN_KEYS`, so this cannot fail.
        _ = self.keys.extend_sample(self.key_count.min(hashed_count + BATCH_SIZE), self.traffic);
        if hashed_count == 0 || !self.is_hashing() {
            self.update_diagram();
        }
    }

    fn update_diagram(&mut self) {
        if let Ok(diagram) = FlowDiagram::new(&self.keys, self.counts.from, self.counts.to) {
            self.diagram = diagram;
        }
    }

    fn render_share(&self, movement: KeyMovement) -> Html {
        let (Counts { from, to, .. }, remap) = (&self.counts, &self.diagram.remap);
        let shares = MovementShares::new(*from, *to);
        let (label, numerator) = match movement {
            KeyMovement::Stays => ("stay put", shares.stay),
            KeyMovement::ToNew if to < from => ("leave a removed partition", shares.to_new),
            KeyMovement::ToNew => ("move to a new partition", shares.to_new),
            KeyMovement::BetweenOld => ("move to an old partition", shares.between_old),
        };
        html! {
            <div class="pl-stat">
                <b>{ format_percent(remap.amount(movement).keys, remap.total().keys) }</b>
                { render_legend_item(get_fill(movement), label) }
                <code>{ format!("{numerator}/{} = {}", shares.whole, format_percent(numerator, shares.whole)) }</code>
            </div>
        }
    }

    fn format_summary(&self) -> String {
        if self.is_hashing() {
            return format!("Hashing {} keys…", format_thousands(self.key_count));
        }
        let (moved, total) = (self.diagram.remap.moved(), self.diagram.remap.total());
        let keys = format!("{} of {} move", format_thousands(moved.keys), format_count(total.keys, "key", "keys"));
        let share = format_percent(moved.traffic, total.traffic);
        match self.traffic {
            TrafficDistribution::Even => format!("{keys}."),
            TrafficDistribution::Skewed => format!("{keys}, with {share} of the traffic."),
        }
    }

    fn render_row_label(&self, name: &str, loads: &[KeyLoad]) -> Html {
        let max_traffic = loads.iter().map(|load| load.traffic).max().unwrap_or(0);
        let share = format_percent(max_traffic, self.diagram.remap.total().traffic);
        let partitions = format_count(loads.len() as u64, "partition", "partitions");
        html! { <p class="pl-label">{ format!("{name}: {partitions}, the busiest with {share}") }</p> }
    }

    fn render_table(&self) -> Html {
        let (diagram, total_traffic) = (&self.diagram, self.diagram.remap.total().traffic);
        let format_share = |load: &ColumnLoad| format_percent(load.iter().sum(), total_traffic);
        let rows = (0..).zip(diagram.before.iter().zip(&diagram.after)).map(|(column, (before, after))| {
            vec![(column * diagram.partitions_per_column).to_string(), format_share(before), format_share(after)]
        });
        let headers = ["First partition", "Before", "After"];
        render_hidden_table("Each column’s share of the traffic", &headers, rows.collect())
    }
}

impl Figure for RemapFigure {
    type Msg = RemapMessage;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let counts = Counts::open(attributes, COUNT_RULES);
        let key_count =
            attributes.parse_number("keys", 1, limits::DRAWN_KEYS).map_or(DEFAULT_KEY_COUNT, |count| count as u32);
        let is_skewed = attributes.parse_choice("traffic", &TRAFFIC_OPTIONS.map(|(name, _)| name)) == Some(1);
        let traffic = if is_skewed { TrafficDistribution::Skewed } else { TrafficDistribution::Even };
        let keys = KeySet::new(counts.client);
        let diagram = FlowDiagram::new(&keys, counts.from, counts.to)?;
        let mut figure = Self { counts, key_count, traffic, keys, diagram };
        figure.hash_batch();
        Ok(figure)
    }

    fn inherit_state(&mut self, previous: &mut Self) {
        if previous.key_count == self.key_count
            && (previous.traffic, previous.counts.client) == (self.traffic, self.counts.client)
        {
            self.keys = mem::take(&mut previous.keys);
            self.update_diagram();
        }
    }

    fn update(&mut self, message: RemapMessage, _: &mut EffectQueue) {
        match message {
            RemapMessage::Counts(message) => {
                if !self.counts.update(message) {
                    return;
                }
                if self.counts.client == self.keys.client() {
                    return self.update_diagram();
                }
            }
            RemapMessage::SetKeyCount(text) => self.key_count = text.parse().unwrap_or(DEFAULT_KEY_COUNT),
            RemapMessage::SetTraffic(name) if name == "skewed" => self.traffic = TrafficDistribution::Skewed,
            RemapMessage::SetTraffic(_) => self.traffic = TrafficDistribution::Even,
        }
        self.keys = KeySet::new(self.counts.client);
        self.hash_batch();
    }

    fn view(&self, send: &Callback<RemapMessage>) -> Html {
        let (diagram, on_counts) = (&self.diagram, send.reform(RemapMessage::Counts));
        let custom_count = (!KEY_COUNT_OPTIONS.contains(&self.key_count)).then_some(self.key_count);
        let key_counts = KEY_COUNT_OPTIONS.into_iter().chain(custom_count);
        let options: Vec<_> = key_counts.map(|count| (count.to_string(), format_thousands(count))).collect();
        let options: Vec<_> = options.iter().map(|(value, label)| (&**value, &**label)).collect();
        let column_note = (diagram.partitions_per_column > 1)
            .then(|| format!(" Each column is {} partitions.", diagram.partitions_per_column));
        html! {
            <div class="pl-stack" role="group" aria-label="Where keys go" aria-busy={self.is_hashing().then_some("true")}>
                { self.counts.render(&on_counts) }
                <div class="pl-shares">{ for KeyMovement::ALL.map(|movement| self.render_share(movement)) }</div>
                <div class="pl-flows">
                    { self.render_row_label("Before", &diagram.remap.before) }
                    { render_loads("pl-loads", &diagram.before, diagram.max_traffic) }
                    { render_ribbons(diagram) }
                    { render_loads("pl-loads pl-hanging", &diagram.after, diagram.max_traffic) }
                    { self.render_row_label("After", &diagram.remap.after) }
                    { self.render_table() }
                </div>
                <p class="pl-reading" aria-live="polite">{ self.format_summary() }{ column_note }</p>
                { self.counts.render_presets(&on_counts) }
                <div class="pl-fields pl-optional">
                    { render_select("Keys", &options, &self.key_count.to_string(), send.reform(RemapMessage::SetKeyCount)) }
                    { render_select("Traffic", &TRAFFIC_OPTIONS, TRAFFIC_OPTIONS[self.traffic as usize].0, send.reform(RemapMessage::SetTraffic)) }
                    { self.counts.render_client_menu(&on_counts) }
                </div>
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let mut attributes = self.counts.settings();
        attributes.push(("keys", (self.key_count != DEFAULT_KEY_COUNT).then(|| self.key_count.to_string())));
        attributes.push(("traffic", (self.traffic == TrafficDistribution::Skewed).then(|| "skewed".into())));
        attributes
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        if self.is_hashing() { Some(0) } else { self.counts.tick_delay_ms() }
    }

    fn tick(&mut self, _: &mut EffectQueue) {
        if self.is_hashing() { self.hash_batch() } else { self.counts.tick() }
    }
}
