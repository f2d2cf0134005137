//! Inputs for the partition counts before and after a resize, and for the client.

use partition_lab_core::analysis::Remap;
use partition_lab_core::experiment::check_growth;
use partition_lab_core::format::format_thousands;
use partition_lab_core::input::parse_partition_count;
use partition_lab_core::limits::Limit;
use partition_lab_core::{Client, Problem};
use yew::{Callback, Html, html};

use super::{DebouncedError, render_range_input, render_select, render_text_field, render_toggle_button};
use crate::figure::Attributes;

/// The slider has a stop at every count up to this value, then at each of `SPARSE_STOPS`.
const MAX_DENSE_STOP: u32 = 48;
const SPARSE_STOPS: [u32; 18] =
    [50, 60, 64, 72, 96, 100, 120, 128, 200, 256, 500, 512, 1000, 1024, 2000, 5000, 9999, 10_000];

/// A figure's default counts and their constraints.
#[derive(Clone, Copy)]
pub struct CountRules {
    pub default: (u32, u32),
    pub limit: Limit,
    /// Whether `to` must exceed `from`.
    pub must_grow: bool,
}

impl CountRules {
    fn validate(self, from: u32, to: u32) -> Result<(u32, u32), Problem> {
        if self.must_grow { check_growth(from, to, self.limit) } else { Remap::check_counts(from, to) }
            .map(|()| (from, to))
    }
}

pub enum Msg {
    /// The slider's index (0 for `from`, 1 for `to`) and its new count.
    Slide(usize, u32),
    /// The texts of the `from` and `to` fields.
    SetTexts([String; 2]),
    /// The typed text is complete.
    Commit,
    SelectClient(String),
}

/// `from` and `to` hold the values of `texts` or, while those are invalid, `committed`.
pub struct Counts {
    pub from: u32,
    pub to: u32,
    pub client: Client,
    rules: CountRules,
    texts: [String; 2],
    /// The counts before the text that is being typed.
    committed: (u32, u32),
    error: DebouncedError,
}

impl Counts {
    /// Reads the attributes `from`, `to` and `client`.
    pub fn open(attributes: &Attributes, rules: CountRules) -> Self {
        let client = attributes.parse_value("client").unwrap_or_default();
        let from = attributes.parse_partition_count("from", rules.limit).unwrap_or(rules.default.0);
        let default_to = if rules.must_grow { rules.default.1.max(from + 1) } else { rules.default.1 };
        let to = attributes.parse_partition_count("to", rules.limit).unwrap_or(default_to);
        let (from, to) = attributes.ok_or_report(rules.validate(from, to)).unwrap_or(rules.default);
        Self {
            from,
            to,
            client,
            rules,
            texts: [from.to_string(), to.to_string()],
            committed: (from, to),
            error: DebouncedError::default(),
        }
    }

    fn set_counts(&mut self, from: u32, to: u32) {
        (self.from, self.to, self.texts) = (from, to, [from.to_string(), to.to_string()]);
        self.error.set(None);
    }

    fn set_texts(&mut self, texts: [String; 2]) {
        let limit = self.rules.limit;
        let from = parse_partition_count("from", &texts[0], limit);
        match from.and_then(|from| self.rules.validate(from, parse_partition_count("to", &texts[1], limit)?)) {
            Ok((from, to)) => self.set_counts(from, to),
            Err(problem) => {
                (self.from, self.to) = self.committed;
                let label = if problem.path == "from" { "Before" } else { "After" };
                self.error.set(Some(problem.with_path(label)));
            }
        }
        // More digits cannot fix a count above the limit, so skip the debounce.
        if texts.iter().any(|text| text.trim().parse().is_ok_and(|count: u64| count > limit.max)) {
            self.error.show();
        }
        self.texts = texts;
    }

