//! The form on `embed.html`: it configures a preview figure and generates the snippet that embeds it.
//!
//! `static/builder.js` mounts it in the page's own DOM; it is not a value of the element's `figure` attribute. The
//! preview validates every setting.

mod snippet;
mod view;

use std::collections::BTreeMap;
use std::mem;

use partition_lab_core::Problem;
use partition_lab_core::input::from_json;
use serde::{Deserialize, Serialize};
use web_sys::Element;
use yew::{Callback, Html, create_portal, html};

use self::snippet::{Snippet, SnippetKind};
use crate::figure::{Attributes, Effect, EffectQueue, Figure, FigureKind, Method};

/// The name under which `static/builder.js` mounts the builder.
pub const NAME: &str = "builder";

pub const FIGURES: &[FigureKind] = &[FigureKind::new::<Builder>(NAME, &["catalog", "site"])];

/// The attributes that every figure accepts. Their values persist when another figure is selected.
const COMMON_ATTRIBUTES: [&str; 2] = ["theme", "controls"];

/// A figure that the builder offers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CatalogEntry {
    /// The value of the `figure` attribute.
    pub name: String,
    pub title: String,
    pub description: String,
    /// The attributes that get a field.
    pub attributes: Vec<String>,
    /// The site-relative path and the title of each scenario that the figure can load.
    pub stories: Vec<(String, String)>,
}

/// The control for one attribute of the preview.
#[derive(Default)]
struct Field {
    name: String,
    /// Empty for the attribute's default.
    value: String,
    /// Edited since the last measurement.
    is_pending: bool,
    /// Rejected by the preview. The value stays out of the snippet after the preview's error is dismissed.
    is_invalid: bool,
}

impl Field {
    fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// The argument of the `notify` method, as JSON.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum PageEvent {
    PreviewReady { settings: Settings },
    PreviewChanged { settings: Settings, focused_field: Option<String> },
    PreviewMeasured(Measurement),
    Copied,
    PictureFailed(String),
}

/// The preview's non-default attributes, by name.
type Settings = BTreeMap<String, String>;

/// The preview after a render. Each height is the maximum in px over the widths of one layout.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Measurement {
    error: Option<String>,
    phone_height: u32,
    column_height: u32,
    has_steps: bool,
}

/// An action in the form.
pub enum BuilderMessage {
    SelectFigure(usize),
    SelectStory(String),
    SetAttribute { name: String, value: String },
    SetPhoneWidth(bool),
    SelectKind(SnippetKind),
    CopySnippet,
    SavePicture,
}

/// The state of the form.
#[derive(Default)]
pub struct Builder {
    catalog: Vec<CatalogEntry>,
    /// The absolute URL of the site, ending in `/`.
    site_url: String,
    figure: CatalogEntry,
    /// The selected element of `figure.stories`.
    story: Option<(String, String)>,
    /// The fields of `figure`, then those of [`COMMON_ATTRIBUTES`].
    fields: Vec<Field>,
    is_phone_width: bool,
    snippet_kind: SnippetKind,
    /// The last snippet that had valid settings.
    snippet: Option<String>,
    status: String,
    preview_error: Option<String>,
    /// The settings that the preview last reported.
    preview_settings: Settings,
    /// The container of the controls below the preview.
    portal_host: Option<Element>,
}

impl Builder {
    /// Selects the first entry of `catalog`, which must be the figure that the page previews.
    pub fn new(catalog: Vec<CatalogEntry>, site_url: &str) -> Result<Self, Problem> {
        let figure = catalog.first().ok_or_else(|| Problem::invalid_value("catalog", "at least 1 figure", 0))?.clone();
        let fields = figure.attributes.iter().map(String::as_str).chain(COMMON_ATTRIBUTES).map(Field::new).collect();
        Ok(Self { catalog, site_url: site_url.into(), figure, fields, ..Self::default() })
    }

    /// Restarts the preview as `figure` with default attributes. `story_path` defaults to the figure's first story.
    fn select_figure(&mut self, figure: CatalogEntry, story_path: Option<&str>) {
        let new_fields = figure.attributes.iter().map(|name| Field::new(name));
        for field in self.fields.splice(..self.figure.attributes.len(), new_fields) {
            set_preview_attribute(&field.name, "");
        }
        self.story = figure.stories.iter().find(|(path, _)| story_path.is_none_or(|target| target == path)).cloned();
        set_preview_attribute("src", self.story.as_ref().map_or("", |(path, _)| path));
        set_preview_attribute("figure", &figure.name);
        self.figure = figure;
    }

    fn handle_page_event(&mut self, event: PageEvent) {
        match event {
            PageEvent::PreviewReady { settings } => self.preview_settings = settings,
            PageEvent::PreviewChanged { settings, focused_field } => {
                self.sync_fields(settings, focused_field.as_deref())
            }
            PageEvent::PreviewMeasured(measurement) => self.apply_measurement(&measurement),
            PageEvent::Copied => self.status = "Copied.".into(),
            PageEvent::PictureFailed(message) => self.status = format!("Not saved: {message}."),
        }
    }

    /// Copies each setting that changed in the preview to its field, unless that field has the focus.
    fn sync_fields(&mut self, settings: Settings, focused_field: Option<&str>) {
        for field in &mut self.fields {
            let value = settings.get(&field.name);
            if value != self.preview_settings.get(&field.name) && focused_field != Some(&field.name) {
                field.value = value.cloned().unwrap_or_default();
                field.is_invalid = false;
            }
        }
        self.preview_settings = settings;
    }

