//! Lessons, which are the pages whose front matter has `lesson`, and the `lesson` and `course-map` blocks.
//!
//! A lesson's front matter has `lesson` (its sort key; 3.5 goes between 3 and 4), `part`, `minutes` and `question`.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use maud::{Html, html};

use crate::Site;
use crate::blocks::{RenderContext, render_transcript};
use crate::figure::render_figure;
use crate::markdown::slugify;
use crate::page::{Fields, Page};

/// Parses the front matter field `name` of `page`.
fn parse_number<T: FromStr>(page: &Page, name: &str) -> Result<T> {
    let text = page.fields.get(name).unwrap_or_default();
    text.parse().ok().with_context(|| format!("{}.md: `{name}`: expected a number, got “{text}”", page.name))
}

/// Lists the lessons in order. Fails if two have the same sort key, or if a part is not contiguous.
pub fn list_lessons(pages: &[Page]) -> Result<Vec<&Page>> {
    let lessons = pages.iter().filter(|page| page.fields.get("lesson").is_some());
    let mut lessons: Vec<(f64, _)> =
        lessons.map(|page| Ok((parse_number(page, "lesson")?, page))).collect::<Result<_>>()?;
    lessons.sort_by(|(left, _), (right, _)| left.total_cmp(right));
    if let Some([(key, first), (_, second)]) = lessons.array_windows().find(|[left, right]| left.0 == right.0) {
        let (first, second) = (&first.name, &second.name);
        bail!("{first}.md and {second}.md are both lesson {key}; a fraction puts a lesson between two others");
    }

    let mut parts = Vec::new();
    for (_, Page { name, fields, .. }) in &lessons {
        let part = fields.require("part").with_context(|| format!("in {name}.md"))?;
        let is_contiguous = parts.last() == Some(&part) || !parts.contains(&part);
        ensure!(is_contiguous, "another part comes between {name}.md and the rest of “{part}”");
        parts.push(part);
    }
    Ok(lessons.into_iter().map(|(_, page)| page).collect())
}

/// Gives each lesson its kicker, script, style sheet, and links to the previous and next lessons.
pub fn add_navigation(pages: &mut [Page]) -> Result<()> {
    let original_pages = pages.to_vec();
    let lessons = list_lessons(&original_pages)?;
    for page in pages {
        let Some(index) = lessons.iter().position(|lesson| lesson.name == page.name) else { continue };
        let minutes: u32 = parse_number(page, "minutes")?;
        let kicker = format!("Lesson {} of {} · {minutes} minutes", index + 1, lessons.len());
        page.fields.extend([("kicker", &*kicker), ("section", "learn")]);
        page.fields.extend([("scripts", "course.js"), ("styles", "lessons")]);

        let navigation = html! {
            nav.way-on aria-label="Lessons" data-lesson=(page.name) {
                ul.cards {
                    @for (label, lesson) in [("← Before", lessons[..index].last()), ("Next →", lessons.get(index + 1))] {
                        @if let Some(lesson) = lesson {
                            li { a href={ (lesson.name) ".html" } { b { (label) } " " (lesson.fields.require("title")?) } }
                        } @else {
                            li { a href="learn.html" { b { "The course" } " Every lesson, and your progress" } }
                        }
                    }
                }
            }
        };
        let offset =
            page.markdown.find("## Sources").with_context(|| format!("{}.md has no `## Sources`", page.name))?;
        page.markdown.insert_str(offset, &(navigation.into_string() + "\n\n"));
    }
    Ok(())
}

/// Renders the figure for `scenarios/lessons/NAME.json`, where the field `name` is NAME, and its transcript if it has
/// steps. The optional fields are `figure` (default `lesson`) and `step`, the initial step.
pub fn render_lesson(context: &mut RenderContext, fields: &Fields) -> Result<Html> {
    let (figure, path) = resolve_lesson_figure(fields)?;
    let id = fields.require("name")?;
    // The prose depends on the scenario's counts and keys, so a URL may set only `step`.
    let mut attributes =
        Fields::from_iter([("figure", &*figure), ("src", &path), ("id", id), ("class", "narrow"), ("address", "step")]);
    attributes.extend(fields.get("step").map(|step| ("step", step)));
    Ok(html! {
        (render_figure(context, &attributes)?)
        @if !context.site.read_scenario(&path)?.steps.is_empty() { (render_transcript(context, &attributes)?) }
    })
}

