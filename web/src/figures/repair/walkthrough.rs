//! The `repair` figure: the reader guesses the verdict of one fix, then steps through its trial.

use partition_lab_core::Problem;
use partition_lab_core::experiment::{Fix, FixVerdict, Stress, StressSet, TrialVerdict};
use partition_lab_core::format::format_thousands;
use partition_lab_core::template::{Resize, Tone};
use partition_lab_core::text::format_stress_label;
use yew::{Callback, Html, html};

use super::content::{build_story, get_fix_text};
use super::controls::{ControlMessage, TrialControls};
use super::details::render_fix_details;
use crate::figure::{Attributes, Effect, EffectQueue, Figure, Method, Progress};
use crate::player;
use crate::player::{Player, SceneSlots};
use crate::scene::diagram::Selection;
use crate::widgets::{
    Navigation, render_alert, render_button, render_choices, render_primary_button, render_select, render_stat,
    render_toned_text,
};

const DEFAULT_FIX: Fix = Fix::NoVersions;
/// The label of each guess, and the verdicts for which it is correct.
const GUESSES: [(&str, &[FixVerdict]); 3] = [
    ("It works", &[FixVerdict::Repairs, FixVerdict::Prevents]),
    ("It depends", &[FixVerdict::Conditional]),
    ("It’s a trap", &[FixVerdict::Trap]),
];

/// The player and the results of one trial.
struct TrialRun {
    fix: Fix,
    player: Player,
    verdict: TrialVerdict,
}

impl TrialRun {
    /// The player reads `step` and `steps` from `attributes`.
    fn new(fix: Fix, controls: &mut TrialControls, attributes: &Attributes) -> Result<Self, Problem> {
        let TrialControls { runner, stresses, .. } = controls;
        let player = Player::without_overrides(build_story(runner, fix, *stresses)?, attributes)?.with_scene();
        Ok(Self { fix, player, verdict: runner.compute_verdict(fix, *stresses)? })
    }
}

pub(super) struct RepairFigure {
    controls: TrialControls,
    run: TrialRun,
    /// An index into [`GUESSES`].
    guess_index: Option<usize>,
    /// The `steps` attribute, which applies until the fix changes.
    step_range: Option<String>,
    /// Set if the requested trial exceeds the partition limit. `run` then holds the previous trial.
    problem: Option<Problem>,
}

pub(super) enum RepairMessage {
    Player(player::Msg),
    Controls(ControlMessage),
    SelectFix(Fix),
    SubmitGuess(usize),
    /// Starts the next fix, without stress.
    TryNextFix,
    /// Restarts the current fix at the resize, under one stress.
    RetryWithStress(Stress),
}

impl RepairFigure {
    /// Runs `fix`, and seeks to `step_name` if the trial has such a step.
    fn restart_trial(&mut self, fix: Fix, step_name: Option<&str>) {
        if fix != self.run.fix {
            (self.guess_index, self.step_range) = (None, None);
        }
        let mut attributes = Attributes::default();
        attributes.set("step", step_name);
        attributes.set("steps", self.step_range.as_deref());
        self.problem = TrialRun::new(fix, &mut self.controls, &attributes).map(|run| self.run = run).err();
    }

    /// Formats the counts and stresses: `6 → 24 with lag`.
    fn format_parameters(&self) -> String {
        let Resize { from, to } = self.run.player.story().resize();
        format!("{from} → {to} {}", format_stress_label(self.controls.stresses))
    }

    fn render_question(&self, send: &Callback<RepairMessage>) -> Html {
        let (labels, on_guess) = (GUESSES.map(|(label, _)| label), send.reform(RepairMessage::SubmitGuess));
        html! {
            <div class="pl-guess"><span>{ "Does it work?" }</span>{ render_choices("Your guess", &labels, self.guess_index, &on_guess) }</div>
        }
    }

    fn render_guess_feedback(&self) -> Html {
        let Some((label, verdicts)) = self.guess_index.map(|index| GUESSES[index]) else { return Html::default() };
        let is_correct = verdicts.contains(&self.run.verdict.classify());
        let feedback = if is_correct {
            render_toned_text("Right.", Tone::Accepted)
        } else {
            render_toned_text("Not quite.", Tone::Rejected)
        };
        html! { <p class="pl-marking">{ format!("You said “{label}”. ") }{ feedback }</p> }
    }

    /// Renders the summary that replaces the scene at the last step.
    fn render_results(&self, send: &Callback<RepairMessage>) -> Html {
        let TrialRun { fix, verdict: TrialVerdict { evaluation, score, .. }, .. } = &self.run;
        let retry_buttons: Vec<_> = (evaluation.failing_stresses.iter())
            .filter(|&stress| self.controls.stresses != stress.into())
            .map(|stress| render_button(stress.label(), send.reform(move |()| RepairMessage::RetryWithStress(stress))))
            .collect();
        let render_count = |label, count| {
            render_stat(label, &format_thousands(count), if count > 0 { Tone::Rejected } else { Tone::Accepted })
        };
        html! {
            <div class="pl-afterword" role="region" aria-label="Results" tabindex="0">
                <div class="pl-outcome">
                    <p class="pl-label">{ format!("This run: {}", self.format_parameters()) }</p>
                    { render_count("stale", score.audit.stale) }
                    { render_count(if score.audit.ghosts == 1 { "ghost" } else { "ghosts" }, score.audit.ghosts) }
                    { render_count("missing", score.audit.missing) }
                </div>
                if !retry_buttons.is_empty() {
                    <div class="pl-row pl-breaks pl-optional" role="group" aria-label="Watch it break">
                        <b>{ "Watch it break:" }</b>{ for retry_buttons }
                    </div>
                }
                <p class="pl-optional">{ render_primary_button("Try another fix", send.reform(|()| RepairMessage::TryNextFix)) }</p>
                { render_fix_details(*fix, score) }
            </div>
        }
    }
}

