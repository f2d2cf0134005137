//! The `key` figure: one key's bytes, hash and partitions under every client.

use partition_lab_core::format::format_count;
use partition_lab_core::scene::placements::{ClientGroup, KeyPlacements};
use partition_lab_core::{Client, Encoding, Problem, limits};
use yew::{Callback, Html, html};

use crate::figure::{Attributes, EffectQueue, Figure};
use crate::widgets::counts::{CountRules, Counts};
use crate::widgets::{counts, render_alert, render_select, render_text_field};

const COUNT_RULES: CountRules = CountRules { default: (6, 24), limit: limits::PARTITIONS, must_grow: false };
/// Numeric, so that the integer encodings accept it too.
const DEFAULT_KEY: &str = "996229491";
const MAX_SHOWN_BYTES: usize = 48;
const ENCODING_OPTIONS: [(&str, &str); 7] = [
    ("string", "Text (UTF-8)"),
    ("int32", "32-bit integer"),
    ("int64", "64-bit integer"),
    ("avro-long:1", "Avro long, schema 1"),
    ("avro-long:2", "Avro long, schema 2"),
    ("avro-string:1", "Avro string, schema 1"),
    ("hex", "Bytes, in hexadecimal"),
];

pub(super) struct KeyFigure {
    counts: Counts,
    key: String,
    encoding: Encoding,
}

pub(super) enum KeyMessage {
    Counts(counts::Msg),
    SetKey(String),
    SetEncoding(String),
}

fn render_client_group(group: &ClientGroup) -> Html {
    let clients: Vec<_> = group.clients.iter().map(|client| client.label()).collect();
    let hash = group.hash_and_partitions.map_or_default(|[hash, ..]| format!(" {hash}"));
    let cells = match group.hash_and_partitions {
        Some([_, before, after]) => {
            let movement = if before == after { "stays" } else { "moves" };
            html! { <><td><b>{ before }</b></td><td data-fate={movement}><b>{ after }</b>{ " " }<small>{ movement }</small></td></> }
        }
        None => html! { <td colspan="2">{ "any: an empty key is not hashed" }</td> },
    };
    html! { <tr><th scope="row">{ group.hash_name }<code>{ hash }</code>{ " " }<small>{ clients.join(" · ") }</small></th>{ cells }</tr> }
}

fn render_placements(placements: &KeyPlacements, from: u32, to: u32) -> Html {
    let (bytes, client_count, moving_count) = (&placements.bytes, Client::ALL.len(), placements.count_moving_clients());
    let partitions = format_count(placements.count_distinct_partitions() as u64, "partition", "different partitions");
    let moving = if moving_count == client_count { "all".into() } else { moving_count.to_string() };
    let headers = ["Hash, and who uses it".into(), format!("% {from}"), format!("% {to}")];
    html! {
        <>
            <p class="pl-bytes">
                <span class="pl-label">{ format_count(bytes.len() as u64, "byte", "bytes") }</span>{ " " }
                for byte in bytes.iter().take(MAX_SHOWN_BYTES) { <code>{ format!("{byte:02x}") }</code>{ " " } }
                if bytes.len() > MAX_SHOWN_BYTES { { "…" } }
            </p>
            <table class="pl-table pl-clients">
                <thead><tr>for header in headers { <th scope="col">{ header }</th> }</tr></thead>
                <tbody>{ for placements.client_groups.iter().map(render_client_group) }</tbody>
            </table>
            <p class="pl-reading" aria-live="polite">
                { format!("{client_count} clients put this key in {partitions}. The new count moves it for {moving} of them.") }
            </p>
        </>
    }
}

impl Figure for KeyFigure {
    type Msg = KeyMessage;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let key = attributes.get("key").unwrap_or(DEFAULT_KEY).into();
        let encoding = attributes.parse_value("encoding").unwrap_or_default();
        Ok(Self { counts: Counts::open(attributes, COUNT_RULES), key, encoding })
    }

    fn update(&mut self, message: KeyMessage, _: &mut EffectQueue) {
        match message {
            KeyMessage::Counts(message) => _ = self.counts.update(message),
            KeyMessage::SetKey(key) => self.key = key,
            KeyMessage::SetEncoding(name) => self.encoding = name.parse().unwrap_or_default(),
        }
    }

    fn view(&self, send: &Callback<KeyMessage>) -> Html {
        let (Counts { from, to, .. }, encoding) = (&self.counts, self.encoding.to_string());
        let custom_option =
            ENCODING_OPTIONS.iter().all(|(name, _)| *name != encoding).then_some((&*encoding, &*encoding));
        let options: Vec<_> = ENCODING_OPTIONS.into_iter().chain(custom_option).collect();
        html! {
            <div class="pl-stack" role="group" aria-label="Key inspector">
                <div class="pl-fields pl-optional">
                    { render_text_field("Key", &self.key, false, send.reform(KeyMessage::SetKey)) }
                    { render_select("Encoding", &options, &encoding, send.reform(KeyMessage::SetEncoding)) }
                </div>
                { match KeyPlacements::new(&self.key, self.encoding, *from, *to) {
                    Ok(placements) => render_placements(&placements, *from, *to),
                    Err(problem) => render_alert(&problem),
                } }
                { self.counts.render(&send.reform(KeyMessage::Counts)) }
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let mut attributes = self.counts.settings();
        attributes.push(("key", (self.key != DEFAULT_KEY).then(|| self.key.clone())));
        attributes.push(("encoding", (self.encoding != Encoding::String).then(|| self.encoding.to_string())));
        attributes
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        self.counts.tick_delay_ms()
    }

    fn tick(&mut self, _: &mut EffectQueue) {
        self.counts.tick();
    }
}