/// Returns the figure name and the scenario path of a `lesson` block.
fn resolve_lesson_figure(fields: &Fields) -> Result<(String, String)> {
    Ok((fields.get("figure").unwrap_or("lesson").into(), format!("scenarios/lessons/{}.json", fields.require("name")?)))
}

/// Returns the figure name and the scenario path of each `lesson` block of `page`.
pub fn list_lesson_figures(page: &Page) -> Result<Vec<(String, String)>> {
    let blocks = page.markdown.split("```lesson\n").skip(1).filter_map(|rest| rest.split("```").next());
    let figures: Result<_> = blocks.map(|block| resolve_lesson_figure(&Fields::parse(block)?)).collect();
    figures.with_context(|| format!("in a `lesson` block of {}.md", page.name))
}

/// Renders every lesson, grouped by part. `static/course.js` adds the reader's progress, using `data-tasks`.
pub fn render_course_map(context: &mut RenderContext, _: &Fields) -> Result<Html> {
    let lessons: Vec<_> = (1..).zip(list_lessons(&context.site.pages)?).collect();
    let minutes = lessons.iter().map(|(_, page)| parse_number::<u32>(page, "minutes")).sum::<Result<u32>>()?;
    Ok(html! {
        p.course-progress {
            (lessons.len()) " lessons, about " (minutes / 60) " h " (minutes % 60) " min in all. " span role="status" {}
        }
        @for part in lessons.chunk_by(|(_, left), (_, right)| left.fields.get("part") == right.fields.get("part")) {
            @let (first_number, first_page): (u32, _) = part[0];
            @let title = first_page.fields.require("part")?;
            h2 id=(slugify(title)) { (title) }
            ol.cards.course-map start=(first_number) {
                @for (number, page) in part {
                    li data-lesson=(page.name) data-tasks=(list_task_names(context.site, page)?.join(" ")) {
                        a href={ (page.name) ".html" } {
                            i aria-hidden="true" { (number) }
                            b { (page.fields.require("title")?) } " "
                            span { (page.fields.require("question")?) } " "
                            small { (page.fields.require("minutes")?) " min " em {} }
                        }
                    }
                }
            }
        }
    })
}

fn list_task_names(site: &Site, page: &Page) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for (_, path) in list_lesson_figures(page)? {
        names.extend(site.read_scenario(&path)?.tasks.into_iter().flatten().map(|task| task.name));
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sorts lessons `a`, `b` and `c`, given the sort key and part of each. Returns their names, or the error message.
    fn sort_lessons(front_matter: [(&str, &str); 3]) -> String {
        let create_page = |(name, (key, part)): (&str, (&str, &str))| Page {
            name: name.into(),
            fields: Fields::from_iter([("lesson", key), ("part", part)]),
            markdown: String::new(),
        };
        let pages: Vec<_> = ["a", "b", "c"].into_iter().zip(front_matter).map(create_page).collect();
        list_lessons(&pages)
            .map_or_else(|error| error.to_string(), |pages| pages.iter().map(|page| &*page.name).collect())
    }

    #[test]
    fn a_fraction_sorts_between_two_lessons() {
        assert_eq!(sort_lessons([("10", "End"), ("9", "Start"), ("9.5", "Start")]), "bca");
    }

    #[test]
    fn an_invalid_order_names_the_file() {
        let duplicate_error = sort_lessons([("1", "Start"), ("2", "Start"), ("2", "End")]);
        assert!(duplicate_error.starts_with("b.md and c.md are both lesson 2;"));
        assert!(sort_lessons([("1", "Start"), ("2", "End"), ("3", "Start")]).ends_with("c.md and the rest of “Start”"));
        let parse_error = sort_lessons([("1", "Start"), ("two", "End"), ("3", "End")]);
        assert_eq!(parse_error, "b.md: `lesson`: expected a number, got “two”");
    }
}
