//! The Ranges and Break tabs. The scene's split cursor provides the other split and merge commands.

use partition_lab_core::elastic::{Fault, SplitPolicy};
use partition_lab_core::scenario::{RangeSettings, Split};
use partition_lab_core::{Command, Problem};
use yew::{Html, html};

use crate::figures::sandbox::controls::Controls;
use crate::figures::sandbox::form::{Field, Selector};

/// Builds a `setRanges` command for the selected topic, with the settings that `change` assigns.
fn build_set_ranges(ui: &Controls, change: impl FnOnce(&mut RangeSettings)) -> Command {
    let mut settings = RangeSettings { topic: ui.selected_name(Selector::Topic), ..RangeSettings::default() };
    change(&mut settings);
    Command::SetRanges(settings.into())
}

fn parse_policy(ui: &Controls) -> Result<SplitPolicy, Problem> {
    let split_above = Some(ui.form.parse_number(Field::SPLIT_ABOVE)?);
    let merge_below = Some(ui.form.parse_number(Field::MERGE_BELOW)?);
    Ok(SplitPolicy { split_above, merge_below, window_ms: Some(10_000), ..SplitPolicy::default() })
}

fn render_fixed_topic_note() -> Html {
    html! { <p class="pl-faint">{ "This topic has fixed partitions, as in Kafka. Pick an elastic one." }</p> }
}

pub fn render_ranges_tab(ui: &Controls) -> Html {
    let Some(ranges) = ui.world.ranges(ui.form.focus().topic) else { return render_fixed_topic_note() };
    let split = Split {
        topic: ui.selected_name(Selector::Topic),
        key: Some(ui.form.text(Field::KEY).into()),
        ..Split::default()
    };
    let retentions = [(60_000, "a minute"), (3_600_000, "an hour"), (86_400_000, "a day")];
    let set_retention = |retention_ms| build_set_ranges(ui, |settings| settings.retention_ms = Some(retention_ms));
    let set_policy = |policy| build_set_ranges(ui, |settings| settings.policy = Some(policy));
    let toggle_buddies_only = build_set_ranges(ui, |settings| settings.buddies_only = Some(!ranges.buddies_only));
    let policy_status = if ranges.scaler.policy.is_enabled() { "on" } else { "off" };
    html! {
        <>
            <p class="pl-label">{ "Drag the knife on the bar, or split by key" }</p>
            <div class="pl-pairs">{ ui.render_fields(&[Field::KEY]) }{ ui.render_button("Halve its range", Command::Split(split)) }</div>
            { ui.render_checkbox("Merge only the halves of a split", ranges.buddies_only, toggle_buddies_only) }
            <div class="pl-pairs">
                { ui.render_menu("Keep sealed ranges for", ranges.retention_ms, &retentions, set_retention) }
                { ui.render_button("Wait an hour", Command::wait(3_600_000)) }
            </div>
            <p class="pl-label">{ format!("A policy by records in 10 s, now {policy_status}") }</p>
            <div class="pl-pairs">
                { ui.render_fields(&[Field::SPLIT_ABOVE, Field::MERGE_BELOW]) }
                { ui.render_button("Use this policy", parse_policy(ui).map(set_policy)) }
                { ui.render_button("Switch it off", set_policy(SplitPolicy::default())) }
            </div>
        </>
    }
}

pub fn render_faults_tab(ui: &Controls) -> Html {
    let Some(ranges) = ui.world.ranges(ui.form.focus().topic) else { return render_fixed_topic_note() };
    let checkboxes = Fault::ALL.map(|toggled| {
        let faults = Fault::ALL.into_iter().filter(|&fault| ranges.has_fault(fault) != (fault == toggled)).collect();
        let toggle = build_set_ranges(ui, |settings| settings.faults = Some(faults));
        ui.render_checkbox(toggled.label(), ranges.has_fault(toggled), toggle)
    });
    html! { <><p class="pl-label">{ "Break a rule from here on" }</p>{ for checkboxes }</> }
}
