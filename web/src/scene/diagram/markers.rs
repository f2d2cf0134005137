//! One element for each record in flight. `static/element/motion.js` moves it between the anchors that it names.

use partition_lab_core::scene::{Content, RecordLocation, RecordTransition, TransitionKind};
use yew::{Html, html};

use super::Diagram;
use super::labels::{format_content, format_version, get_key_hue, render_key_shape};
use super::topics::format_column_anchor;

/// A marker is rendered this long before it starts, so that it starts on time between two ticks.
const LOOKAHEAD_MS: u32 = 250;

impl Diagram<'_> {
    pub(super) fn render_markers(&self) -> Html {
        let transitions = self.playback.list_transitions(self.time_ms..self.time_ms + LOOKAHEAD_MS);
        let is_labelled = self.is_about_followed_key();
        let markers = transitions.filter_map(|(index, transition)| self.render_marker(index, transition, is_labelled));
        html! { <div class="pl-markers" aria-hidden="true">{ for markers }</div> }
    }

    fn render_marker(&self, index: usize, transition: &RecordTransition, is_labelled: bool) -> Option<Html> {
        let to_anchor = |location: RecordLocation| format_column_anchor(location.topic, location.partition);
        let document = format!("document-{}", transition.key);
        let is_tombstone = transition.content == Content::Deleted;
        let value = match &transition.content {
            Content::Deleted => "delete",
            content if is_labelled => format_content(content),
            _ => "",
        };
        let (motion, from, to, label) = match transition.kind {
            TransitionKind::Produce { producer, location } => {
                ("produce", format!("producer-{producer}"), to_anchor(location), value.into())
            }
            TransitionKind::Deliver { location, version } => {
                let separator = if value.is_empty() || version.is_none() { "" } else { " · " };
                let label = format!("{value}{separator}{}", version.map(format_version).unwrap_or_default());
                ("deliver", location.map_or("producer-0".into(), to_anchor), document, label)
            }
            TransitionKind::Reject { version, stored_version } => {
                let label = format!("{} ≤ {}", format_version(version), format_version(stored_version));
                ("reject", document.clone(), document, label)
            }
            TransitionKind::Accept | TransitionKind::Consume { .. } => return None,
        };
        Some(html! {
            <span key={format!("{}-{index}", self.generation)} class="pl-marker" data-motion={motion} data-from={from} data-to={to}
                data-start={transition.start_ms.to_string()} data-duration={transition.duration_ms.to_string()}
                data-hue={get_key_hue(self.playback, transition.key)} data-label={label} data-tombstone={is_tombstone.then_some("")}>
                { render_key_shape(self.playback, transition.key) }
            </span>
        })
    }
}
