//! Fenced Markdown blocks that are replaced by generated HTML. Each line of a block is `name: value`.

use anyhow::{Result, ensure};
use maud::{Html, html};
use partition_lab_core::story::Story;
use partition_lab_web::figures::practice::content::load_library;
use partition_lab_web::figures::practice::render_card_list;
use partition_lab_web::widgets::render_caption;

use crate::figure::{render_figure, render_view};
use crate::markdown::render_markdown;
use crate::page::{Fields, Page};
use crate::{Site, builder, course, reference};

/// The state of rendering one page.
pub struct RenderContext<'a> {
    pub site: &'a Site,
    pub page: &'a Page,
    /// The name and the `src` of each figure rendered so far.
    pub figures: Vec<(&'static str, Option<String>)>,
}

type BlockRenderer = fn(&mut RenderContext, &Fields) -> Result<Html>;

/// Returns the renderer of the block called `name`, or `None` for an ordinary code block.
pub fn find_renderer(name: &str) -> Option<BlockRenderer> {
    Some(match name {
        "builder" => builder::render_builder,
        "reference" => |_, _| Ok(reference::render_reference()),
        "cards" => render_cards,
        "course-map" => course::render_course_map,
        "figure" => render_figure,
        "include" => render_include,
        "lesson" => course::render_lesson,
        "transcript" => render_transcript,
        _ => return None,
    })
}

/// Renders the Markdown file `src` without its title.
fn render_include(context: &mut RenderContext, fields: &Fields) -> Result<Html> {
    let text = context.site.read_content(fields.require("src")?)?;
    let title_and_body = text.strip_prefix("# ").and_then(|rest| rest.split_once('\n'));
    render_markdown(context, title_and_body.map_or(&text, |(_, body)| body))
}

/// Renders every caption of the scenario `src`, for print and for readers without JavaScript.
pub fn render_transcript(context: &mut RenderContext, fields: &Fields) -> Result<Html> {
    let story = Story::new(context.site.read_scenario(fields.require("src")?)?)?;
    Ok(html! {
        details.transcript {
            summary { "Read the steps as text" }
            ol {
                @for page in story.steps() {
                    @let caption = render_view(render_caption(&page.caption)).into_string().replace(" tabindex=\"0\"", "");
                    li { b { (page.title) } " " (Html::from_already_escaped(caption)) }
                }
            }
        }
    })
}

/// Renders the cards whose `lesson`, in `web/content/practice/cards.json`, is the page's name.
fn render_cards(context: &mut RenderContext, _: &Fields) -> Result<Html> {
    let page_name = &context.page.name;
    let mut cards = load_library()?.cards.iter().filter(|card| card.lesson == *page_name).peekable();
    ensure!(cards.peek().is_some(), "cards.json: expected a card whose lesson is “{page_name}”, got none");
    Ok(html! {
        h2 #check-your-memory { "Check your memory" }
        p {
            "Answer each in your head, then open it. "
            a href="interview.html#review" { "The review deck" } " brings them back before you forget."
        }
        (render_view(render_card_list(cards)))
    })
}
