//! The `scoreboard` figure: the score and verdict of every fix under the selected stresses.

use std::mem;

use partition_lab_core::Problem;
use partition_lab_core::experiment::{Fix, FixTiming, KEY_COUNT, TrialVerdict};
use partition_lab_core::format::format_thousands;
use partition_lab_core::template::Tone;
use partition_lab_core::text::format_verdict_reason;
use yew::{Callback, Html, html};

use super::content::get_fix_text;
use super::controls::{ControlMessage, TrialControls};
use super::details::render_fix_details;
use crate::figure::{Attributes, Effect, EffectQueue, Figure};
use crate::widgets::{render_bar, render_button};

const SECTIONS: [(FixTiming, &str); 3] = [
    (FixTiming::AfterDamage, "After the damage"),
    (FixTiming::AtResize, "At the resize"),
    (FixTiming::FromStart, "From the first day"),
];
const COLUMN_LABELS: [&str; 3] = ["stale", "ghost", "missing"];

pub(super) struct ScoreboardFigure {
    controls: TrialControls,
    /// In the order of [`list_fixes`]. Rows from `updated_row_count` onwards hold results for earlier inputs.
    rows: Vec<TrialVerdict>,
    updated_row_count: usize,
    /// The `watch` attribute: the `id` of the `repair` figure that the "Watch it run" buttons control.
    repair_figure_id: Option<String>,
}

pub(super) enum ScoreboardMessage {
    Controls(ControlMessage),
    ShowFix(Fix),
}

/// Returns every fix in row order.
fn list_fixes() -> impl Iterator<Item = Fix> {
    SECTIONS.into_iter().flat_map(|(timing, _)| Fix::ALL.into_iter().filter(move |fix| fix.timing() == timing))
}

fn render_verdict_badge(verdict: Option<&TrialVerdict>) -> Html {
    let label = verdict.map_or("running", TrialVerdict::label);
    html! { <span class="pl-verdict" data-verdict={verdict.map(TrialVerdict::name)}>{ label }</span> }
}

impl ScoreboardFigure {
    fn is_busy(&self) -> bool {
        self.updated_row_count < Fix::ALL.len()
    }

    /// Recomputes one row, which takes at most about one animation frame.
    fn update_next_row(&mut self) -> Result<(), Problem> {
        let (index, TrialControls { runner, stresses, .. }) = (self.updated_row_count, &mut self.controls);
        self.updated_row_count += 1;
        let Some(fix) = list_fixes().nth(index) else { return Ok(()) };
        let row = runner.compute_verdict(fix, *stresses)?;
        match self.rows.get_mut(index) {
            Some(previous) => *previous = row,
            None => self.rows.push(row),
        }
        Ok(())
    }

    fn render_row(&self, index: usize, fix: Fix, send: &Callback<ScoreboardMessage>) -> Html {
        let (text, row) = (get_fix_text(fix), self.rows.get(index));
        let audit = row.map(|verdict| verdict.score.audit);
        let counts = audit.map_or_default(|audit| [audit.stale, audit.ghosts, audit.missing].map(Some));
        html! {
            <details class="pl-fix" data-fix={fix.name()} data-pending={(index >= self.updated_row_count).then_some("")}>
                <summary>
                    <b>{ &text.label }{ " " }</b>
                    { render_verdict_badge(row) }
                    { render_bar(audit.map_or(0, |audit| audit.wrong_count().into()), KEY_COUNT.into(), Tone::Rejected) }
                    for (count, label) in counts.into_iter().zip(COLUMN_LABELS) {
                        <span class="pl-tally" data-wrong={count.is_some_and(|count| count > 0).then_some("")}>
                            { " " }{ count.map_or("–".into(), format_thousands) }<span class="pl-hidden">{ " " }{ label }</span>
                        </span>
                    }
                </summary>
                if let Some(verdict) = row {
                    <div class="pl-stack">
                        <p><b>{ format_verdict_reason(verdict) }</b></p>
                        { render_fix_details(fix, &verdict.score) }
                        if self.repair_figure_id.is_some() {
                            <p>{ render_button("Watch it run", send.reform(move |()| ScoreboardMessage::ShowFix(fix))) }</p>
                        }
                    </div>
                }
            </details>
        }
    }

    fn format_summary(&self) -> String {
        if self.is_busy() {
            return "Running every fix…".into();
        }
        let rows = list_fixes().zip(&self.rows).filter(|&(fix, _)| fix != Fix::Nothing);
        let passed_count = rows.filter(|(_, verdict)| verdict.score.audit.wrong_count() == 0).count();
        let (from, fix_count) = (self.controls.counts.from, Fix::ALL.len() - 1);
        let to = self.controls.runner.create_trial(Fix::Nothing, self.controls.stresses).target_count();
        let verb = if passed_count == 1 { "leaves" } else { "leave" };
        format!("From {from} to {to} partitions, {passed_count} of {fix_count} fixes {verb} search right in this run.")
    }
}

impl Figure for ScoreboardFigure {
    type Msg = ScoreboardMessage;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let controls = TrialControls::from_attributes(attributes)?;
        let repair_figure_id = attributes.get("watch").map(String::from);
        let mut figure = Self { controls, rows: Vec::new(), updated_row_count: 0, repair_figure_id };
        // The prerendered first frame needs every row. A browser computes one row in each tick.
        while figure.is_busy() && !cfg!(target_arch = "wasm32") {
            figure.update_next_row()?;
        }
        Ok(figure)
    }

    fn inherit_state(&mut self, previous: &mut Self) {
        self.rows = mem::take(&mut previous.rows);
    }

    fn update(&mut self, message: ScoreboardMessage, effects: &mut EffectQueue) {
        match message {
            ScoreboardMessage::Controls(message) => {
                if self.controls.apply_message(message) {
                    self.updated_row_count = 0;
                }
            }
            ScoreboardMessage::ShowFix(fix) => {
                effects.extend(
                    self.repair_figure_id.clone().map(|figure_id| Effect::ShowFix { figure_id, fix: fix.name() }),
                );
            }
        }
    }

    fn view(&self, send: &Callback<ScoreboardMessage>) -> Html {
        html! {
            <div class="pl-stack" role="group" aria-label="Scoreboard" aria-busy={self.is_busy().then_some("true")}>
                { self.controls.render_inputs(&send.reform(ScoreboardMessage::Controls)) }
                <p aria-live="polite"><b>{ self.format_summary() }</b></p>
                <p class="pl-faint">{ "Numbers and verdicts are for these counts and stresses." }</p>
                for (timing, title) in SECTIONS {
                    <div role="group" aria-label={title}>
                        <p class="pl-fix-head pl-label" aria-hidden="true">
                            <b>{ title }</b>
                            for label in COLUMN_LABELS { <span>{ label }</span> }
                        </p>
                        for (index, fix) in list_fixes().enumerate().filter(|(_, fix)| fix.timing() == timing) {
                            { self.render_row(index, fix, send) }
                        }
                    </div>
                }
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        self.controls.to_attributes()
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        if self.is_busy() { Some(0) } else { self.controls.counts.tick_delay_ms() }
    }

    fn tick(&mut self, _: &mut EffectQueue) {
        // `TrialControls` has validated the counts, so `update_next_row` cannot fail.
        if self.is_busy() { _ = self.update_next_row() } else { self.controls.counts.tick() }
    }
}
