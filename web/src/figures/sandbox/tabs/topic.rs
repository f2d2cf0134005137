//! The Topic and Brokers tabs.

use partition_lab_core::Command;
use partition_lab_core::format::truncate_text;
use partition_lab_core::kafka::BrokerState;
use partition_lab_core::scenario::{
    BrokerTarget, DualPublish, Grow, Recreate, Reingest, SetTopic, TopicSettings, TopicTarget,
};
use yew::{Html, html};

use crate::figures::sandbox::controls::Controls;
use crate::figures::sandbox::form::{Field, Selector};

pub fn render_topic_tab(ui: &Controls) -> Html {
    let (topic, topic_index) = (ui.selected_name(Selector::Topic), ui.form.focus().topic);
    let partition_count = ui.form.parse_number(Field::PARTITIONS);
    let grow = |to| Command::Grow(Grow { to, topic: topic.clone() });
    let recreate = |count| Command::Recreate(Recreate { topic: topic.clone(), partitions: Some(count) });
    let name = ui.form.text(Field::NAME).into();
    let add_topic =
        |partitions| Command::AddTopic(TopicSettings { name, partitions, ..TopicSettings::default() }.into());
    let other_topics = ui.world.topics().iter().enumerate().filter(|(index, _)| *index != topic_index);
    let mirror_buttons = other_topics.map(|(index, other)| {
        let is_mirror = ui.world.mirror_topic(topic_index) == Some(index);
        let verb = if is_mirror { "Stop publishing" } else { "Also publish" };
        let toggle = DualPublish { topic: topic.clone(), to: (!is_mirror).then(|| other.name.clone()) };
        ui.render_button(&format!("{verb} to {}", truncate_text(&other.name)), Command::DualPublish(toggle))
    });
    html! {
        <>
            <p class="pl-label">{ "Resize" }</p>
            <div class="pl-pairs">
                { ui.render_fields(&[Field::PARTITIONS]) }
                <div class="pl-actions">{ ui.render_primary_button("Resize", partition_count.clone().map(grow)) }</div>
            </div>
            <p class="pl-label">{ "Look after it" }</p>
            <div class="pl-actions">
                { ui.render_button("Compact", Command::Compact(TopicTarget { topic: topic.clone() })) }
                { ui.render_button("Write every row again", Command::Reingest(Reingest { topic: topic.clone(), producer: None })) }
                { ui.render_button("Delete and recreate", partition_count.clone().map(recreate)) }
            </div>
            <p class="pl-label">{ "Another topic, with that many partitions" }</p>
            <div class="pl-pairs">
                { ui.render_fields(&[Field::NAME]) }{ ui.render_button("Add a topic", partition_count.map(add_topic)) }
            </div>
            <div class="pl-actions">{ for mirror_buttons }</div>
        </>
    }
}

pub fn render_brokers_tab(ui: &Controls) -> Html {
    let add_button = ui.render_button("Add a broker", Command::AddBroker(Default::default()));
    let Some(cluster) = ui.world.cluster().replication() else {
        let note =
            "This run has no brokers, so nothing is copied and nothing fails. The first that you add holds it all.";
        return html! { <><p class="pl-faint">{ note }</p>{ add_button }</> };
    };
    let durability = cluster.durability[ui.form.focus().topic];
    let base = SetTopic { topic: ui.selected_name(Selector::Topic), ..SetTopic::default() };
    let set_min_isr = |count| Command::SetTopic(SetTopic { min_insync_replicas: Some(count), ..base.clone() });
    let toggle_unclean =
        Command::SetTopic(SetTopic { unclean_election: Some(!durability.unclean_election), ..base.clone() });
    let broker_buttons = (1..).zip(&cluster.brokers).flat_map(|(broker, &state)| {
        let (start, crash) =
            (Command::StartBroker(BrokerTarget { broker }), Command::CrashBroker(BrokerTarget { broker }));
        let stall = Command::StallBroker(BrokerTarget { broker });
        let crash_toggle = if state == BrokerState::Down { ("Start", start.clone()) } else { ("Crash", crash) };
        let stall_toggle = if state == BrokerState::Stalled { ("Heal", start) } else { ("Stall", stall) };
        [crash_toggle, stall_toggle]
            .map(|(verb, command)| ui.render_button(&format!("{verb} broker {broker}"), command))
    });
    html! {
        <>
            <p class="pl-label">{ "A stalled broker runs, but copies nothing" }</p>
            <div class="pl-pairs">{ for broker_buttons }</div>
            <div class="pl-pairs">
                { ui.render_menu("min.insync.replicas", durability.min_insync_replicas, &[(1, "1"), (2, "2"), (3, "3")], set_min_isr) }
                { add_button }
            </div>
            { ui.render_checkbox("Allow unclean elections", durability.unclean_election, toggle_unclean) }
        </>
    }
}
