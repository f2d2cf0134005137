//! The state of the sandbox's text fields and selectors.

use std::collections::BTreeMap;

use partition_lab_core::input::parse_integer;
use partition_lab_core::limits::Limit;
use partition_lab_core::scenario::Traffic;
use partition_lab_core::scene::panels::Focus;
use partition_lab_core::{Command, Problem, World};

const FIELD_LIMIT: Limit = Limit { max: 1_000_000_000, what: "in this field" };

/// A text field. `id` distinguishes fields with equal labels.
#[derive(Clone, Copy)]
pub struct Field {
    id: &'static str,
    pub label: &'static str,
    default_text: &'static str,
}

impl Field {
    pub const KEY: Self = Self::new("key", "Key", "item-1");
    pub const VALUE: Self = Self::new("value", "Value", "");
    pub const RATE: Self = Self::new("rate", "Records a second", "20");
    pub const KEY_COUNT: Self = Self::new("keys", "Different keys", "40");
    pub const HOT_PERCENT: Self = Self::new("hot", "% for item-0", "0");
    pub const SALT: Self = Self::new("salt", "Salt for item-0", "1");
    pub const PARTITIONS: Self = Self::new("partitions", "Partitions", "6");
    pub const NAME: Self = Self::new("name", "Name of the new one", "second");
    pub const SPEED: Self = Self::new("speed", "Records a second", "10");
    pub const CLOCK_SKEW: Self = Self::new("skew", "Clock behind by (ms)", "0");
    pub const LATENESS: Self = Self::new("lateness", "Lateness (ms)", "5000");
    pub const SPLIT_ABOVE: Self = Self::new("above", "Split above", "80");
    pub const MERGE_BELOW: Self = Self::new("below", "Merge below", "20");
    pub const SCENARIO: Self = Self::new("scenario", "Or paste a scenario", "");

    const fn new(id: &'static str, label: &'static str, default_text: &'static str) -> Self {
        Self { id, label, default_text }
    }

    pub fn is_numeric(self) -> bool {
        self.default_text.parse::<u32>().is_ok()
    }
}

/// A menu that selects the target of commands.
#[derive(Clone, Copy)]
pub enum Selector {
    Topic,
    Group,
    Producer,
    Member,
}

#[derive(Default)]
pub struct Form {
    texts: BTreeMap<&'static str, String>,
    /// Indexed by [`Selector`].
    selected_indexes: [usize; 4],
}

impl Form {
    pub fn text(&self, field: Field) -> &str {
        self.texts.get(field.id).map_or(field.default_text, String::as_str)
    }

    pub fn set_text(&mut self, field: Field, text: String) {
        self.texts.insert(field.id, text);
    }

    /// Parses a numeric field. The error names the field's label and its text.
    pub fn parse_number(&self, field: Field) -> Result<u32, Problem> {
        parse_integer(field.label, self.text(field), 0, FIELD_LIMIT).map(|number| number as u32)
    }

    pub fn selected_index(&self, selector: Selector) -> usize {
        self.selected_indexes[selector as usize]
    }

    pub fn select(&mut self, selector: Selector, index: usize) {
        self.selected_indexes[selector as usize] = index;
    }

    pub fn focus(&self) -> Focus {
        Focus { topic: self.selected_index(Selector::Topic), group: self.selected_index(Selector::Group) }
    }

    /// Returns the options of `selector`. Members are those of the selected group.
    pub fn list_names<'a>(&self, selector: Selector, world: &'a World) -> Vec<&'a str> {
        match selector {
            Selector::Topic => world.topics().iter().map(|topic| &*topic.name).collect(),
            Selector::Group => world.groups().iter().map(|group| &*group.name).collect(),
            Selector::Producer => world.producers().iter().map(|producer| &*producer.name).collect(),
            Selector::Member => {
                self.focus().group(world).iter().flat_map(|group| &group.members).map(|member| &*member.name).collect()
            }
        }
    }

    /// Returns `None` if `selector` has no options.
    pub fn selected_name(&self, selector: Selector, world: &World) -> Option<String> {
        self.list_names(selector, world).get(self.selected_index(selector)).map(|&name| name.into())
    }

    /// Builds a `traffic` command from the form.
    pub fn build_traffic(&self, world: &World, seconds: u32, is_keyless: bool) -> Result<Command, Problem> {
        Ok(Command::Traffic(Box::new(Traffic {
            seconds,
            rate: self.parse_number(Field::RATE)?,
            keys: self.parse_number(Field::KEY_COUNT)?,
            prefix: None,
            hot_percent: Some(self.parse_number(Field::HOT_PERCENT)?),
            salt: Some(self.parse_number(Field::SALT)?),
            keyless: is_keyless.then_some(true),
            topic: self.selected_name(Selector::Topic, world),
            producers: self.selected_name(Selector::Producer, world).map(|name| vec![name]),
        })))
    }

    /// Clamps each selection to the options in `world`, which may have shrunk after a seek.
    pub fn clamp_selections(&mut self, world: &World) {
        for selector in [Selector::Topic, Selector::Group, Selector::Producer, Selector::Member] {
            let last_index = self.list_names(selector, world).len().saturating_sub(1);
            self.select(selector, self.selected_index(selector).min(last_index));
        }
    }
}
