//! The controls that only the incident's steps have.

use partition_lab_core::World;
use partition_lab_core::analysis::catch_up::{VINTED_STORED_VERSION, compute_catch_up_seconds};
use partition_lab_core::format::{format_duration, format_thousands};
use partition_lab_core::template::{Facts, Resize};
use yew::{Callback, Html, html};

use crate::widgets::{render_slider, render_toggle_button};

/// Records per second, over the whole topic.
const RATES: [u32; 9] = [10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000];
pub const DEFAULT_RATE_INDEX: u32 = 4;

/// Renders two lookups for the followed key: its newest offset in Kafka, and its version in the index.
pub fn render_lookups(world: &World, looked_up: [bool; 2], on_lookup: &Callback<usize>) -> Html {
    let facts = Facts::new(world, Resize::from_world(world), None);
    let lookups = [("Ask Kafka", "Newest offset", "offset"), ("Ask the index", "Stored version", "storedVersion")];
    html! {
        <div class="pl-choices" role="group" aria-label="Lookups">
            for (index, (action, label, fact)) in lookups.into_iter().enumerate() {
                { render_toggle_button(
                    &facts.get(fact).ok().filter(|_| looked_up[index]).map_or(action.into(), |value| format!("{label}: {value}")),
                    looked_up[index],
                    on_lookup.reform(move |()| index),
                ) }
            }
        </div>
    }
}

/// Renders how long an empty partition would take to reach the version that Vinted had stored.
pub fn render_catch_up(partition_count: u32, rate_index: u32, on_select_rate: &Callback<u32>) -> Html {
    let rate = RATES[rate_index as usize];
    let seconds = compute_catch_up_seconds(VINTED_STORED_VERSION, 0, rate.into(), partition_count);
    let label =
        format!("Vinted’s gap of {}, at {} writes/s:", format_thousands(VINTED_STORED_VERSION), format_thousands(rate));
    let duration = seconds.map(format_duration).unwrap_or_default();
    html! { <div class="pl-catch-up">{ render_slider(&label, (0, RATES.len() as u32 - 1), rate_index, &duration, on_select_rate) }</div> }
}
