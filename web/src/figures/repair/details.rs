//! The mechanism, cost, setting and version conflicts of a fix, which both figures show.

use partition_lab_core::experiment::{Fix, TrialScore};
use partition_lab_core::format::{format_count, format_thousands};
use yew::{Html, html};

use super::content::get_fix_text;

pub(super) fn render_fix_details(fix: Fix, score: &TrialScore) -> Html {
    let (text, TrialScore { metrics, filler_count, .. }) = (get_fix_text(fix), *score);
    let filler = (filler_count > 0)
        .then(|| format!(" This run needed {}.", format_count(filler_count, "filler record", "filler records")));
    let render_conflicts = |count: u64, description: &str| {
        (count > 0).then(|| html! { <p>{ format!("{} {description}.", format_thousands(count)) }</p> })
    };
    html! {
        <dl class="pl-small-print">
            <dt>{ "Mechanism" }</dt>
            <dd>{ &text.catch }</dd>
            <dt>{ "Cost" }</dt>
            <dd>{ &text.cost }{ filler }</dd>
            <dt>{ "Setting" }</dt>
            <dd>if let Some(setting) = &text.setting { <code>{ setting }</code> }{ " " }{ &text.setting_note }</dd>
            <dt>{ "Conflicts" }</dt>
            <dd>
                { (metrics.conflicts() == 0).then_some("None.") }
                { render_conflicts(metrics.harmful_conflicts, "harmful: the rejected write was newer than the stored one") }
                { render_conflicts(metrics.harmless_conflicts(), "harmless: the rejected write brought nothing new") }
            </dd>
        </dl>
    }
}
