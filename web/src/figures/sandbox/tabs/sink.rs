//! The Sink tab: the selected group's processor, and the search index.

use partition_lab_core::Command;
use partition_lab_core::consumer::{Group, OffsetReset, PoisonPolicy};
use partition_lab_core::kafka::ConsumeOrder;
use partition_lab_core::scenario::{Consume, SinkSettings};
use partition_lab_core::sink::{FoldBy, SinkKind, StateStoreKind, VersionSource};
use yew::{Html, html};

use super::consumers::{build_seek, build_set_group};
use crate::figures::sandbox::controls::Controls;
use crate::figures::sandbox::form::{Field, Selector};

pub fn render_tab(ui: &Controls) -> Html {
    use VersionSource::{Offset, ProducerEpoch, Revision, Sequence, Timestamp};
    let sources =
        [Offset, VersionSource::None, Revision, Sequence, Timestamp, ProducerEpoch].map(|source| (source, ""));
    let set_source =
        |source| Command::SetSink(SinkSettings { version_source: Some(source), ..Default::default() }.into());
    html! {
        <>
            { ui.group().map(|group| render_processor_controls(ui, group)) }
            if let Some(connector) = ui.world.sinks().first() {
                <p class="pl-label">{ "The search index" }</p>
                { ui.render_menu("Version", connector.version_source, &sources, set_source) }
                <div class="pl-actions">
                    { ui.render_button("Deliver", Command::drain()) }
                    { ui.render_button("Replay into it", [Command::Replay(Default::default()), Command::drain()]) }
                    { ui.render_button("New, empty index", Command::ReplaceIndex(Default::default())) }
                </div>
            }
        </>
    }
}

fn render_processor_controls(ui: &Controls, group: &Group) -> Html {
    let (processor, topics) = (&group.processor, ui.world.topics());
    let kinds = [(SinkKind::Fold, "latest state"), (SinkKind::Count, "a count"), (SinkKind::Join, "a join")];
    let kinds = if group.topics.len() == 2 { &kinds[..] } else { &kinds[..2] };
    let orders =
        [(FoldBy::Arrival, "last read"), (FoldBy::Timestamp, "timestamp"), (FoldBy::Version, "source version")];
    let stores = [
        (StateStoreKind::Shared, "one database"),
        (StateStoreKind::Local, "local memory"),
        (StateStoreKind::Checkpointed, "checkpoints"),
    ];
    let poison_policies = [(PoisonPolicy::Retry, "retried"), (PoisonPolicy::Quarantine, "quarantined")];
    let set_kind = |kind| build_set_group(ui, |settings| settings.sink = Some(kind));
    let set_order = |order| build_set_group(ui, |settings| settings.fold_by = Some(order));
    let set_store = |store| build_set_group(ui, |settings| settings.state = Some(store));
    let set_poison_policy = |policy| build_set_group(ui, |settings| settings.on_poison = Some(policy));
    let set_lateness = |lateness_ms| build_set_group(ui, |settings| settings.lateness_ms = Some(lateness_ms));
    let toggle_idempotent = build_set_group(ui, |settings| settings.idempotent = Some(!processor.idempotent));
    let toggle_buffer = build_set_group(ui, |settings| settings.buffer = Some(!processor.buffer));
    let join_newest = build_set_group(ui, |settings| {
        let names = [ui.selected_name(Selector::Topic), topics.last().map(|topic| topic.name.clone())];
        (settings.sink, settings.topics) = (Some(SinkKind::Join), names.into_iter().collect());
    });
    let consume =
        Consume { group: ui.selected_name(Selector::Group), order: Some(ConsumeOrder::Shuffled), ..Consume::default() };
    html! {
        <>
            <p class="pl-label">{ "What the group makes of its records" }</p>
            <div class="pl-pairs">
                { ui.render_menu("It keeps", processor.kind, kinds, set_kind) }
                { ui.render_menu("Latest means", processor.fold_by, &orders, set_order) }
                { ui.render_menu("State lives in", processor.store_kind, &stores, set_store) }
                { ui.render_menu("A poison record is", group.on_poison, &poison_policies, set_poison_policy) }
            </div>
            { ui.render_checkbox("Idempotent: skip repeats", processor.idempotent, toggle_idempotent) }
            if processor.kind == SinkKind::Join {
                { ui.render_checkbox("Buffer unmatched records", processor.buffer, toggle_buffer) }
                <div class="pl-pairs">
                    { ui.render_fields(&[Field::LATENESS]) }
                    { ui.render_button("Set lateness", ui.form.parse_number(Field::LATENESS).map(set_lateness)) }
                </div>
            }
            <div class="pl-actions">
                { ui.render_button("Empty it and replay", [build_seek(ui, OffsetReset::Earliest, true), Command::Consume(consume)]) }
                if processor.kind != SinkKind::Join && ui.form.focus().topic + 1 < topics.len() {
                    { ui.render_button("Join with the newest topic", join_newest) }
                }
            </div>
        </>
    }
}
