//! The `sizing` figure: a partition count, its derivation, and its costs at 1, 10 and 100 times the load.

use std::iter;

use partition_lab_core::Problem;
use partition_lab_core::analysis::sizing::SizingConstraint::{Parallelism, Reading, Skew, Writing};
use partition_lab_core::analysis::sizing::{REPLICAS_PER_BROKER, SizingInput, SizingResult};
use partition_lab_core::format::{format_compact, format_count, format_thousands};
use partition_lab_core::input::parse_integer;
use partition_lab_core::template::Tone;
use yew::{Callback, Html, html};

use crate::figure::{Attributes, EffectQueue, Figure, FigureKind};
use crate::widgets::{render_alert, render_stat, render_table, render_text_field, render_toggle_button};

pub const FIGURES: &[FigureKind] = &[FigureKind::new::<CalculatorFigure>("sizing", &ATTRIBUTE_NAMES)];

const FIELD_COUNT: usize = SizingInput::FIELDS.len();
/// The first fields determine the partition count. The others affect only the costs.
const SIZING_FIELD_COUNT: usize = 7;

/// The name of each of [`SizingInput::FIELDS`].
const ATTRIBUTE_NAMES: [&str; FIELD_COUNT] = {
    let (mut names, mut index) = ([""; FIELD_COUNT], 0);
    while index < FIELD_COUNT {
        names[index] = SizingInput::FIELDS[index].0;
        index += 1;
    }
    names
};

/// The label of each of [`SizingInput::FIELDS`].
const FIELD_LABELS: [&str; FIELD_COUNT] = [
    "Peak records a second",
    "One partition takes in",
    "One consumer handles",
    "Consumers wanted",
    "Different keys",
    "Busiest key’s share of 1,000",
    "Headroom, %",
    "Bytes in a record",
    "Consumer groups",
    "Brokers",
    "Replication factor",
    "Minutes between files",
    "Hours of retention",
];

/// The label of each preset, and the fields in which it differs from `SizingInput::default()`.
const PRESETS: [(&str, &[(&str, u64)]); 5] = [
    ("Typical", &[]),
    ("Quiet", &[("rate", 20), ("consumers", 1), ("headroom", 0)]),
    ("500,000 a second", &[("rate", 500_000), ("intake", 25_000), ("speed", 10_000), ("hot", 0), ("brokers", 12)]),
    ("A hot tenant", &[("hot", 150)]),
    ("12 keys", &[("keys", 12), ("consumers", 12), ("hot", 0), ("headroom", 0)]),
];

const LOAD_FACTORS: [u16; 3] = [1, 10, 100];

/// The text in each input field.
type Inputs = [String; FIELD_COUNT];

struct CalculatorFigure {
    inputs: Inputs,
    /// The result for the last valid `inputs`, at each of [`LOAD_FACTORS`].
    sizings: Vec<SizingResult>,
    problem: Option<Problem>,
}

enum CalculatorMessage {
    SetInput(usize, String),
    SetAllInputs(Box<Inputs>),
}

fn build_inputs(overrides: &[(&str, u64)]) -> Inputs {
    SizingInput::FIELDS.map(|(name, get_field, ..)| {
        let entry = overrides.iter().find(|(overridden_name, _)| *overridden_name == name);
        entry.map_or(*get_field(&mut SizingInput::default()), |&(_, value)| value).to_string()
    })
}

/// Parses `inputs` and sizes the topic. An error's path is the field's entry in `field_names`.
fn compute_sizings(inputs: &Inputs, field_names: &[&str; FIELD_COUNT]) -> Result<Vec<SizingResult>, Problem> {
    let mut demand = SizingInput::default();
    for (index, (_, get_field, min, limit)) in SizingInput::FIELDS.into_iter().enumerate() {
        *get_field(&mut demand) = parse_integer(field_names[index], &inputs[index], min, limit)?;
    }
    LOAD_FACTORS.iter().map(|&factor| demand.compute_sizing(factor)).collect()
}

impl Figure for CalculatorFigure {
    type Msg = CalculatorMessage;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let mut inputs = build_inputs(&[]);
        for (input, name) in inputs.iter_mut().zip(ATTRIBUTE_NAMES) {
            *input = attributes.get(name).unwrap_or(input).into();
        }
        if attributes.ok_or_report(compute_sizings(&inputs, &ATTRIBUTE_NAMES)).is_none() {
            inputs = build_inputs(&[]);
        }
        Ok(Self { sizings: compute_sizings(&inputs, &ATTRIBUTE_NAMES)?, inputs, problem: None })
    }

    fn update(&mut self, message: CalculatorMessage, _: &mut EffectQueue) {
        match message {
            CalculatorMessage::SetInput(index, text) => self.inputs[index] = text,
            CalculatorMessage::SetAllInputs(inputs) => self.inputs = *inputs,
        }
        self.problem = compute_sizings(&self.inputs, &FIELD_LABELS).map(|sizings| self.sizings = sizings).err();
    }

    fn view(&self, send: &Callback<CalculatorMessage>) -> Html {
        let render_input = |index: usize| {
            let on_input = send.reform(move |text| CalculatorMessage::SetInput(index, text));
            render_text_field(FIELD_LABELS[index], &self.inputs[index], true, on_input)
        };
        let presets = PRESETS.map(|(label, overrides)| {
            let on_press = send.reform(move |()| CalculatorMessage::SetAllInputs(build_inputs(overrides).into()));
            render_toggle_button(label, self.inputs == build_inputs(overrides), on_press)
        });
        html! {
            <div class="pl-stack pl-sizing" role="group" aria-label="Partition calculator">
                <div class="pl-actions pl-optional">{ for presets }</div>
                <div class="pl-fields pl-optional">{ for (0..SIZING_FIELD_COUNT).map(render_input) }</div>
                { self.problem.as_ref().map(render_alert) }
                { render_derivation(&self.sizings[0]) }
                <div aria-live="polite">{ render_result(&self.sizings[0]) }</div>
                { render_cost_table(&self.sizings) }
                <details class="pl-more pl-optional">
                    <summary>{ "What the costs assume" }</summary>
                    <div class="pl-fields">{ for (SIZING_FIELD_COUNT..FIELD_COUNT).map(render_input) }</div>
                </details>
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let (mut demand, mut default) = (self.sizings[0].demand, SizingInput::default());
        Vec::from(SizingInput::FIELDS.map(|(name, get_field, ..)| {
            let value = *get_field(&mut demand);
            (name, (value != *get_field(&mut default)).then(|| value.to_string()))
        }))
    }
}