    /// Marks the pending fields as valid or invalid, and regenerates the snippet unless the preview has an error.
    fn apply_measurement(&mut self, measurement: &Measurement) {
        let has_error = measurement.error.is_some();
        let has_pending_field = self.fields.iter().any(|field| field.is_pending);
        for field in self.fields.iter_mut().filter(|_| has_pending_field) {
            field.is_invalid = (mem::take(&mut field.is_pending) || field.is_invalid) && has_error;
        }
        self.preview_error.clone_from(&measurement.error);
        if has_error {
            self.status = "The snippet keeps the last good settings.".into();
            return;
        }

        let story_url = self.story.as_ref().map_or_default(|(path, _)| format!("{}{path}", self.site_url));
        let valid_fields = self.fields.iter().filter(|field| !field.is_invalid);
        let mut attributes = vec![("figure", &*self.figure.name), ("src", &story_url)];
        attributes.extend(valid_fields.map(|field| (&*field.name, &*field.value)));
        attributes.retain(|(_, value)| !value.is_empty());
        let title = self.story.as_ref().map_or(&self.figure.title, |(_, title)| title);
        let snippet = Snippet { site_url: &self.site_url, title, attributes, measurement };
        self.snippet = Some(snippet.to_html(self.snippet_kind));
        self.status.clear();
    }
}

impl Figure for Builder {
    type Msg = BuilderMessage;

    fn open(attributes: &Attributes) -> Result<Self, Problem> {
        let catalog =
            from_json(attributes.get("catalog").unwrap_or("[]")).map_err(|error| error.with_parent("catalog"))?;
        Self::new(catalog, attributes.get("site").unwrap_or_default())
    }

    fn start(&mut self, _: &mut EffectQueue) {
        self.portal_host = find_element("builder-output").inspect(|host| host.set_text_content(None));
    }

    fn update(&mut self, message: BuilderMessage, effects: &mut EffectQueue) {
        match message {
            BuilderMessage::SelectFigure(index) => self.select_figure(self.catalog[index].clone(), None),
            BuilderMessage::SelectStory(path) => self.select_figure(self.figure.clone(), Some(&path)),
            BuilderMessage::SetAttribute { name, value } => {
                set_preview_attribute(&name, &value);
                if let Some(field) = self.fields.iter_mut().find(|field| field.name == name) {
                    field.value = value;
                    // A menu has only valid values, so it neither causes nor clears an invalid mark.
                    field.is_pending = view::list_options(&name).is_none();
                }
            }
            BuilderMessage::SetPhoneWidth(is_phone_width) => self.is_phone_width = is_phone_width,
            BuilderMessage::SelectKind(kind) => self.snippet_kind = kind,
            BuilderMessage::CopySnippet => {
                effects.extend(self.snippet.clone().filter(|_| self.preview_error.is_none()).map(Effect::Copy));
            }
            BuilderMessage::SavePicture => {
                effects.push(Effect::SavePicture { file_name: format!("partition-lab-{}.png", self.figure.name) });
            }
        }
    }

    // The preview lies between the root and the portal. It must not be inside either: listener IDs are unique only
    // within one wasm instance, so Yew would dispatch the preview's events to this figure's listeners.
    fn view(&self, send: &Callback<BuilderMessage>) -> Html {
        let portal = self.portal_host.clone().map(|host| create_portal(self.render_output(send), host));
        html! { <>{ self.render_picker(send) }{ portal }</> }
    }

    fn call_method(&mut self, method: Method, argument: &str, _: &mut EffectQueue) -> Result<(), Problem> {
        if method != Method::Notify {
            return Err(method.to_unsupported_error());
        }
        self.handle_page_event(from_json(argument)?);
        Ok(())
    }
}

fn find_element(id: &str) -> Option<Element> {
    web_sys::window()?.document()?.get_element_by_id(id)
}

/// Sets an attribute of the preview. An empty `value` restores the default, even if the attribute is absent and the
/// reader changed the setting in the preview: the element observes a removal only if the attribute was set.
fn set_preview_attribute(name: &str, value: &str) {
    if let Some(preview) = find_element("preview")
        && preview.set_attribute(name, value).is_ok()
        && value.is_empty()
    {
        preview.remove_attribute(name).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_follow_the_preview_and_an_invalid_value_stays_out_of_the_snippet() {
        let catalog = r#"[{"name":"incident","title":"T","description":"","attributes":["step","to"],"stories":[]}]"#;
        let mut builder = Builder::new(from_json(catalog).unwrap(), "/").unwrap();
        let notify = |builder: &mut Builder, event: &str| builder.handle_page_event(from_json(event).unwrap());
        let measure = |builder: &mut Builder, error: &str| {
            notify(
                builder,
                &format!(r#"{{"previewMeasured":{{{error}"phoneHeight":1,"columnHeight":1,"hasSteps":true}}}}"#),
            );
        };

        builder.fields[1] = Field { value: "abc".into(), is_pending: true, ..Field::new("to") };
        measure(&mut builder, r#""error":"invalid","#);
        assert_eq!((builder.fields[1].is_invalid, &builder.snippet), (true, &None));

        notify(&mut builder, r#"{"previewChanged":{"settings":{"step":"key","to":"9"},"focusedField":"to"}}"#);
        measure(&mut builder, "");
        assert_eq!(builder.fields[1].value, "abc");
        assert!(builder.snippet.as_ref().unwrap().contains(r#"<partition-lab figure="incident" step="key" style="#));

        notify(&mut builder, r#""copied""#);
        assert_eq!(builder.status, "Copied.");
    }
}
