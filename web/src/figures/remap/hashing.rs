//! The `hashing` figure: the incident under modulo, jump hashing and linear hashing.

use partition_lab_core::experiment::{HashScheme, HashSchemeResult, KEY_COUNT};
use partition_lab_core::format::{format_percent, format_thousands};
use partition_lab_core::template::Tone;
use partition_lab_core::{Problem, limits};
use yew::{Callback, Html, html};

use super::svg::{render_bars, render_legend_item, render_svg};
use crate::figure::{Attributes, EffectQueue, Figure};
use crate::widgets::counts::{CountRules, Counts};
use crate::widgets::{counts, render_bar, render_toned_text};

const COUNT_RULES: CountRules = CountRules { default: (6, 7), limit: limits::DRAWN_PARTITIONS, must_grow: true };

pub(super) struct HashingFigure {
    counts: Counts,
    /// Indexed by [`HashScheme`].
    results: Vec<HashSchemeResult>,
}

fn run_schemes(counts: &Counts) -> Result<Vec<HashSchemeResult>, Problem> {
    HashScheme::ALL.into_iter().map(|scheme| scheme.run_workload(counts.from, counts.to, counts.client)).collect()
}

impl HashingFigure {
    fn render_scheme(&self, scheme: HashScheme, max_key_count: u32) -> Html {
        let Counts { from, to, .. } = self.counts;
        let HashSchemeResult { key_counts, audit, .. } = &self.results[scheme as usize];
        let (numerator, denominator) = scheme.compute_moved_fraction(from, to);
        let render_layer = |fill, is_added: bool| {
            let to_span = |(partition, &count)| (0, if (partition >= from) == is_added { u64::from(count) } else { 0 });
            render_bars(fill, (0..).zip(key_counts).map(to_span), max_key_count.into())
        };
        let [min, max] =
            [key_counts.iter().min(), key_counts.iter().max()].map(|count| format_thousands(*count.unwrap_or(&0)));
        html! {
            <div>
                <b>{ scheme.label() }</b>
                <p class="pl-stat"><b>{ format_percent(numerator, denominator) }</b><span>{ "of keys move" }</span></p>
                { render_bar(numerator, denominator, Tone::Plain) }
                <p class="pl-stat pl-damage">
                    <b>{ format_thousands(audit.wrong_count()) }</b>
                    <span>{ format!("damaged, of {} documents", format_thousands(KEY_COUNT)) }</span>
                </p>
                { render_bar(audit.wrong_count().into(), KEY_COUNT.into(), Tone::Rejected) }
                { render_svg("pl-loads", key_counts.len(), [render_layer("stays", false), render_layer("added", true)]) }
                <p class="pl-stat"><span>{ format!("{min} to {max} keys in a partition") }</span></p>
            </div>
        }
    }

    fn render_summary(&self) -> Html {
        let (Counts { from, to, .. }, jump) = (&self.counts, &self.results[HashScheme::Jump as usize]);
        let comparison = if to.is_multiple_of(*from) {
            format!("{to} is a multiple of {from}, so jump hashing moves no fewer keys than modulo. It ")
        } else {
            "Jump hashing moves fewer keys, but only into empty partitions, so it ".into()
        };
        let [wrong, moved] = [jump.audit.wrong_count(), jump.moved_count].map(format_thousands);
        let damage = render_toned_text(&format!("damages {wrong} of the {moved} that move"), Tone::Rejected);
        html! { <p class="pl-reading pl-long" aria-live="polite">{ comparison }{ damage }{ "." }</p> }
    }
}

impl Figure for HashingFigure {
    type Msg = counts::Msg;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let counts = Counts::open(attributes, COUNT_RULES);
        Ok(Self { results: run_schemes(&counts)?, counts })
    }

    fn update(&mut self, message: counts::Msg, _: &mut EffectQueue) {
        if self.counts.update(message)
            && let Ok(results) = run_schemes(&self.counts)
        {
            self.results = results;
        }
    }

    fn view(&self, send: &Callback<counts::Msg>) -> Html {
        let max_key_count = self.results.iter().flat_map(|result| &result.key_counts).copied().max().unwrap_or(0);
        html! {
            <div class="pl-stack" role="group" aria-label="Three ways to place a key">
                <div class="pl-schemes">{ for HashScheme::ALL.map(|scheme| self.render_scheme(scheme, max_key_count)) }</div>
                <p class="pl-legend">{ render_legend_item("stays", "old partition") }{ render_legend_item("added", "new partition") }</p>
                { self.render_summary() }
                { self.counts.render(send) }
                { self.counts.render_presets(send) }
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        self.counts.settings()
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        self.counts.tick_delay_ms()
    }

    fn tick(&mut self, _: &mut EffectQueue) {
        self.counts.tick();
    }
}
