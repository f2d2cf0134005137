//! The `incident` figure: the story in `web/content/scenarios/incident.json`, with two prompts of its own.

mod prompts;

use partition_lab_core::{Problem, Scenario};
use yew::{Callback, Html};

use crate::figure::{Attributes, EffectQueue, Figure, FigureKind, Method, Progress};
use crate::player::{self, Player, SceneSlots};

/// Returns the incident, with Vinted's counts.
pub fn scenario() -> Result<Scenario, Problem> {
    // The file is trusted, so this omits the field path tracking of `Scenario::from_json` from the bundle.
    serde_json::from_str(include_str!("../../../content/scenarios/incident.json"))
        .map_err(|error| Problem::new("", error))
}

pub(crate) const FIGURES: &[FigureKind] = &[FigureKind::new::<Incident>("incident", &player::ATTRIBUTES)];

struct Incident {
    player: Player,
    /// Which of the two lookups the reader has run.
    looked_up: [bool; 2],
    /// The position of the slider for the write rate.
    rate_index: u32,
}

enum Msg {
    Player(player::Msg),
    LookUp(usize),
    Rate(u32),
}

impl Figure for Incident {
    type Msg = Msg;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        Ok(Self {
            player: Player::open(scenario()?, attributes)?.with_scene(),
            looked_up: [false; 2],
            rate_index: prompts::DEFAULT_RATE_INDEX,
        })
    }

    fn inherit_state(&mut self, previous: &mut Self) {
        (self.looked_up, self.rate_index) = (previous.looked_up, previous.rate_index);
    }

    fn start(&mut self, effects: &mut EffectQueue) {
        self.player.start(effects);
    }

    fn update(&mut self, msg: Msg, effects: &mut EffectQueue) {
        match msg {
            Msg::Player(msg) => self.player.update(msg, effects),
            Msg::LookUp(index) => self.looked_up[index] = true,
            Msg::Rate(index) => self.rate_index = index,
        }
    }

    fn view(&self, dispatch: &Callback<Msg>) -> Html {
        let (player, mut slots) = (&self.player, SceneSlots::default());
        if player.shows("evidence") {
            slots.prompt = prompts::render_lookups(player.world(), self.looked_up, &dispatch.reform(Msg::LookUp));
            slots.is_outcome_withheld = self.looked_up != [true; 2];
        } else if player.shows("scale") {
            let partition_count = player.story().resize().to;
            slots.prompt = prompts::render_catch_up(partition_count, self.rate_index, &dispatch.reform(Msg::Rate));
        }
        player.render_scene(slots, &dispatch.reform(Msg::Player))
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        self.player.settings()
    }

    fn progress(&self) -> Option<Progress> {
        Some(self.player.progress())
    }

    fn call_method(&mut self, method: Method, argument: &str, _: &mut EffectQueue) -> Result<(), Problem> {
        self.player.call_method(method, argument)
    }

    fn tick_delay_ms(&self) -> Option<u32> {
        self.player.tick_delay_ms()
    }

    fn tick(&mut self, effects: &mut EffectQueue) {
        self.player.tick(effects);
    }
}
