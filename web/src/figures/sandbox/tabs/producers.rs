//! The Produce tab.

use partition_lab_core::kafka::Acks;
use partition_lab_core::scenario::{BatchTarget, ProducerSettings, RecordValue, Write};
use partition_lab_core::{Client, Command, Encoding};
use yew::{Html, html};

use super::METADATA_AGE_OPTIONS;
use crate::figures::sandbox::controls::Controls;
use crate::figures::sandbox::form::{Field, Selector};

const RECORD_FIELDS: &[Field] = &[Field::KEY, Field::VALUE];
const TRAFFIC_FIELDS: &[Field] = &[Field::RATE, Field::KEY_COUNT, Field::HOT_PERCENT, Field::SALT];

fn build_write(ui: &Controls) -> Write {
    let value = ui.form.text(Field::VALUE);
    Write {
        key: Some(ui.form.text(Field::KEY).into()),
        value: (!value.is_empty()).then(|| RecordValue(value.into())),
        topic: ui.selected_name(Selector::Topic),
        producer: ui.selected_name(Selector::Producer),
        ..Write::default()
    }
}

/// Builds a `setProducer` command for the selected producer, with the settings that `change` assigns.
fn build_set_producer(ui: &Controls, change: impl FnOnce(&mut ProducerSettings)) -> Command {
    let mut settings = ProducerSettings { name: ui.selected_name(Selector::Producer), ..ProducerSettings::default() };
    change(&mut settings);
    Command::SetProducer(settings.into())
}

fn render_metadata_age_menu(ui: &Controls, label: &str) -> Html {
    let current = ui.world.producers()[ui.form.selected_index(Selector::Producer)].metadata_max_age_ms;
    let set_age = |age_ms| build_set_producer(ui, |settings| settings.metadata_max_age_ms = Some(age_ms));
    ui.render_menu(label, current, METADATA_AGE_OPTIONS, set_age)
}

pub fn render_fixed_tab(ui: &Controls) -> Html {
    let (producer, write) = (&ui.world.producers()[ui.form.selected_index(Selector::Producer)], build_write(ui));
    let encodings =
        [Encoding::String, Encoding::Int32, Encoding::Int64, Encoding::AvroString(1), Encoding::AvroString(2)];
    let set_client = |client| build_set_producer(ui, |settings| settings.client = Some(client));
    let set_encoding = |encoding| build_set_producer(ui, |settings| settings.encoding = Some(encoding));
    let set_acks = |acks| build_set_producer(ui, |settings| settings.acks = Some(acks));
    let set_skew =
        |behind_ms: u32| build_set_producer(ui, |settings| settings.clock_skew_ms = Some(-(behind_ms as i32)));
    let new_producer = ProducerSettings { name: Some(ui.form.text(Field::NAME).into()), ..ProducerSettings::default() };
    html! {
        <>
            { ui.render_selector("Producer", Selector::Producer) }
            <p class="pl-label">{ "One record" }</p>
            <div class="pl-pairs">{ ui.render_fields(RECORD_FIELDS) }</div>
            <div class="pl-actions">
                { ui.render_primary_button("Write", Command::Write(write.clone())) }
                { ui.render_button("No key", Command::Write(Write { key: None, entity: write.key.clone(), ..write.clone() })) }
                { ui.render_button("Delete", Command::Delete(Write { value: None, ..write.clone() })) }
                { ui.render_button("Poison", Command::Poison(write)) }
            </div>
            <p class="pl-label">{ "Traffic" }</p>
            <div class="pl-pairs">{ ui.render_fields(TRAFFIC_FIELDS) }</div>
            <div class="pl-actions">
                { ui.render_button("Send for 10 s", ui.form.build_traffic(ui.world, 10, false)) }
                { ui.render_button("The same, keyless", ui.form.build_traffic(ui.world, 10, true)) }
            </div>
            <details class="pl-more">
                <summary>{ "Client, encoding and acks" }</summary>
                <div class="pl-pairs">
                    { ui.render_menu("Client", producer.client, &Client::ALL.map(|client| (client, "")), set_client) }
                    { ui.render_menu("Key encoding", producer.encoding, &encodings.map(|encoding| (encoding, "")), set_encoding) }
                    { render_metadata_age_menu(ui, "Notices a resize") }
                    { ui.render_menu("acks", producer.acks, &[(Acks::All, "all"), (Acks::Leader, "1"), (Acks::None, "0")], set_acks) }
                    { ui.render_fields(&[Field::CLOCK_SKEW]) }
                    { ui.render_button("Set its clock", ui.form.parse_number(Field::CLOCK_SKEW).map(set_skew)) }
                    { ui.render_fields(&[Field::NAME]) }
                    { ui.render_button("Add a producer", Command::AddProducer(new_producer.into())) }
                </div>
            </details>
        </>
    }
}

pub fn render_elastic_tab(ui: &Controls) -> Html {
    let batches =
        BatchTarget { topic: ui.selected_name(Selector::Topic), producer: ui.selected_name(Selector::Producer) };
    html! {
        <>
            { ui.render_selector("Producer", Selector::Producer) }
            <div class="pl-pairs">{ ui.render_fields(RECORD_FIELDS) }{ ui.render_fields(TRAFFIC_FIELDS) }</div>
            <div class="pl-actions">
                { ui.render_primary_button("Write", Command::Write(build_write(ui))) }
                { ui.render_button("Delete", Command::Delete(Write { value: None, ..build_write(ui) })) }
                { ui.render_button("Send for 10 s", ui.form.build_traffic(ui.world, 10, false)) }
            </div>
            <p class="pl-label">{ "Its map and its batches" }</p>
            { render_metadata_age_menu(ui, "Fetches the map") }
            <div class="pl-actions">
                { ui.render_button("Hold in batches", Command::Hold(batches.clone())) }
                { ui.render_button("Flush", Command::Flush(batches)) }
            </div>
        </>
    }
}
