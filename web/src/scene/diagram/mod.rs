//! Lays out a [`SceneModel`] from top to bottom: producers, partitions, the index.
//!
//! A step's `show` list selects the emphasis: `log` opens the followed key's partition, `moved` draws every key in its
//! partition, `error` quotes the index's response, and `unexplained` hides the calculations.
//!
//! The content of each button is a graphic, not a label, so it is `aria-hidden` and `title` names the button.

mod index;
mod inspector;
mod labels;
mod markers;
mod topics;

use partition_lab_core::scene::{Playback, ProducerModel, SceneModel};
use web_sys::Element;
use yew::{Callback, Html, MouseEvent, TargetCast, html};

pub use self::inspector::{Selection, render_key_details, render_partition_details};
use self::labels::{describe_model, render_key_shape};

/// One frame of a step.
pub struct Diagram<'a> {
    pub playback: &'a Playback,
    pub model: SceneModel,
    pub time_ms: u32,
    pub is_running: bool,
    /// Changes whenever `playback` is replaced, so that no marker is reused.
    pub generation: u32,
    pub show: &'a [String],
    pub on_select: Callback<Selection>,
}

impl Diagram<'_> {
    pub fn render(&self) -> Html {
        let emphasis = self.show.join(" ");
        html! {
            <div class="pl-diagram" data-time={self.time_ms.to_string()} data-running={self.is_running.then_some("")}
                data-emphasis={emphasis} data-focused={self.is_about_followed_key().then_some("")}>
                <p class="pl-hidden">{ describe_model(self.playback.bounds()[1]) }</p>
                <div class="pl-producers" data-part="database">
                    for (index, producer) in self.model.producers.iter().enumerate().take(3) {
                        { self.render_producer(index, producer) }
                    }
                </div>
                { self.render_topics() }
                <div>{ self.model.index.as_ref().map(|index| self.render_index(index)) }</div>
                { self.render_markers() }
            </div>
        }
    }

    fn shows(&self, name: &str) -> bool {
        self.show.iter().any(|shown| shown == name)
    }

    /// Returns whether the step is about the followed key alone.
    fn is_about_followed_key(&self) -> bool {
        let (transitions, keys) = (self.playback.transitions(), self.playback.keys());
        let has_only_followed = transitions.iter().all(|transition| keys[transition.key].is_followed);
        self.shows("log") || has_only_followed && !transitions.is_empty()
    }

    /// Returns the click handler of a button that many entities share: it selects the `data-index` under the pointer.
    fn select_on_click(
        &self,
        default: usize,
        to_selection: impl Fn(usize) -> Selection + 'static,
    ) -> Callback<MouseEvent> {
        self.on_select.reform(move |event: MouseEvent| {
            let target = event.target_unchecked_into::<Element>().closest("[data-index]").ok().flatten();
            to_selection(target.and_then(|target| target.get_attribute("data-index")?.parse().ok()).unwrap_or(default))
        })
    }

    fn render_producer(&self, index: usize, producer: &ProducerModel) -> Html {
        let placement = producer.placement.filter(|_| !self.shows("unexplained"));
        let is_resized = self.model.topics[0].original_partition_count != producer.partition_count;
        html! {
            <button type="button" class="pl-producer" title={format!("{}: choose the client", producer.name)}
                onclick={self.on_select.reform(|_| Selection::Producer)}>
                <span aria-hidden="true" data-anchor={format!("producer-{index}")}>
                    <b>{ &producer.name }</b>
                    if let Some(placement) = placement {
                        <span>
                            { "hash(" }{ render_key_shape(self.playback, placement.key) }{ ") % " }
                            <b data-resized={is_resized.then_some("")}>{ producer.partition_count }</b>{ " = " }
                        </span>
                        <b>{ format!("P{}", placement.partition) }</b>
                    }
                </span>
            </button>
        }
    }
}
