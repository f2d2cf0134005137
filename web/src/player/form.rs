//! The fields that rerun a story with other counts, another client or another key.

use partition_lab_core::limits::DRAWN_PARTITIONS;
use partition_lab_core::story::Retarget;
use partition_lab_core::template::Resize;
use partition_lab_core::{Problem, Scenario};
use yew::{Callback, Html, InputEvent, html};

use super::{Msg, read_retarget};
use crate::browser::read_clock_ms;
use crate::figure::Attributes;
use crate::widgets::counts::{render_client_select, render_resize_presets};
use crate::widgets::{read_input_value, render_alert, render_range_input};

/// Typed text is applied on Enter or blur, or after this long without a key press.
const DEBOUNCE_MS: f64 = 1400.0;

/// The slider reaches at least this count.
const MIN_SLIDER_END: u32 = 48;

const LABELS: [(&str, &str); 3] = [("from", "From partitions"), ("to", "To partitions"), ("key", "Key to follow")];

pub(super) struct RetargetForm {
    /// The text of each field, which may be invalid.
    texts: Attributes,
    /// The page's clock at which the typed text is applied.
    deadline_ms: Option<f64>,
    problem: Option<Problem>,
}

impl RetargetForm {
    pub fn from_scenario(scenario: &Scenario) -> Self {
        let (Resize { from, to }, mut texts) = (Resize::from_scenario(scenario), Attributes::default());
        let client = scenario.producers.iter().flatten().next().map_or(scenario.client, |producer| producer.client);
        texts.set("from", Some(&from.to_string()));
        texts.set("to", Some(&to.to_string()));
        texts.set("client", Some(client.unwrap_or_default().name()));
        texts.set("key", scenario.follow.as_deref());
        Self { texts, deadline_ms: None, problem: None }
    }

    pub fn set_text(&mut self, name: &str, text: &str) {
        self.texts.set(name, Some(text));
        (self.deadline_ms, self.problem) = (Some(read_clock_ms() + DEBOUNCE_MS), None);
    }

    pub fn is_pending(&self) -> bool {
        self.deadline_ms.is_some()
    }

    pub fn is_due(&self) -> bool {
        self.deadline_ms.is_some_and(|deadline_ms| deadline_ms <= read_clock_ms())
    }

    /// Returns the fields that differ from the `original` scenario.
    pub fn read_changes(&self, original: &Scenario) -> Result<Retarget, Problem> {
        let (mut changed, defaults) = (self.texts.clone(), Self::from_scenario(original).texts);
        for name in defaults.names().filter(|name| defaults.get(name) == self.texts.get(name)) {
            changed.set(name, None);
        }
        let retarget = read_retarget(&changed);
        changed.take_problems().pop().map_or(Ok(retarget), Err)
    }

    /// Records the result of applying the text. An error names its field by the label.
    pub fn set_result(&mut self, problem: Option<Problem>) {
        let relabel = |problem: Problem| match LABELS.iter().find(|(name, _)| *name == problem.path) {
            Some(&(_, label)) => problem.with_path(label),
            None => problem,
        };
        (self.deadline_ms, self.problem) = (None, problem.map(relabel));
    }

    fn get_text(&self, name: &str) -> &str {
        self.texts.get(name).unwrap_or_default()
    }

    /// `resize` is that of the current run, or `None` to omit the `to` field and the slider.
    pub fn render(&self, resize: Option<Resize>, slider_label: &str, dispatch: &Callback<Msg>) -> Html {
        let render_field = |(name, label): (&'static str, &'static str), short_label: &str| {
            let oninput = dispatch.reform(move |event: InputEvent| Msg::Type(name, read_input_value(&event)));
            html! {
                <label class="pl-field" data-field={name}>
                    <span>{ short_label }</span>
                    <input type="text" aria-label={label} inputmode={(name != "key").then_some("numeric")}
                        value={self.get_text(name).to_owned()} {oninput} onchange={dispatch.reform(|_| Msg::Commit)}
                        autocomplete="off" autocapitalize="off" spellcheck="false" />
                </label>
            }
        };
        let render_slider = |Resize { from, to }| {
            let limit = DRAWN_PARTITIONS.max as u32;
            let end = Some(MIN_SLIDER_END.max(from * 2)).filter(|&end| to <= end).unwrap_or(limit).min(limit);
            let slider = render_range_input(
                Some("Partitions after the resize"),
                (from + 1, end),
                to,
                &to.to_string(),
                &dispatch.reform(Msg::Slide),
            );
            html! { <><div class="pl-field"><span class="pl-moved-share">{ slider_label }</span>{ slider }</div>{ render_field(LABELS[1], "To") }</> }
        };
        html! {
            <div class="pl-retarget pl-optional">
                { if resize.is_some() { render_field(LABELS[0], "From") } else { render_field(("from", "Partitions"), "Partitions") } }
                { resize.map(render_slider) }
                { self.texts.get("key").map(|_| render_field(LABELS[2], LABELS[2].1)) }
                <div class="pl-form-error">{ self.problem.as_ref().map(render_alert) }</div>
            </div>
        }
    }

    pub fn render_client_select(&self, dispatch: &Callback<Msg>) -> Html {
        render_client_select(self.get_text("client"), dispatch.reform(|name| Msg::Set(vec![("client", name)])))
    }

    pub fn render_presets(&self, dispatch: &Callback<Msg>) -> Html {
        let on_select = dispatch.reform(|[from, to]: [String; 2]| Msg::Set(vec![("from", from), ("to", to)]));
        render_resize_presets([self.get_text("from"), self.get_text("to")], &on_select)
    }
}
