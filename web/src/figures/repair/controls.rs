//! The inputs that both figures share: partition counts, client and stresses.

use partition_lab_core::experiment::{ExperimentRunner, Fix, Stress, StressSet};
use partition_lab_core::{Problem, limits};
use yew::{Callback, Html, html};

use crate::figure::Attributes;
use crate::widgets::counts::{CountRules, Counts};
use crate::widgets::{counts, render_toggle_button};

const COUNT_RULES: CountRules = CountRules { default: (6, 24), limit: limits::DRAWN_PARTITIONS, must_grow: true };

pub(super) enum ControlMessage {
    Counts(counts::Msg),
    SetStresses(StressSet),
}

/// The reader's inputs, and a runner whose parameters match them.
pub(super) struct TrialControls {
    pub counts: Counts,
    pub stresses: StressSet,
    pub runner: ExperimentRunner,
}

impl TrialControls {
    pub fn from_attributes(attributes: &Attributes) -> Result<Self, Problem> {
        let counts = Counts::open(attributes, COUNT_RULES);
        let runner = ExperimentRunner::new(counts.from, counts.to, counts.client)?;
        Ok(Self { counts, stresses: attributes.parse_value("stress").unwrap_or_default(), runner })
    }

    /// Returns whether the trials must be run again.
    pub fn apply_message(&mut self, message: ControlMessage) -> bool {
        let Self { counts, stresses, runner } = self;
        match message {
            ControlMessage::SetStresses(selected) => {
                *stresses = selected;
                true
            }
            ControlMessage::Counts(message) => {
                counts.update(message) && runner.set_parameters(counts.from, counts.to, counts.client).is_ok()
            }
        }
    }

    pub fn to_attributes(&self) -> Vec<(&'static str, Option<String>)> {
        let mut attributes = self.counts.settings();
        attributes.push(("stress", (!self.stresses.is_empty()).then(|| self.stresses.to_string())));
        attributes
    }

    /// Renders the partition counts, a toggle for each stress, and the description of each enabled stress.
    pub fn render_inputs(&self, send: &Callback<ControlMessage>) -> Html {
        let stresses = self.stresses;
        let render_toggle = |stress: Stress| {
            let is_enabled = stresses.contains(stress);
            let toggled = stresses.with_stress(stress, !is_enabled);
            render_toggle_button(
                stress.label(),
                is_enabled,
                send.reform(move |()| ControlMessage::SetStresses(toggled)),
            )
        };
        let trial = self.runner.create_trial(Fix::Nothing, stresses);
        let description = stresses.iter().map(|stress| trial.describe_stress(stress)).collect::<Vec<_>>().join(" ");
        html! {
            <>
                { self.counts.render(&send.reform(ControlMessage::Counts)) }
                <div class="pl-stresses pl-optional" role="group" aria-label="Stress">
                    <p class="pl-label">{ "Switch on a stress" }</p>
                    { for Stress::ALL.map(render_toggle) }
                </div>
                <p class="pl-meaning">
                    { if stresses.is_empty() { "No stress: the resize is the only event." } else { &description } }
                </p>
            </>
        }
    }
}
