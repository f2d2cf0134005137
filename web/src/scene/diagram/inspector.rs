//! The details of the entity that the reader has selected.

use partition_lab_core::format::{format_thousands, truncate_text};
use partition_lab_core::sink::Version;
use yew::{Html, html};

use super::Diagram;
use super::labels::format_content;
use crate::widgets::render_select;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Producer,
    /// The indices of a topic and of one of its partitions.
    Partition(usize, usize),
    /// An index into the drawn keys.
    Key(usize),
    /// The drawer of the figure's own settings.
    Settings,
}

/// Renders a picker of `names`, and the `facts` of the one at `index`.
fn render_details(
    diagram: &Diagram,
    (label, names, index): (&str, Vec<String>, usize),
    to_selection: impl Fn(usize) -> Selection + 'static,
    facts: &[(&str, Option<String>)],
) -> Html {
    let values: Vec<_> = (0..names.len()).map(|index| index.to_string()).collect();
    let options: Vec<_> = values.iter().zip(&names).map(|(value, name)| (&**value, &**name)).collect();
    let on_change = diagram.on_select.reform(move |value: String| to_selection(value.parse().unwrap_or(0)));
    html! {
        <>
            { render_select(label, &options, &values[index], on_change) }
            <dl>for (name, value) in facts { if let Some(value) = value { <dt>{ *name }</dt><dd>{ value }</dd> } }</dl>
        </>
    }
}

pub fn render_key_details(diagram: &Diagram, index: usize) -> Option<Html> {
    let keys = diagram.playback.keys();
    let (key, document) = (keys.get(index)?, diagram.model.index.as_ref()?.documents.get(index)?);
    let bytes: Vec<_> = key.bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let delivery = diagram.model.index.as_ref()?.followed_delivery.filter(|_| key.is_followed);
    let facts = [
        ("Bytes", Some(truncate_text(&bytes.join(" ")))),
        ("Hash", key.hash.map(format_thousands)),
        ("Partition", key.partitions.map(|(before, after)| format!("P{before} before the resize, P{after} after"))),
        ("Database", Some(format_content(&document.source_content).into())),
        ("Index", Some(format_content(&document.content).into())),
        ("Version", document.version.map(Version::format_with_epoch)),
        ("Error 409", delivery.and_then(|delivery| delivery.response.format_conflict(&key.name, &delivery.request))),
    ];
    let names = keys.iter().map(|key| truncate_text(&key.name)).collect();
    Some(render_details(diagram, ("Key", names, index), Selection::Key, &facts))
}

pub fn render_partition_details(diagram: &Diagram, topic: usize, index: usize) -> Option<Html> {
    let partitions = &diagram.model.topics.get(topic)?.partitions;
    let partition = partitions.get(index)?;
    let facts = [
        ("Next offset", Some(format_thousands(partition.end_offset))),
        ("Records kept", Some(format_thousands(partition.record_count))),
        ("Lag", Some(format_thousands(partition.sink_lag))),
    ];
    let names = (0..partitions.len()).map(|index| format!("P{index}")).collect();
    Some(render_details(diagram, ("Partition", names, index), move |index| Selection::Partition(topic, index), &facts))
}
