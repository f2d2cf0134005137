//! The layout of a story that draws the scene: caption, diagram, settings and transport.

use partition_lab_core::analysis::movement::MovementShares;
use partition_lab_core::format::compute_percent;
use partition_lab_core::template::Resize;
use yew::{Callback, Html, KeyboardEvent, html};

use super::{Msg, Player};
use crate::figure::Effect;
use crate::scene::diagram::{Diagram, Selection, render_key_details, render_partition_details};
use crate::widgets::{Navigation, render_button, render_styled_button};

/// What the figure that owns a [`Player`] adds to its scene.
#[derive(Default)]
pub struct SceneSlots {
    /// Controls under the caption.
    pub prompt: Html,
    /// Whether to keep the step's intro until the reader has acted on `prompt`.
    pub is_outcome_withheld: bool,
    /// Replaces the diagram.
    pub summary: Option<Html>,
    /// Replaces the fields that change the counts and the key.
    pub fields: Option<Html>,
    /// Replaces the choice of the producer's client.
    pub client_select: Option<Html>,
    /// More content for the drawer.
    pub drawer: Html,
}

impl Player {
    /// Renders nothing unless the player was built [`with_scene`](Self::with_scene).
    pub fn render_scene(&self, slots: SceneSlots, dispatch: &Callback<Msg>) -> Html {
        let Some(animation) = &self.animation else { return Html::default() };
        let diagram = Diagram {
            playback: &animation.playback,
            model: animation.playback.sample(animation.time_ms),
            time_ms: animation.time_ms,
            is_running: animation.is_running(),
            generation: animation.generation,
            show: &self.story.scenario().steps[self.step_index()].show,
            on_select: dispatch.reform(|selection| Msg::Select(Some(selection))),
        };
        let inspector =
            self.selection.and_then(|selection| self.render_inspector(selection, &diagram, &slots, dispatch));
        let return_button = self.return_index.map(|index| {
            let label = format!("Return to step {}", index - self.controls.first + 1);
            render_button(&label, dispatch.reform(move |()| Msg::Navigate(Navigation::Seek(index))))
        });
        let is_outcome_visible = !slots.is_outcome_withheld && animation.time_ms >= animation.playback.outcome_ms();
        let content = html! {
            <>
                { self.render_words(is_outcome_visible, return_button.unwrap_or(slots.prompt), dispatch) }
                <div class="pl-canvas">
                    { slots.summary.unwrap_or_else(|| diagram.render()) }
                    <div class="pl-overlay pl-optional">{ inspector }</div>
                </div>
                { slots.fields.unwrap_or_else(|| self.render_fields(dispatch)) }
                { self.render_transport(animation, dispatch) }
            </>
        };
        self.render_frame(content, dispatch)
    }

    /// Returns the resize of the current run, if the scenario has one.
    fn get_resize(&self) -> Option<Resize> {
        Some(self.story.resize()).filter(|resize| resize.to > resize.from)
    }

    fn render_fields(&self, dispatch: &Callback<Msg>) -> Html {
        // An earlier step may ask the reader to guess the share.
        let is_share_known = self.find_moved_step().is_none_or(|index| index <= self.step_index());
        let label =
            self.get_resize().filter(|_| is_share_known).map_or("Partition count".into(), |Resize { from, to }| {
                let shares = MovementShares::new(from, to);
                format!("{}% of keys move", compute_percent(shares.moved(), shares.whole))
            });
        self.form.render(self.get_resize(), &label, dispatch)
    }

    fn render_inspector(
        &self,
        selection: Selection,
        diagram: &Diagram,
        slots: &SceneSlots,
        dispatch: &Callback<Msg>,
    ) -> Option<Html> {
        let is_retargetable = slots.fields.is_none();
        let render_setter = |label, name, value: String| {
            is_retargetable
                .then(|| render_button(label, dispatch.reform(move |()| Msg::Set(vec![(name, value.clone())]))))
        };
        let client_select = slots.client_select.clone().unwrap_or_else(|| self.form.render_client_select(dispatch));
        let (name, details, actions) = match selection {
            Selection::Producer => ("Producer", client_select, None),
            Selection::Key(index) => {
                let key = diagram
                    .playback
                    .keys()
                    .get(index)
                    .filter(|key| !key.is_followed && self.world.followed().is_some());
                let action = key.and_then(|key| render_setter("Follow this key", "key", key.name.clone()));
                ("Key", render_key_details(diagram, index)?, action)
            }
            Selection::Partition(topic, index) => {
                let (Resize { from, to }, count) =
                    (self.story.resize(), diagram.model.topics.get(topic)?.partitions.len() as u32);
                let name = if count == to && to > from { "to" } else { "from" };
                let is_possible =
                    u64::from(count) < partition_lab_core::limits::DRAWN_PARTITIONS.max && count + 1 != to;
                let action = render_setter("+ Add a partition", name, (count + 1).to_string())
                    .filter(|_| topic == 0 && is_possible);
                ("Partition", render_partition_details(diagram, topic, index)?, action)
            }
            Selection::Settings => (
                "Settings",
                html! { <>{ client_select }{ slots.drawer.clone() }</> },
                Some(self.render_drawer_buttons(is_retargetable, dispatch)),
            ),
        };
        let on_close = dispatch.reform(|()| Msg::Select(None));
        let onkeydown = on_close.filter_reform(|event: KeyboardEvent| (event.key() == "Escape").then_some(()));
        Some(html! {
            <div class="pl-inspector" role="dialog" aria-label={name} data-entity={name} tabindex="-1" data-focus="inspector"
                onkeydown={move |event| _ = onkeydown.emit(event)}>
                { details }
                <div class="pl-row">{ actions }{ render_styled_button("pl-button pl-primary", "Close", true, on_close) }</div>
            </div>
        })
    }

    fn render_drawer_buttons(&self, is_retargetable: bool, dispatch: &Callback<Msg>) -> Html {
        let file_name = format!("partition-lab-{}.png", self.progress().name);
        let on_save = dispatch.reform(move |()| Msg::Request(Effect::SavePicture { file_name: file_name.clone() }));
        html! {
            <>
                if is_retargetable {
                    { self.get_resize().map(|_| self.form.render_presets(dispatch)) }
                    { render_button("Reset", dispatch.reform(|()| Msg::Reset)) }
                }
                { render_button("Start again", dispatch.reform(|()| Msg::Navigate(Navigation::Seek(0)))) }
                { render_button("Save this step as a picture", on_save) }
                { render_styled_button("pl-button pl-narrow-only", "Full screen", true, dispatch.reform(|()| Msg::Request(Effect::ToggleFullScreen))) }
            </>
        }
    }
}
