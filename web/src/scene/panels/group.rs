//! The partition assignment of a consumer group.

use partition_lab_core::World;
use partition_lab_core::consumer::{Group, Member};
use partition_lab_core::format::{format_count, format_thousands, truncate_text};
use yew::{Html, html};

use super::{Scene, render_panel};

/// Partitions beyond these limits are shown as a count, which keeps layout within one frame.
const MAX_BADGES_PER_MEMBER: usize = 12;
const MAX_BADGES_PER_GROUP: usize = 60;
const MAX_MEMBERS: usize = 30;

pub(super) fn render_focused_group(scene: &Scene) -> Option<Html> {
    Some(render_group(scene.world, scene.focus.group(scene.world)?))
}

pub(super) fn render_all_groups(scene: &Scene) -> Option<Html> {
    let groups = scene.world.groups();
    (!groups.is_empty()).then(|| groups.iter().map(|group| render_group(scene.world, group)).collect())
}

fn render_group(world: &World, group: &Group) -> Html {
    let max_badges = (MAX_BADGES_PER_GROUP / group.members.len().max(1)).clamp(1, MAX_BADGES_PER_MEMBER);
    let render_member = |member: &Member| {
        let render_badge = |&(topic, partition): &(usize, u32)| {
            let initial = world.topics()[topic].name.chars().next().filter(|_| group.topics.len() > 1);
            html! { <i>{ format!("{}P{partition}", initial.map_or_default(|initial| format!("{initial}·"))) }</i> }
        };
        let (class, note) = match member {
            Member { crashed_at: Some(_), .. } => ("pl-crashed", "crashed"),
            Member { speed: 0, .. } => ("", "paused"),
            _ if member.owned.is_empty() => ("pl-idle", "idle"),
            _ => ("", ""),
        };
        html! {
            <li {class}>
                <b>{ truncate_text(&member.name) }</b><small>{ note }</small>
                <span>
                    { for member.owned.iter().take(max_badges).map(render_badge) }
                    if member.owned.len() > max_badges { <small>{ format!("+{}", member.owned.len() - max_badges) }</small> }
                </span>
            </li>
        }
    };
    let is_crowded = group.members.len() > 8 && group.members.iter().all(|member| member.owned.len() <= 1);
    let body = html! {
        <>
            <ul class={if is_crowded { "pl-members pl-crowded" } else { "pl-members" }}>
                { for group.members.iter().take(MAX_MEMBERS).map(render_member) }
                if group.members.len() > MAX_MEMBERS { <li>{ format!("+{}", group.members.len() - MAX_MEMBERS) }</li> }
            </ul>
            if let Some(failure) = &group.failure { <p class="pl-failure">{ failure }</p> }
        </>
    };
    let consumers = format_count(group.members.len() as u64, "consumer", "consumers");
    let lag = format_thousands(group.summarize_lag(world.cluster()).total);
    render_panel(&format!("Group {}: {consumers}, lag {lag}", truncate_text(&group.name)), None, body)
}
