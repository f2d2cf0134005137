//! The `cards` figure: a card browser, and the Anki export.

use partition_lab_core::Problem;
use partition_lab_core::practice::{Card, Library, format_anki_export};
use yew::{Callback, Html, html};

use super::components::render_text;
use super::content::load_library;
use crate::figure::{Attributes, Effect, EffectQueue, Figure};
use crate::widgets::{render_button, render_select};

pub struct CardsFigure {
    library: &'static Library,
    topic_id: String,
}

pub enum Message {
    SelectTopic(String),
    Export,
}

/// Renders `cards` as `<details>` elements, which work without JavaScript.
pub fn render_card_list<'a>(cards: impl Iterator<Item = &'a Card>) -> Html {
    // The key keeps an open element from being reused for a card of another topic.
    html! {
        <div class="pl-recall">
            for card in cards {
                <details key={&*card.id}>
                    <summary>{ render_text(&card.front) }</summary><p>{ render_text(&card.back) }</p>
                </details>
            }
        </div>
    }
}

impl Figure for CardsFigure {
    type Msg = Message;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let library = load_library()?;
        let ids: Vec<_> = library.topics.iter().map(|topic| &*topic.id).collect();
        Ok(Self { library, topic_id: ids[attributes.parse_choice("topic", &ids).unwrap_or(0)].into() })
    }

    fn update(&mut self, message: Message, effects: &mut EffectQueue) {
        match message {
            Message::SelectTopic(id) => self.topic_id = id,
            Message::Export => effects.push(Effect::Download {
                file_name: "partition-lab-anki.txt".into(),
                text: format_anki_export(&self.library.cards),
            }),
        }
    }

    fn view(&self, dispatch: &Callback<Message>) -> Html {
        let Library { topics, cards, .. } = self.library;
        let topics: Vec<_> = topics.iter().map(|topic| (&*topic.id, &*topic.title)).collect();
        html! {
            <div class="pl-stack pr">
                <div class="pr-head pl-optional">
                    { render_select("Topic", &topics, &self.topic_id, dispatch.reform(Message::SelectTopic)) }
                    { render_button(&format!("Export all {} to Anki", cards.len()), dispatch.reform(|()| Message::Export)) }
                </div>
                { render_card_list(cards.iter().filter(|card| card.topic == self.topic_id)) }
            </div>
        }
    }

    fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        vec![("topic", Some(self.topic_id.clone()).filter(|id| *id != self.library.topics[0].id))]
    }
}
