//! The cursor that selects where to split or merge. It is a range input, so it supports pointer, touch and arrow keys.

use partition_lab_core::Command;
use partition_lab_core::elastic::{Bounds, POINTS, RangeId};
use partition_lab_core::format::format_thousands;
use partition_lab_core::scene::ranges::list_commands_at;
use partition_lab_core::text::describe_command;
use yew::{Callback, Component, Context, Html, InputEvent, KeyboardEvent, Properties, html};

use super::shapes::{render_canvas, render_vertical_line};
use crate::widgets::{read_input_value, render_styled_button};

/// The cursor snaps to multiples of this many points.
const STEP_POINTS: u32 = 512;

#[derive(PartialEq, Properties)]
pub struct SplitCursorProps {
    /// `None` for the first elastic topic.
    pub topic: Option<String>,
    pub open_ranges: Vec<(RangeId, Bounds)>,
    /// The keys and ranges under the cursor.
    pub key_map: Html,
    pub on_command: Callback<Command>,
}

/// The position is component state, because it is not part of a run.
pub struct SplitCursor {
    point: u32,
}

/// Returns the label of the button that emits `command`.
pub fn format_command_label(command: &Command) -> String {
    match command {
        Command::Split(split) if let (Some(range), Some(point)) = (split.range, split.at) => {
            format!("Split {range} at {}", format_thousands(point))
        }
        _ => describe_command(command),
    }
}

impl Component for SplitCursor {
    type Message = u32;
    type Properties = SplitCursorProps;

    fn create(_: &Context<Self>) -> Self {
        Self { point: POINTS * 3 / 8 }
    }

    fn update(&mut self, _: &Context<Self>, point: u32) -> bool {
        self.point = point.min(POINTS - 1);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (SplitCursorProps { topic, open_ranges, key_map, on_command }, point) = (context.props(), self.point);
        let [split, merge] = list_commands_at(topic.as_deref(), open_ranges, point);
        let create_callback = |command: &Option<Command>| {
            command.clone().map_or_else(Callback::noop, |command| on_command.reform(move |()| command.clone()))
        };
        let render_button = |command: &Option<Command>, is_primary| {
            let class = if is_primary { "pl-button pl-primary" } else { "pl-button" };
            let label = command.as_ref().map_or("Nothing to merge".into(), format_command_label);
            render_styled_button(class, &label, command.is_some(), create_callback(command))
        };
        // Enter and a double click merge on a boundary, and split elsewhere.
        let is_on_boundary = open_ranges.iter().any(|(_, bounds)| bounds.lo == point) && merge.is_some();
        let on_default_action = create_callback(if is_on_boundary { &merge } else { &split });
        let ondblclick = on_default_action.reform(|_| ());
        let range = open_ranges.iter().find(|(_, bounds)| bounds.contains(point)).map_or(RangeId(0), |&(id, _)| id);
        let relation = if is_on_boundary { "at the start of" } else { "in" };
        let lines = vec![render_vertical_line("pl-edge", point, 4, 40), render_vertical_line("pl-grip", point, 40, 40)];
        html! {
            <>
                <div class="pl-cuts pl-optional">
                    { render_button(&split, !is_on_boundary) }{ render_button(&merge, is_on_boundary) }
                </div>
                <div class="pl-knife">
                    { key_map.clone() }
                    { render_canvas("pl-blade pl-optional", 44, lines) }
                    <input class="pl-optional" type="range" min="0" max={POINTS.to_string()} step={STEP_POINTS.to_string()}
                        value={point.to_string()} aria-label="Where to cut. Enter splits, or merges on a cut"
                        aria-valuetext={format!("{}, {relation} {range}", format_thousands(point))} {ondblclick}
                        oninput={context.link().callback(move |event: InputEvent| read_input_value(&event).parse().unwrap_or(point))}
                        onkeydown={move |event: KeyboardEvent| if event.key() == "Enter" { on_default_action.emit(()) }} />
                </div>
            </>
        }
    }
}