    pub fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let has_changed = (self.from, self.to) != self.rules.default;
        vec![
            ("from", has_changed.then(|| self.from.to_string())),
            ("to", has_changed.then(|| self.to.to_string())),
            ("client", (self.client != Client::default()).then(|| self.client.name().into())),
        ]
    }

    /// Returns whether the counts or the client changed.
    pub fn update(&mut self, msg: Msg) -> bool {
        let previous = (self.from, self.to, self.client);
        match msg {
            Msg::SelectClient(name) => self.client = name.parse().unwrap_or_default(),
            // Adjust the other count to keep `to > from`.
            Msg::Slide(0, from) if self.rules.must_grow => {
                let from = from.min(self.rules.limit.max as u32 - 1);
                self.set_counts(from, self.to.max(from + 1));
            }
            Msg::Slide(_, to) if self.rules.must_grow => self.set_counts(self.from.min(to.max(2) - 1), to.max(2)),
            Msg::Slide(0, from) => self.set_counts(from, self.to),
            Msg::Slide(_, to) => self.set_counts(self.from, to),
            Msg::SetTexts(texts) => self.set_texts(texts),
            Msg::Commit => self.committed = (self.from, self.to),
        }
        previous != (self.from, self.to, self.client)
    }

    /// Returns the delay in ms until [`tick`](Self::tick) shows a pending validation error.
    pub fn tick_delay_ms(&self) -> Option<u32> {
        self.error.tick_delay_ms()
    }

    pub fn tick(&mut self) {
        self.error.show();
    }

    pub fn render(&self, dispatch: &Callback<Msg>) -> Html {
        let max = self.rules.limit.max as u32;
        let list_stops = move || (1..=MAX_DENSE_STOP).chain(SPARSE_STOPS).filter(move |&stop| stop <= max);
        let render_count = |index: usize, count: u32, field_label, slider_label| {
            let texts = self.texts.clone();
            let on_input = dispatch.reform(move |text| {
                let mut texts = texts.clone();
                texts[index] = text;
                Msg::SetTexts(texts)
            });
            let on_slide =
                dispatch.reform(move |stop: u32| Msg::Slide(index, list_stops().nth(stop as usize - 1).unwrap_or(max)));
            let bounds = (1, list_stops().count() as u32);
            let stop_number = list_stops().filter(|&stop| stop <= count).count() as u32;
            html! {
                <div class="pl-count">
                    { render_text_field(field_label, &self.texts[index], true, on_input) }
                    { render_range_input(Some(slider_label), bounds, stop_number, &format_thousands(count), &on_slide) }
                </div>
            }
        };
        html! {
            <div class="pl-counts pl-optional" onchange={dispatch.reform(|_| Msg::Commit)}>
                { render_count(0, self.from, "Before", "Partitions before") }
                { render_count(1, self.to, "After", "Partitions after") }
                <div class="pl-counts-error">{ self.error.render() }</div>
            </div>
        }
    }

    pub fn render_presets(&self, dispatch: &Callback<Msg>) -> Html {
        let buttons = render_resize_presets([&self.texts[0], &self.texts[1]], &dispatch.reform(Msg::SetTexts));
        html! { <div class="pl-presets pl-optional" onclick={dispatch.reform(|_| Msg::Commit)}>{ buttons }</div> }
    }

    pub fn render_client_menu(&self, dispatch: &Callback<Msg>) -> Html {
        render_client_select(self.client.name(), dispatch.reform(Msg::SelectClient))
    }
}

/// Renders a button for each typical resize: a multiple, a doubling, and one more partition of few and of many.
pub(crate) fn render_resize_presets(current: [&str; 2], on_select: &Callback<[String; 2]>) -> Html {
    let render_preset = |counts @ [from, to]: [&'static str; 2]| {
        let on_click = on_select.reform(move |()| counts.map(String::from));
        render_toggle_button(&format!("{from} → {to}"), current == counts, on_click)
    };
    [["6", "24"], ["6", "12"], ["6", "7"], ["24", "25"]].into_iter().map(render_preset).collect()
}

pub(crate) fn render_client_select(selected_name: &str, on_change: Callback<String>) -> Html {
    render_select("Client", &Client::ALL.map(|client| (client.name(), client.label())), selected_name, on_change)
}
