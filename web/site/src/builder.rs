//! The `builder` block of `embed.html`: the preview, the first frame of the form, and the form's catalog.

use anyhow::{Context, Result};
use maud::{Html, html};
use partition_lab_web::bundles::ALL;
use partition_lab_web::figures::builder::{Builder, CatalogEntry};
use yew::Callback;

use crate::Site;
use crate::blocks::RenderContext;
use crate::bundles::{find_figure, list_public_figures};
use crate::course::{list_lesson_figures, list_lessons};
use crate::figure::{render_figure, render_view};
use crate::page::Fields;

/// Each field is `figure: Title | Description`, in display order.
pub fn render_builder(context: &mut RenderContext, fields: &Fields) -> Result<Html> {
    let catalog = build_catalog(context.site, fields)?;
    let catalog_json = serde_json::to_string(&catalog)?;
    let builder = Builder::new(catalog, "")?;
    let preview_fields = Fields::from_iter([("figure", &*fields.0[0].0), ("id", "preview"), ("address", "no")]);
    Ok(html! {
        form #builder aria-label="Snippet builder" data-catalog=(catalog_json) {
            fieldset role="none" disabled { (render_view(builder.render_picker(&Callback::noop()))) }
            #stage { (render_figure(context, &preview_fields)?) }
            fieldset #builder-output role="none" disabled { (render_view(builder.render_output(&Callback::noop()))) }
        }
    })
}

fn build_catalog(site: &Site, fields: &Fields) -> Result<Vec<CatalogEntry>> {
    for kind in ALL.iter().flat_map(list_public_figures) {
        fields.require(kind.name).context("expected one line for each figure")?;
    }
    let mut catalog = Vec::new();
    for (name, text) in &fields.0 {
        let (title, description) =
            text.split_once(" | ").with_context(|| format!("{name}: expected `Title | Description`, got “{text}”"))?;
        let mut attributes: Vec<_> = find_figure(name)?.1.attributes.iter().map(ToString::to_string).collect();
        attributes.retain(|attribute| attribute != "scenario");
        // `client` is a menu, and menus follow the text fields.
        attributes.sort_by_key(|attribute| attribute == "client");
        let (name, title, description) = (name.clone(), title.into(), description.into());
        catalog.push(CatalogEntry { name, title, description, attributes, stories: Vec::new() });
    }
    for lesson in list_lessons(&site.pages)? {
        for (figure, path) in list_lesson_figures(lesson)? {
            let title = site.read_scenario(&path)?.title.unwrap_or_else(|| path.clone());
            if let Some(entry) = catalog.iter_mut().find(|entry| entry.name == figure) {
                entry.stories.push((path, title));
            }
        }
    }
    Ok(catalog)
}
