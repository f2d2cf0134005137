//! The index as a grid of documents, and the dashboard beneath it.

use partition_lab_core::format::format_thousands;
use partition_lab_core::scene::{DocumentModel, IndexModel, TransitionKind};
use partition_lab_core::simulation::Health;
use partition_lab_core::sink::{IndexOutcome, VersionSource, VersionType};
use partition_lab_core::template::Tone;
use yew::{Html, html};

use super::labels::{format_content, format_version, render_key_shape};
use super::{Diagram, Selection};
use crate::scene::format_health_kind;

/// The time for which a document is lit after it accepts a write.
const HIGHLIGHT_MS: u32 = 600;

fn describe_rule(index: &IndexModel) -> String {
    let version = match index.version_source {
        VersionSource::None => return "takes every write".into(),
        VersionSource::Offset => "offset",
        VersionSource::Revision => "row version",
        VersionSource::Sequence => "log position",
        VersionSource::Timestamp => "timestamp",
        VersionSource::ProducerEpoch | VersionSource::SinkEpoch => "epoch:offset",
    };
    let comparison = if index.version_type == VersionType::External { "only a higher" } else { "an equal or higher" };
    format!("takes {comparison} {version}")
}

fn render_status(text: String, tone: Tone) -> Html {
    html! { <span class="pl-tone" data-tone={tone.name()}>{ text }</span> }
}

impl Diagram<'_> {
    pub(super) fn render_index(&self, index: &IndexModel) -> Html {
        let [wrong, rows] = [index.wrong_count, index.row_count].map(format_thousands);
        let is_rule_changed = (index.version_source, index.version_type) != Default::default();
        let select_tone = |is_healthy, otherwise| if is_healthy { Tone::Accepted } else { otherwise };
        let error = self.playback.keys().first().zip(index.followed_delivery).filter(|_| self.shows("error"));
        let error = error.and_then(|(key, delivery)| delivery.response.format_conflict(&key.name, &delivery.request));
        html! {
            <>
                <div class="pl-index" data-part="search">
                    <p><b>{ &index.name }</b><span data-changed={is_rule_changed.then_some("")}>{ describe_rule(index) }</span>{ self.render_comparison(index) }</p>
                    <button type="button" class="pl-documents" title={format!("Inspect the keys in {}", index.name)}
                        onclick={self.select_on_click(0, Selection::Key)}>
                        for (key, document) in index.documents.iter().enumerate() { { self.render_document(key, document) } }
                    </button>
                </div>
                <p class="pl-monitor">
                    <span class="pl-metrics">
                        { "Dashboard" }
                        { render_status(format!("lag {}", format_thousands(index.lag)), select_tone(index.is_keeping_up, Tone::Plain)) }
                        { render_status(format!("errors {}", index.failed_write_count), select_tone(index.failed_write_count == 0, Tone::Rejected)) }
                    </span>
                    <span class="pl-wrong-count">
                        { render_status(format!("{wrong} of {rows} wrong"), select_tone(index.wrong_count == 0, Tone::Rejected)) }
                    </span>
                </p>
                if let Some(error) = error { <p class="pl-response" data-part="rejected"><b>{ "409 " }</b>{ error }</p> }
            </>
        }
    }

    /// Renders the index's decision on the followed key's request, once this step has delivered one.
    fn render_comparison(&self, index: &IndexModel) -> Option<Html> {
        let delivery_before = self.playback.bounds()[0].index.as_ref().and_then(|index| index.followed_delivery);
        let delivery = index.followed_delivery.filter(|&delivery| Some(delivery) != delivery_before)?;
        let (version, (stored_version, _)) = (delivery.request.version?, delivery.response.before.stored()?);
        let (operator, outcome, tone) = match delivery.response.outcome {
            IndexOutcome::Conflict => ("≤", "rejected", Tone::Rejected),
            _ if version > stored_version => (">", "accepted", Tone::Accepted),
            _ => ("=", "accepted", Tone::Accepted),
        };
        let text = format!("{} {operator} {} {outcome}", format_version(version), format_version(stored_version));
        (!self.shows("live") && !self.shows("unexplained")).then(|| {
            html! { <span class="pl-comparison" data-part={tone.name()}>{ render_key_shape(self.playback, 0) }{ render_status(text, tone) }</span> }
        })
    }

    fn render_document(&self, key: usize, document: &DocumentModel) -> Html {
        let scene_key = &self.playback.keys()[key];
        let is_lit = self.playback.list_transitions(self.time_ms..self.time_ms + 1).any(|(_, transition)| {
            (transition.key, transition.kind) == (key, TransitionKind::Accept)
                && self.time_ms < transition.start_ms + HIGHLIGHT_MS
        });
        let (prefix, detail) = match (document.health, scene_key.partitions.filter(|_| self.shows("moved"))) {
            (_, Some((before, after))) if before != after => ("", format!("P{before}→{after}")),
            (_, Some(_)) => ("", "stays".into()),
            // Two revisions may have the same generated price.
            (Some(Health::Stale), _) if document.content == document.source_content => ("", "older".into()),
            (Some(Health::Stale | Health::Missing), _) => ("really", format_content(&document.source_content).into()),
            (Some(Health::Ghost), _) => ("really", "gone".into()),
            _ => ("holds", document.version.map(format_version).unwrap_or_default()),
        };
        html! {
            <span class="pl-document" aria-hidden="true" data-index={key.to_string()} data-anchor={format!("document-{key}")}
                data-kind={document.health.map_or("pending", format_health_kind)} data-lit={is_lit.then_some("")}
                data-part={scene_key.is_followed.then_some("followed")} data-moved={scene_key.is_moved().then_some("")}>
                <b>{ render_key_shape(self.playback, key) }<span>{ format_content(&document.content) }</span></b>
                <span data-prefix={(!detail.is_empty()).then_some(prefix)}>{ detail }</span>
            </span>
        }
    }
}
