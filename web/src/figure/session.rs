//! One figure with its attributes and their validation errors.

use std::any::Any;

use partition_lab_core::Problem;
use partition_lab_core::error::UnknownName;
use yew::{Callback, Html, html};

use super::erased::AnyFigure;
use super::{Attributes, EffectQueue, FigureKind, Method};

/// The attributes that every figure accepts. The element applies them; this module only validates them.
const COMMON_ATTRIBUTES: [&str; 5] = ["figure", "theme", "controls", "highlight", "loading"];

struct DismissProblems;

pub(super) struct Session {
    kind: &'static FigureKind,
    attributes: Attributes,
    /// The attributes that changed since the figure last opened without errors.
    changed_names: Vec<String>,
    pub figure: Option<Box<dyn AnyFigure>>,
    pub problems: Vec<Problem>,
}

impl Session {
    pub fn open(kind: &'static FigureKind, attributes: Attributes) -> Self {
        let mut session = Self { kind, attributes, changed_names: Vec::new(), figure: None, problems: Vec::new() };
        session.reopen(&mut EffectQueue::default());
        session
    }

    /// Applies attribute `changes`. A value of `None` removes the attribute.
    pub fn configure(&mut self, changes: Vec<(String, Option<String>)>, effects: &mut EffectQueue) {
        for (name, value) in changes {
            self.attributes.set(&name, value.as_deref());
            if !COMMON_ATTRIBUTES.contains(&&*name) && !self.changed_names.contains(&name) {
                self.changed_names.push(name);
            }
        }
        self.validate_common_attributes();
        // If only `step` changed, seek instead of rerunning the scenario.
        if self.changed_names == ["step"]
            && let (Some(figure), Some(step)) = (&mut self.figure, self.attributes.get("step"))
            && figure.call_method(Method::Seek, step, effects).is_ok()
        {
            self.changed_names.clear();
            self.problems.retain(|problem| problem.path != "step");
        } else if !self.changed_names.is_empty() {
            self.reopen(effects);
        }
    }

    fn validate_common_attributes(&mut self) {
        self.problems.retain(|problem| !COMMON_ATTRIBUTES.contains(&&*problem.path));
        self.attributes.parse_choice("theme", &["auto", "light", "dark", "page"]);
        self.attributes.parse_choice("controls", &["all", "steps", "none"]);
        self.attributes.parse_choice("loading", &["lazy", "eager"]);
        self.problems.extend(self.attributes.take_problems());
    }

    fn reopen(&mut self, effects: &mut EffectQueue) {
        let mut attributes = self.attributes.clone();
        let has_changed = |name: &str| self.changed_names.iter().any(|changed| changed == name);
        // The figure's current settings override unchanged attributes, unless the scenario changed.
        if let Some(figure) = self.figure.as_ref().filter(|_| !has_changed("scenario")) {
            for (name, value) in figure.settings().into_iter().filter(|(name, _)| !has_changed(name)) {
                attributes.set(name, value.as_deref());
            }
        }

        let opened = attributes.ok_or_report((self.kind.open)(&attributes));
        self.problems = attributes.take_problems();
        match (opened, &mut self.figure) {
            (Some(figure), None) => {
                self.figure = Some(figure);
                self.changed_names.clear();
            }
            (Some(mut figure), Some(previous)) if self.problems.is_empty() => {
                figure.inherit_state(&mut **previous as &mut dyn Any);
                figure.start(effects);
                *previous = figure;
                self.changed_names.clear();
            }
            _ => {}
        }

        let valid_names = self.kind.attributes.iter().chain(&COMMON_ATTRIBUTES).copied();
        for name in self.attributes.names() {
            if let Err(error) = UnknownName::find_index("attribute", name, valid_names.clone()) {
                self.problems.push(Problem::new("", error));
            }
        }
        self.validate_common_attributes();
    }

    pub fn update(&mut self, msg: Box<dyn Any>, effects: &mut EffectQueue) {
        if msg.is::<DismissProblems>() {
            self.problems.clear();
        } else if let Some(figure) = &mut self.figure {
            figure.update(msg, effects);
        }
    }

    pub fn view(&self, dispatch: &Callback<Box<dyn Any>>) -> Html {
        let onclick = dispatch.reform(|_| Box::new(DismissProblems) as Box<dyn Any>);
        html! {
            <>
                if !self.problems.is_empty() {
                    <div class="pl-problems">
                        for problem in &self.problems { <p class="pl-alert" role="alert">{ problem.to_string() }</p> }
                        if self.figure.is_some() { <button type="button" class="pl-button" {onclick}>{ "Dismiss" }</button> }
                    </div>
                }
                { self.figure.as_ref().map(|figure| figure.view(dispatch)) }
            </>
        }
    }
}
