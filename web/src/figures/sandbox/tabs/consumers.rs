//! The Consumers tab, and the Read tab that replaces it for elastic topics.

use partition_lab_core::Command;
use partition_lab_core::consumer::{CommitMode, OffsetReset};
use partition_lab_core::kafka::{Assignor, ConsumeOrder};
use partition_lab_core::scenario::{
    CheckpointTarget, Consume, GroupSettings, GroupTarget, Join, MemberTarget, Seek, SetConsumer,
};
use yew::{Html, html};

use super::METADATA_AGE_OPTIONS;
use crate::figures::sandbox::controls::Controls;
use crate::figures::sandbox::form::{Field, Selector};

/// Builds a `setGroup` command for the selected group, with the settings that `change` assigns.
pub fn build_set_group(ui: &Controls, change: impl FnOnce(&mut GroupSettings)) -> Command {
    let mut settings = GroupSettings { name: ui.selected_name(Selector::Group), ..GroupSettings::default() };
    change(&mut settings);
    Command::SetGroup(settings.into())
}

pub fn build_seek(ui: &Controls, to: OffsetReset, clears_sink: bool) -> Command {
    Command::Seek(Seek { group: ui.selected_name(Selector::Group), to, clear: clears_sink.then_some(true) })
}

fn build_read_one(ui: &Controls, order: Option<ConsumeOrder>) -> Command {
    let group = ui.selected_name(Selector::Group);
    Command::Consume(Consume { group, limit: Some(1), order, commit: Some(false), ..Consume::default() })
}

fn build_join(ui: &Controls) -> Command {
    Command::Join(Join { group: ui.selected_name(Selector::Group), ..Join::default() })
}

fn render_add_group_button(ui: &Controls, name: Option<String>) -> Html {
    let topics = ui.selected_name(Selector::Topic).map(|topic| vec![topic]);
    let settings =
        GroupSettings { name, topics, auto_offset_reset: Some(OffsetReset::Earliest), ..GroupSettings::default() };
    ui.render_button("Add a group", Command::AddGroup(settings.into()))
}

/// Returns the selected member's stop buttons and its speed controls.
fn render_member_controls(ui: &Controls) -> (Html, Html) {
    let (group, member) = (ui.selected_name(Selector::Group), ui.selected_name(Selector::Member));
    let target = MemberTarget { group: group.clone(), member: member.clone() };
    let crash_button = ui.render_button("Crash it", Command::CrashConsumer(target.clone()));
    let stop_buttons = html! { <>{ crash_button }{ ui.render_button("Stop it cleanly", Command::Leave(target)) }</> };
    let set_speed = |speed| Command::SetConsumer(SetConsumer { group, member, speed });
    let speed_button = ui.render_button("Set its speed", ui.form.parse_number(Field::SPEED).map(set_speed));
    (stop_buttons, html! { <>{ ui.render_fields(&[Field::SPEED]) }{ speed_button }</> })
}

pub fn render_fixed_tab(ui: &Controls) -> Html {
    let add_button = render_add_group_button(ui, Some(ui.form.text(Field::NAME).into()));
    let add_controls = html! { <div class="pl-pairs">{ ui.render_fields(&[Field::NAME]) }{ add_button }</div> };
    let Some(group) = ui.group() else {
        return html! { <><p class="pl-label">{ "There is no consumer group yet" }</p>{ add_controls }</> };
    };
    let (stop_buttons, speed_controls) = render_member_controls(ui);
    let commit_modes =
        [(CommitMode::Auto, "every 5 s"), (CommitMode::Each, "each record"), (CommitMode::Manual, "by hand")];
    let resets = [OffsetReset::Latest, OffsetReset::Earliest, OffsetReset::ByDuration].map(|reset| (reset, ""));
    let set_assignor = |assignor| build_set_group(ui, |settings| settings.assignor = Some(assignor));
    let set_commit = |mode| build_set_group(ui, |settings| settings.commit = Some(mode));
    let set_reset = |reset| build_set_group(ui, |settings| settings.auto_offset_reset = Some(reset));
    let set_age = |age_ms| build_set_group(ui, |settings| settings.metadata_max_age_ms = Some(age_ms));
    let toggle_streams = build_set_group(ui, |settings| settings.streams = Some(!group.streams));
    let subscribe =
        build_set_group(ui, |settings| settings.topics = ui.selected_name(Selector::Topic).map(|topic| vec![topic]));
    html! {
        <>
            <p class="pl-label">{ "The group" }</p>
            <div class="pl-actions">
                { ui.render_primary_button("Add a consumer", build_join(ui)) }
                { ui.render_button("Read one", build_read_one(ui, None)) }
                { ui.render_button("Commit", Command::Commit(GroupTarget { group: ui.selected_name(Selector::Group) })) }
                { ui.render_button("Replay", build_seek(ui, OffsetReset::Earliest, false)) }
                { ui.render_button("Skip to the end", build_seek(ui, OffsetReset::Latest, false)) }
            </div>
            <p class="pl-label">{ "One consumer" }</p>
            { ui.render_selector("Consumer", Selector::Member) }
            <div class="pl-actions">{ stop_buttons }</div>
            <div class="pl-pairs">{ speed_controls }</div>
            <details class="pl-more">
                <summary>{ "Assignor, commits and more groups" }</summary>
                <div class="pl-pairs">
                    { ui.render_menu("Assignor", group.assignor, &Assignor::ALL.map(|assignor| (assignor, "")), set_assignor) }
                    { ui.render_menu("Commits", group.commit, &commit_modes, set_commit) }
                    { ui.render_menu("auto.offset.reset", group.reset, &resets, set_reset) }
                    { ui.render_menu("Notices a resize", group.metadata_max_age_ms, METADATA_AGE_OPTIONS, set_age) }
                </div>
                { ui.render_checkbox("Stateful Kafka Streams app", group.streams, toggle_streams) }
                <div class="pl-actions">{ ui.render_button("Read this topic instead", subscribe) }</div>
                { add_controls }
            </details>
        </>
    }
}

pub fn render_elastic_tab(ui: &Controls) -> Html {
    let group @ Some(_) = ui.selected_name(Selector::Group) else { return render_add_group_button(ui, None) };
    let (stop_buttons, speed_controls) = render_member_controls(ui);
    let checkpoint = CheckpointTarget { group: group.clone(), name: Some("saved".into()) };
    html! {
        <>
            <div class="pl-actions">
                { ui.render_primary_button("Read one", build_read_one(ui, Some(ConsumeOrder::Shuffled))) }
                { ui.render_button("Add a consumer", build_join(ui)) }
                { ui.render_button("Checkpoint", Command::Checkpoint(checkpoint)) }
                { ui.render_button("Restore it", Command::Restore(CheckpointTarget { group, name: None })) }
                { ui.render_button("Replay from the start", build_seek(ui, OffsetReset::Earliest, true)) }
            </div>
            <p class="pl-label">{ "One consumer" }</p>
            { ui.render_selector("Consumer", Selector::Member) }
            <div class="pl-pairs">{ stop_buttons }{ speed_controls }</div>
        </>
    }
}
