//! The steps of a story, and the tree that their `after` fields form.

use core::iter::successors;

use super::Command;
use crate::error::{Problem, UnknownName};
use crate::json_object::json_objects;
use crate::prelude::*;

/// The value of `after` that refers to the world before any step.
const START: &str = "start";

json_objects! {
    /// One step of a story: commands and a caption.
    pub struct Step {
        /// A stable name, which links store. It must not be a number.
        pub name: String,
        /// Other names that open this step, such as those of steps that it replaced.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub aliases: Vec<String>,
        /// The heading, as a caption template.
        pub title: String,
        /// The step whose world this one continues, or `start`. Default: the previous step.
        pub after: Option<String>,
        /// The commands to run, in order.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub commands: Vec<Command>,
        /// The number of `commands` that the scene applies without animating them. Default: 0.
        pub play_from: Option<u32>,
        /// Lets a broker error end the step instead of the story. The caption can quote it as `{refusal}`.
        pub may_refuse: Option<bool>,
        /// The caption until the step's outcome is on screen, as a template over the world before its commands.
        pub intro: Option<String>,
        /// Wordings of the caption. The first whose condition holds is shown, so the last must have no condition.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub say: Vec<ConditionalText>,
        /// The parts of the figure to draw or emphasize.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub show: Vec<String>,
        /// The options of a guess. An option is right if its condition holds at the next step.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub ask: Vec<ConditionalText>,
        /// The label of a button that takes the reader to the next step, as a template.
        pub apply: Option<String>,
    }

    /// A caption template, and the condition under which it is true.
    pub struct ConditionalText {
        /// Facts and comparisons joined by `&` and `|`, such as `moved & stale > 0 & !deleted`. Default: always true.
        #[serde(rename = "if")]
        pub condition: Option<String>,
        /// Text that may contain `{fact}`, `{fact|one|many}`, `[words](#tone)` and `` `code` ``.
        pub text: String,
    }
}

/// Steps whose `after` fields form a cycle. The list starts and ends with the same name.
#[derive(Debug, thiserror::Error)]
#[error("cycle detected: \"{}\"", .0.join("\" -> \""))]
struct StepCycle(Vec<String>);

impl Step {
    /// Returns whether `show` contains `name`.
    pub fn shows(&self, name: &str) -> bool {
        self.show.iter().any(|shown| shown == name)
    }
}

/// For each step, the index of the step that it continues, or `None` for the start.
#[derive(Clone, Debug)]
pub(crate) struct StepTree(Vec<Option<usize>>);

impl StepTree {
    /// Checks that the names are valid and unique, and that `after` forms no cycle.
    pub fn new(steps: &[Step]) -> Result<Self, Problem> {
        let find_step = |name| UnknownName::find_index("step", name, steps.iter().map(|step| &*step.name));
        let mut parents = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let path = |field| format!("steps[{index}].{field}");
            if step.name.bytes().all(|byte| byte.is_ascii_digit()) || step.name == START {
                return Err(Problem::invalid_text(
                    path("name"),
                    "a name that is not empty, a number or “start”",
                    &step.name,
                ));
            }
            if find_step(&step.name) != Ok(index) {
                return Err(Problem::invalid_text(path("name"), "a name that no earlier step has", &step.name));
            }
            parents.push(match step.after.as_deref() {
                None => index.checked_sub(1),
                Some(START) => None,
                Some(name) => Some(find_step(name).map_err(|error| Problem::new(path("after"), error))?),
            });
        }
        let tree = Self(parents);
        for index in 0..steps.len() {
            if let Some(distance) =
                tree.ancestors(index).skip(1).take(steps.len()).position(|ancestor| ancestor == index)
            {
                let names = tree.ancestors(index).take(distance + 2).map(|index| steps[index].name.clone());
                return Err(Problem::new(format!("steps[{index}].after"), StepCycle(names.collect())));
            }
        }
        Ok(tree)
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.0[index]
    }

    /// Returns the steps from the start to `index`, inclusive.
    pub fn path_to(&self, index: usize) -> Vec<usize> {
        let mut path: Vec<_> = self.ancestors(index).collect();
        path.reverse();
        path
    }

    fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        successors(Some(index), |&index| self.parent(index))
    }
}