impl Figure for RepairFigure {
    type Msg = RepairMessage;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let mut controls = TrialControls::from_attributes(attributes)?;
        let run = TrialRun::new(attributes.parse_value("fix").unwrap_or(DEFAULT_FIX), &mut controls, attributes)?;
        let step_range = attributes.get("steps").map(String::from);
        Ok(Self { controls, run, step_range, guess_index: None, problem: None })
    }

    fn update(&mut self, message: RepairMessage, effects: &mut EffectQueue) {
        match message {
            RepairMessage::Player(message) => self.run.player.update(message, effects),
            RepairMessage::SelectFix(fix) => self.restart_trial(fix, None),
            RepairMessage::Controls(message) => {
                if self.controls.apply_message(message) {
                    // The inspector contains the control in use, so it must stay open in the new player.
                    let selection = self.run.player.selection();
                    self.restart_trial(self.run.fix, Some(&self.run.player.progress().name));
                    self.run.player.set_selection(selection);
                }
            }
            // The remaining messages remove the focused button, so they move the focus.
            RepairMessage::SubmitGuess(index) => {
                self.guess_index = Some(index);
                self.run.player.update(player::Msg::Navigate(Navigation::Next), effects);
                effects.push(Effect::Focus("story"));
            }
            RepairMessage::TryNextFix => {
                self.controls.stresses = StressSet::EMPTY;
                // Wraps around, skipping `Fix::Nothing`.
                self.restart_trial(*Fix::ALL.get(self.run.fix as usize + 1).unwrap_or(&Fix::ExternalGte), None);
                effects.push(Effect::Focus("story"));
            }
            RepairMessage::RetryWithStress(stress) => {
                self.controls.stresses = stress.into();
                self.restart_trial(self.run.fix, Some("resize"));
                effects.push(Effect::Focus("story"));
            }
        }
    }

    fn view(&self, send: &Callback<RepairMessage>) -> Html {
        let (player, on_controls) = (&self.run.player, send.reform(RepairMessage::Controls));
        let Progress { number, total, .. } = player.progress();
        let (prompt, summary) = match number {
            _ if number == total => (self.render_guess_feedback(), Some(self.render_results(send))),
            1 => (self.render_question(send), None),
            _ => (Html::default(), None),
        };
        let slots = SceneSlots {
            prompt,
            summary,
            fields: Some(html! { <div class="pl-trial-error">{ self.problem.as_ref().map(render_alert) }</div> }),
            client_select: Some(self.controls.counts.render_client_menu(&on_controls.reform(ControlMessage::Counts))),
            drawer: self.controls.render_inputs(&on_controls),
            ..SceneSlots::default()
        };
        let on_change_run = send.reform(|()| RepairMessage::Player(player::Msg::Select(Some(Selection::Settings))));
        let options = Fix::ALL.map(|fix| (fix.name(), get_fix_text(fix).label.as_str()));
        let on_select = send.reform(|name: String| RepairMessage::SelectFix(name.parse().unwrap_or(DEFAULT_FIX)));
        html! {
            <div class="pl-stack pl-repair">
                <div class="pl-pick pl-optional">
                    { render_select("Pick a fix", &options, self.run.fix.name(), on_select) }
                    <button type="button" class="pl-button" onclick={on_change_run.reform(|_| ())}>
                        { "Change the run" }<span>{ format!(": {}", self.format_parameters()) }</span>
                    </button>
                </div>
                { player.render_scene(slots, &send.reform(RepairMessage::Player)) }
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let mut attributes = vec![("fix", (self.run.fix != DEFAULT_FIX).then(|| self.run.fix.name().into()))];
        attributes.extend(self.run.player.settings().into_iter().filter(|&(name, _)| name == "step"));
        attributes.extend(self.controls.to_attributes());
        // Overrides the element's `steps` attribute after a change of fix has cleared `step_range`.
        attributes.extend(self.step_range.is_none().then_some(("steps", None)));
        attributes
    }

    fn progress(&self) -> Option<Progress> {
        Some(self.run.player.progress())
    }

    fn call_method(&mut self, method: Method, argument: &str, _: &mut EffectQueue) -> Result<(), Problem> {
        self.run.player.call_method(method, argument)
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        self.controls.counts.tick_delay_ms().or(self.run.player.tick_delay_ms())
    }

    fn tick(&mut self, effects: &mut EffectQueue) {
        if self.controls.counts.tick_delay_ms().is_some() {
            self.controls.counts.tick()
        } else {
            self.run.player.tick(effects)
        }
    }
}
