//! Loads `web/content/repair/`, and combines its text with a trial's steps. `docs/experiments.md` lists the fields.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use partition_lab_core::experiment::{ExperimentRunner, Fix, KeyObservation, Stress, StressSet, TrialStep};
use partition_lab_core::format::format_thousands;
use partition_lab_core::scenario::{ConditionalText, Step};
use partition_lab_core::simulation::Delivery;
use partition_lab_core::sink::{IndexAction, IndexOutcome, Version};
use partition_lab_core::text::format_verdict_reason;
use partition_lab_core::{Problem, Scenario, limits};
use serde::Deserialize;

/// Keyed by [`Fix::name`].
pub(super) static FIXES: LazyLock<BTreeMap<&str, FixText>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../content/repair/fixes.json")).expect("fixes.json must match FixText")
});

pub(super) static STORY: LazyLock<StoryText> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../content/repair/story.json")).expect("story.json must match StoryText")
});

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct FixText {
    pub label: String,
    pub idea: String,
    pub catch: String,
    pub cost: String,
    pub setting: Option<String>,
    pub setting_note: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct StoryText {
    title: String,
    /// Keyed by `TrialStepKind`.
    pub steps: BTreeMap<String, StepText>,
    /// Replaces the steps of a second resize that has too many partitions to draw.
    pub undrawn_step: StepText,
    /// The wordings of `$stored`, `$production` and `$delivery`.
    pub key_sentences: BTreeMap<String, String>,
    pub audit_sentences: Vec<ConditionalText>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct StepText {
    title: String,
    second_resize_title: Option<String>,
    pub intro: Option<String>,
    pub say: Vec<ConditionalText>,
    /// Whether the caption ends with the first of `audit_sentences` whose condition holds.
    #[serde(default)]
    audit: bool,
    #[serde(default)]
    show: Vec<String>,
}

/// The name of a variable with its `$`, and its value. A value may use the variables that follow it in a list.
type Variable = (&'static str, String);

pub(super) fn get_fix_text(fix: Fix) -> &'static FixText {
    &FIXES[fix.name()]
}

/// Returns the trial of `fix` under `stresses` as a scenario with titles and captions.
pub(super) fn build_story(runner: &mut ExperimentRunner, fix: Fix, stresses: StressSet) -> Result<Scenario, Problem> {
    // Follow a key that the fix leaves wrong or, if there is none, a key that is wrong without the fix.
    let followed_key = match runner.find_wrong_key(fix, stresses)? {
        Some(key) => key,
        None => runner.find_wrong_key(Fix::Nothing, stresses)?.unwrap_or_else(|| "item-1".into()),
    };
    let (trial, verdict) = (runner.create_trial(fix, stresses), runner.compute_verdict(fix, stresses)?);
    let clock_stresses = stresses.iter().filter(|stress| matches!(stress, Stress::TiedClocks | Stress::SkewedClocks));
    let variables = [
        ("$label", get_fix_text(fix).label.clone()),
        ("$idea", get_fix_text(fix).idea.clone()),
        ("$verdict", verdict.label().into()),
        ("$reason", format_verdict_reason(&verdict)),
        ("$clockStresses", clock_stresses.map(|stress| format!(" {}", trial.describe_stress(stress))).collect()),
        ("$secondCount", trial.second_target_count().to_string()),
        ("$drawnLimit", limits::DRAWN_PARTITIONS.max.to_string()),
    ];

    let mut trial_steps = trial.build_steps();
    let is_undrawable = u64::from(trial.second_target_count()) > limits::DRAWN_PARTITIONS.max;
    let verdict_index = trial_steps.len() - 1;
    let undrawn_start = trial_steps.iter().position(|step| step.is_second_resize && is_undrawable);
    let undrawn_steps = trial_steps.drain(undrawn_start.unwrap_or(verdict_index)..verdict_index);
    let undrawn_names: Vec<_> = undrawn_steps.map(|step| step.name()).collect();

    let observations = trial.observe_key(&followed_key, &trial_steps)?;
    let build_trial_step = |(step, observation): (TrialStep, KeyObservation)| {
        let text = &STORY.steps[<&str>::from(step.kind)];
        let variables = [&list_key_variables(&observation)[..], &variables].concat();
        Step { name: step.name(), commands: step.commands, ..build_step(text, step.is_second_resize, &variables) }
    };
    let mut steps: Vec<_> = trial_steps.into_iter().zip(observations).map(build_trial_step).collect();
    if let [name, aliases @ ..] = &undrawn_names[..] {
        let step = build_step(&STORY.undrawn_step, true, &variables);
        steps.insert(steps.len() - 1, Step { name: name.clone(), aliases: aliases.into(), ..step });
    }
    let title = Some(expand_variables(&STORY.title, &variables));
    Ok(Scenario { title, currency: Some("€".into()), follow: Some(followed_key), steps, ..trial.build_scenario() })
}

/// Returns a step with the expanded templates of `text`, and no name or commands.
fn build_step(text: &StepText, is_second_resize: bool, variables: &[Variable]) -> Step {
    let expand = |template: &String| expand_variables(template, variables);
    let mut say: Vec<_> =
        text.say.iter().map(|wording| ConditionalText { text: expand(&wording.text), ..wording.clone() }).collect();
    if text.audit
        && let Some(caption) = say.pop()
    {
        let append_audit = |audit: &ConditionalText| ConditionalText {
            text: format!("{} {}", caption.text, audit.text),
            ..audit.clone()
        };
        say.extend(STORY.audit_sentences.iter().map(append_audit));
    }
    let title = expand(text.second_resize_title.as_ref().filter(|_| is_second_resize).unwrap_or(&text.title));
    Step { title, intro: text.intro.as_ref().map(expand), say, show: text.show.clone(), ..Step::default() }
}

/// Returns the variables that describe the followed key in one step.
fn list_key_variables(observation: &KeyObservation) -> Vec<Variable> {
    let KeyObservation { partition_count, next_position, revision, sequence, entry, write, delivery, .. } =
        *observation;
    let get_sentence = |name: &str| STORY.key_sentences[name].clone();
    let format_version = |version: Option<Version>| version.map_or_default(Version::format_with_epoch);
    let current_version = entry.stored().map(|(version, _)| version);
    let written_change = match write {
        Some([_, newest]) if newest.record.is_tombstone() => "The delete",
        _ => "The edit",
    };
    let sent_change = match delivery.map(|delivery| delivery.request) {
        Some(request) if request.content != sequence => "An old edit",
        Some(request) if request.action == IndexAction::Delete => "The delete",
        _ => "The edit",
    };
    vec![
        ("$stored", get_sentence(if current_version.is_some() { "stored" } else { "not-stored" })),
        ("$production", get_sentence(if write.is_some() { "written" } else { "not-written" })),
        ("$delivery", get_sentence(select_delivery_wording(observation))),
        ("$writtenChange", written_change.into()),
        ("$sentChange", sent_change.into()),
        ("$sentVersion", format_version(delivery.and_then(|delivery| delivery.request.version))),
        ("$comparedVersion", format_version(delivery.and_then(|delivery| Some(delivery.response.before.stored()?.0)))),
        ("$currentVersion", format_version(current_version)),
        ("$previousPartition", write.map_or_default(|[previous, _]| previous.partition.to_string())),
        ("$previousOffset", write.map_or_default(|[previous, _]| format_thousands(previous.offset.0))),
        ("$nextPartition", next_position.0.to_string()),
        ("$nextOffset", format_thousands(next_position.1.0)),
        ("$nextRevision", format_thousands(revision + 1)),
        ("$newCount", partition_count.to_string()),
    ]
}

/// Returns the key in `key_sentences` of the sentence that explains what the index did with the followed key.
fn select_delivery_wording(observation: &KeyObservation) -> &'static str {
    match observation.delivery {
        _ if observation.is_unread => "unread",
        None if observation.entry.document().is_some_and(|content| content != observation.sequence) => "not-corrected",
        None => "not-delivered",
        Some(Delivery { response, .. }) if response.outcome == IndexOutcome::Conflict => "rejected",
        Some(Delivery { request, .. }) if request.version.is_none() => "accepted-unversioned",
        Some(Delivery { response, .. }) if response.before.stored().is_none() => "accepted-first",
        Some(_) => "accepted",
    }
}

/// Replaces each variable in order, so no name may be a prefix of a later one.
fn expand_variables(template: &str, variables: &[Variable]) -> String {
    variables.iter().fold(template.into(), |text, (name, value)| text.replace(name, value))
}
