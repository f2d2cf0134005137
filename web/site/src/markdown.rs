//! Markdown to HTML, with generated blocks, tone links such as `[stale](#rejected)`, heading IDs and glossary titles.

use anyhow::{Context, Result};
use maud::{Html, html};
use partition_lab_core::template::Tone;
use pulldown_cmark::html::push_html;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::blocks::{RenderContext, find_renderer};
use crate::page::{Fields, Page};

const GLOSSARY_LINK: &str = "](glossary.html#";
const OPTIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_HEADING_ATTRIBUTES).union(Options::ENABLE_DEFINITION_LIST);

pub fn render_markdown(context: &mut RenderContext, markdown: &str) -> Result<Html> {
    let mut parser = Parser::new_ext(markdown, OPTIONS);
    let mut events = Vec::new();
    let to_event = |markup: Html| Event::Html(markup.into_string().into());
    while let Some(event) = parser.next() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) if let Some(render) = find_renderer(&name) => {
                let fields = Fields::parse(&extract_text(&take_until(&mut parser, TagEnd::CodeBlock)));
                let markup = fields.and_then(|fields| render(context, &fields));
                events.push(to_event(markup.with_context(|| format!("in a `{name}` block"))?));
            }
            Event::Start(Tag::CodeBlock(_)) => {
                let code = extract_text(&take_until(&mut parser, TagEnd::CodeBlock));
                events.push(to_event(html! { pre tabindex="0" { code { (code) } } }));
            }
            Event::Start(Tag::Link { dest_url, .. })
                if dest_url.strip_prefix('#').and_then(Tone::from_name).is_some() =>
            {
                let content = render_events(take_until(&mut parser, TagEnd::Link));
                events.push(to_event(html! { span.pl-tone data-tone=(&dest_url[1..]) tabindex="0" { (content) } }));
            }
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                let content = take_until(&mut parser, TagEnd::Heading(level));
                let id = id.or_else(|| Some(slugify(&extract_text(&content)).into()));
                events.push(Event::Start(Tag::Heading { level, id, classes, attrs }));
                events.extend(content);
                events.push(Event::End(TagEnd::Heading(level)));
            }
            // A wide table scrolls horizontally, so its container must be focusable.
            Event::Start(Tag::Table(_)) => {
                events.extend([Event::Html("<div class=\"scrolls\" tabindex=\"0\">".into()), event]);
            }
            Event::End(TagEnd::Table) => events.extend([event, Event::Html("</div>".into())]),
            event => events.push(event),
        }
    }
    Ok(render_events(events))
}

fn render_events(events: Vec<Event>) -> Html {
    let mut output = String::new();
    push_html(&mut output, events.into_iter());
    Html::from_already_escaped(output)
}

/// Consumes the events up to and including `end`, and returns those before it.
fn take_until<'a>(parser: &mut Parser<'a>, end: TagEnd) -> Vec<Event<'a>> {
    parser.take_while(|event| *event != Event::End(end)).collect()
}

fn extract_text(events: &[Event]) -> String {
    events
        .iter()
        .filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None })
        .collect()
}

/// Converts the text of a heading to its ID.
pub fn slugify(heading: &str) -> String {
    let lowercase = heading.to_lowercase().replace(['’', '\''], "");
    let words = lowercase.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// Sets the title of every glossary link to the first sentence of the term's definition. Fails on an undefined term.
pub fn add_glossary_titles(pages: &mut [Page]) -> Result<()> {
    let glossary = pages.iter().find(|page| page.name == "glossary").context("glossary.md is missing")?.clone();
    for Page { name, markdown, .. } in pages {
        *markdown = add_link_titles(markdown, &glossary.markdown).with_context(|| format!("in {name}.md"))?;
    }
    Ok(())
}

fn add_link_titles(markdown: &str, glossary: &str) -> Result<String> {
    let mut segments = markdown.split(GLOSSARY_LINK);
    let mut output = String::from(segments.next().unwrap_or_default());
    for segment in segments {
        let (term, rest) = segment.split_once(')').context("a glossary link has no closing parenthesis")?;
        let mut entries = glossary.split("\n## ").skip(1).filter_map(|entry| entry.split_once('\n'));
        let entry = entries.find(|(heading, _)| slugify(heading) == term);
        let (_, definition) = entry.with_context(|| format!("the glossary has no term “{term}”"))?;
        let definition = definition.trim().replace('\n', " ").replace(['`', '"'], "");
        let sentence = definition.split_inclusive(". ").next().unwrap_or_default().trim();
        output += &format!("{GLOSSARY_LINK}{term} \"{sentence}\"){rest}");
    }
    Ok(output)
}