fn render_derivation(sizing: &SizingResult) -> Html {
    let SizingResult { demand, hot_rate, .. } = *sizing;
    let [rate, partition_rate, consumer_rate, hot_rate] =
        [demand.rate, demand.partition_rate, demand.consumer_rate, hot_rate].map(format_thousands);
    let capacity = format_thousands(demand.partition_rate.min(demand.consumer_rate));
    let skew_formula = match sizing.for_skew {
        Some(_) => format!("({rate} − {hot_rate}) ÷ ({capacity} − {hot_rate})"),
        None => format!("{hot_rate} a second, and room for {capacity}"),
    };
    let headroom_formula = format!("{} + {}%", format_thousands(sizing.floor), demand.headroom_percent);
    let rows = [
        ("For the consumers", "one each".into(), Some(demand.consumers), Some(Parallelism)),
        ("To write it", format!("{rate} ÷ {partition_rate}"), Some(sizing.for_writing), Some(Writing)),
        ("To read it", format!("{rate} ÷ {consumer_rate}"), Some(sizing.for_reading), Some(Reading)),
        ("For the busiest key", skew_formula, sizing.for_skew, Some(Skew)),
        ("The largest, with headroom", headroom_formula, Some(sizing.with_headroom), None),
        ("Raised to divide evenly", "1 to 4, 6, or a multiple of 12".into(), Some(sizing.partitions), None),
    ];
    html! {
        <ol class="pl-sums">
            for (label, formula, count, bound) in rows {
                <li class={(bound == Some(sizing.bound)).then_some("pl-decides")}>
                    <span>{ label }</span><code>{ formula }</code><b>{ count.map_or("none".into(), format_thousands) }</b>
                </li>
            }
        </ol>
    }
}

fn render_result(sizing: &SizingResult) -> Html {
    let [partitions, empty] =
        [sizing.partitions, sizing.empty].map(|count| format_count(count, "partition", "partitions"));
    let [hot_rate, max_replicas] = [sizing.hot_rate, REPLICAS_PER_BROKER].map(format_thousands);
    let label = if sizing.for_skew.is_some() { "to start with, and then measure" } else { "for the other keys" };
    html! {
        <div class="pl-answer">
            { render_stat(label, &partitions, Tone::Plain) }
            if sizing.for_skew.is_none() {
                <p class="pl-bad">{ format!("No count keeps up: one key brings {hot_rate} records a second, \
                    and a key stays in one partition. Change the key, or salt it.") }</p>
            }
            if sizing.empty > 0 {
                <p class="pl-bad">{ format!("With so few keys, expect about {empty} to stay empty.") }</p>
            }
            if sizing.costs.replicas_per_broker > REPLICAS_PER_BROKER {
                <p class="pl-bad">{ format!("That is past the old guideline of {max_replicas} replicas on a broker.") }</p>
            }
        </div>
    }
}

/// Formats `byte_count`, rounded down, in the largest unit that gives a value of at least 10.
fn format_bytes(byte_count: u64) -> String {
    let exponent = (byte_count / 10).checked_ilog10().unwrap_or(0) / 3;
    let unit = ["B", "kB", "MB", "GB", "TB", "PB", "EB"][exponent as usize];
    format!("{} {unit}", format_thousands(byte_count / 1000u64.pow(exponent)))
}

/// Formats `number` in at most six characters, so that three columns fit a phone screen.
fn format_cell(number: u64) -> String {
    if number < 100_000 { format_thousands(number) } else { format_compact(number) }
}

fn render_cost_table(sizings: &[SizingResult]) -> Html {
    type CostRow = (&'static str, fn(&SizingResult) -> String);
    const ROWS: [CostRow; 10] = [
        ("Records a second", |sizing| format_cell(sizing.demand.rate)),
        ("Partitions", |sizing| format_cell(sizing.partitions)),
        ("Busiest key fits", |sizing| if sizing.for_skew.is_some() { "yes" } else { "no" }.into()),
        ("Positions to track", |sizing| format_cell(sizing.costs.positions)),
        ("Replicas on a broker", |sizing| format_cell(sizing.costs.replicas_per_broker)),
        ("Files on a broker", |sizing| format_cell(sizing.costs.files_per_broker)),
        ("Downstream files a day", |sizing| format_cell(sizing.costs.downstream_files_per_day)),
        ("Size of each", |sizing| format_bytes(sizing.costs.downstream_file_bytes)),
        ("Elections if a broker dies", |sizing| format_cell(sizing.costs.elections)),
        ("To copy back to it", |sizing| format_bytes(sizing.costs.recovery_bytes)),
    ];
    let rows =
        ROWS.map(|(label, format_value)| iter::once(label.into()).chain(sizings.iter().map(format_value)).collect());
    render_table("What it costs, on the same brokers", &["Load", "1×", "10×", "100×"], rows.into())
}
