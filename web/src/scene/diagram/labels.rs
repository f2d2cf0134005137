//! The shapes and texts that the parts of the diagram share.

use partition_lab_core::format::{format_count, format_thousands};
use partition_lab_core::scene::{Content, Playback, SceneModel};
use partition_lab_core::sink::Version;
use yew::{Html, html};

const SHAPES: [&str; 6] = ["circle", "triangle", "square", "star", "plus", "wedge"];
const HUES: [&str; 4] = ["violet", "amber", "teal", "pink"];

/// Returns the `data-hue` of a key. Together with its shape it is unique among the drawn keys.
pub(super) fn get_key_hue(playback: &Playback, key: usize) -> &'static str {
    if playback.keys()[key].is_followed { "followed" } else { HUES[(key + key / 12) % HUES.len()] }
}

pub(super) fn render_key_shape(playback: &Playback, key: usize) -> Html {
    let shape = if playback.keys()[key].is_followed { "diamond" } else { SHAPES[key % SHAPES.len()] };
    html! { <i class="pl-shape" data-shape={shape} data-hue={get_key_hue(playback, key)} /> }
}

pub(super) fn format_content(content: &Content) -> &str {
    match content {
        Content::Absent => "–",
        Content::Value(value) => value,
        Content::Deleted => "deleted",
    }
}

/// Formats a version to fit a marker: `587`, `1:23` for epoch 1 and offset 23, or the last digits of a timestamp.
pub(super) fn format_version(version: Version) -> String {
    match version.split_epoch() {
        (0, number @ ..1_000_000_000) => number.to_string(),
        (0, number) => format!("…{:06}", number % 1_000_000),
        (epoch, offset) => format!("{epoch}:{offset}"),
    }
}

/// Returns the text alternative of the diagram.
pub(super) fn describe_model(model: &SceneModel) -> String {
    let mut text = String::new();
    for topic in &model.topics {
        let offsets = || topic.partitions.iter().map(|partition| partition.end_offset);
        let (count, [min, max]) =
            (topic.partitions.len() as u64, [offsets().min(), offsets().max()].map(Option::unwrap_or_default));
        let partitions = format_count(count, "partition", "partitions");
        text += &format!("The topic {} has {partitions}, with end offsets from {min} to {max}. ", topic.name);
    }
    if let Some(index) = &model.index {
        let [wrong, rows] = [index.wrong_count, index.row_count].map(format_thousands);
        text += &format!("{}: {wrong} of {rows} wrong, with a lag of {}.", index.name, index.lag);
    }
    text
}
