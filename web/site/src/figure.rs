//! The `figure` block: the custom element, containing its first frame.

use anyhow::{Context, Result};
use maud::{Html, html};
use partition_lab_web::figure::{Attributes, render_first_frame};
use yew::{LocalServerRenderer, Properties, component};

use crate::blocks::RenderContext;
use crate::bundles::find_figure;
use crate::page::Fields;

/// Each field except `address` and `prefixed` is an attribute of the element.
///
/// The first figure of a page stores its settings in the URL fragment as `name`. A later figure that has an `id` stores
/// them as `id.name`, as does a first figure with `prefixed: yes`.
/// `address` lists the settings to store (all by default), or is `no`.
pub fn render_figure(context: &mut RenderContext, fields: &Fields) -> Result<Html> {
    let (_, kind) = find_figure(fields.require("figure")?)?;
    let is_first = context.figures.is_empty();
    context.figures.push((kind.name, fields.get("src").map(String::from)));

    let attributes = fields.0.iter().filter(|(name, _)| !matches!(&**name, "address" | "prefixed"));
    let mut attributes = Fields(attributes.cloned().collect());
    let mut settings = Attributes::default();
    for (name, value) in &attributes.0 {
        match &**name {
            "id" | "class" => {}
            "src" => settings.set("scenario", Some(&context.site.read_content(value)?)),
            _ => settings.set(name, Some(value)),
        }
    }
    let frame = render_first_frame(kind, settings)
        .with_context(|| format!("opening {}", fields.get("src").unwrap_or(kind.name)))?;

    attributes.extend(is_first.then_some(("loading", "eager")));
    let is_prefixed = !is_first || fields.get("prefixed") == Some("yes");
    let prefix = if is_prefixed { fields.get("id").map(|id| format!("{id}.")) } else { Some(String::new()) };
    if let Some(prefix) = prefix.filter(|_| fields.get("address") != Some("no")) {
        let all_names: Vec<_> = kind.attributes.iter().copied().filter(|&name| name != "scenario").collect();
        let all_names = all_names.join(" ");
        attributes.extend([("data-address", fields.get("address").unwrap_or(&all_names)), ("data-prefix", &prefix)]);
    }
    // Maud has no syntax for attribute names that are computed at run time.
    let raw = Html::from_already_escaped_const;
    Ok(html! {
        (raw("<partition-lab")) @for (name, value) in &attributes.0 { " " (name) (raw("=\"")) (value) (raw("\"")) } (raw(">"))
        fieldset.first-frame role="none" disabled {
            .pl-root data-controls=(fields.get("controls").unwrap_or("all")) { .pl-body { (render_view(frame)) } }
        }
        (raw("</partition-lab>"))
    })
}

#[derive(PartialEq, Properties)]
struct StaticViewProps {
    view: yew::Html,
}

#[component]
fn StaticView(props: &StaticViewProps) -> yew::Html {
    props.view.clone()
}

/// Renders a Yew view, which escapes its own text.
pub fn render_view(view: yew::Html) -> Html {
    let renderer = LocalServerRenderer::<StaticView>::with_props(StaticViewProps { view });
    Html::from_already_escaped(pollster::block_on(renderer.hydratable(false).render()))
}
