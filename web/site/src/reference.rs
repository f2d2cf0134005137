//! The tables of `reference.html`, generated from the JSON Schema of [`Scenario`] and from the table of [`Fact`]s.

use maud::{Html, html};
use partition_lab_core::Scenario;
use partition_lab_core::template::{Fact, FactScope, FactType};
use pulldown_cmark::{Event, Parser, Tag};
use schemars::schema_for;
use serde_json::Value;

/// Each unit, and the endings of `TABLE.field` that select it for an integer field.
const UNIT_SUFFIXES: [(&str, &[&str]); 16] = [
    ("ms", &["Ms", ".ms"]),
    ("s", &["Seconds", ".seconds"]),
    ("%", &["Percent"]),
    ("records", &["Records", ".limit"]),
    ("records/s", &[".rate", ".speed"]),
    ("records/window", &[".splitAbove", ".mergeBelow"]),
    ("keys", &["Keys", ".keys", ".salt", ".deleteEvery"]),
    ("partitions", &["Partitions", ".partitions", "grow.to"]),
    ("offsets", &["Offsets", "pad.to"]),
    ("ranges", &["Ranges"]),
    ("replicas", &["Replicas", ".replicationFactor"]),
    ("brokers", &[".brokers"]),
    ("consumers", &[".consumers"]),
    ("requests", &[".inFlight"]),
    ("rounds", &["rounds.count"]),
    ("commands", &[".playFrom"]),
];

/// One object type, command or category of facts.
struct Table {
    id: String,
    title: String,
    description: String,
    rows: Vec<Row>,
}

/// One field or fact. `meaning` is Markdown.
struct Row {
    name: String,
    value_type: Html,
    unit: String,
    meaning: String,
}

/// Renders the sections `fields`, `commands` and `facts`.
pub fn render_reference() -> Html {
    let schema = schema_for!(Scenario).to_value();
    html! {
        h2 #fields { "Fields" }
        p { "A field is optional unless it is marked as required. An unknown field is an error." }
        (render_tables(&build_object_tables(&schema)))
        h2 #commands { "Commands" }
        p { (render_text("A command is an object whose `op` field is one of these names.")) }
        (render_tables(&build_command_tables(&schema)))
        h2 #facts { "Facts" }
        p { (render_text(
            "Without a prefix, a fact describes the first topic, group or index, and an index takes precedence over a \
             group. A fact about ranges describes the first elastic topic and the first group that reads it. A fact \
             that has no value yet is shown as `none`, and is false in a condition."
        )) }
        (render_tables(&build_fact_tables()))
    }
}

fn render_tables(tables: &[Table]) -> Html {
    html! {
        @for table in tables {
            h3 id=(table.id) { (table.title) }
            @if !table.description.is_empty() { p { (render_text(&table.description)) } }
            @if !table.rows.is_empty() {
                table.reference aria-labelledby=(table.id) {
                    thead {
                        tr { @for heading in ["Name", "Type", "Unit", "Meaning"] { th scope="col" { (heading) } } }
                    }
                    tbody {
                        @for row in &table.rows {
                            tr {
                                th scope="row" { code { (row.name) } }
                                td { (row.value_type) }
                                td { (row.unit) }
                                td { (render_text(&row.meaning)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Renders the text and code spans of `markdown`, with a line break between paragraphs.
fn render_text(markdown: &str) -> Html {
    html! {
        @for (index, event) in Parser::new(markdown).enumerate() {
            @match event {
                Event::Text(text) | Event::InlineHtml(text) => (&*text),
                Event::Code(text) => code { (&*text) },
                Event::SoftBreak => " ",
                Event::Start(Tag::Paragraph | Tag::Item) if index > 0 => { br; }
                _ => {}
            }
        }
    }
}

fn build_object_tables(root: &Value) -> Vec<Table> {
    let definitions = iter_entries(&root["$defs"]).filter(|(_, schema)| schema["properties"].is_object());
    let objects = [("Scenario", root)].into_iter().chain(definitions);
    objects.map(|(name, schema)| build_table(root, "type", name, schema)).collect()
}

fn build_command_tables(root: &Value) -> Vec<Table> {
    let variants = iter_items(&root["$defs"]["Command"]["oneOf"]);
    variants.map(|schema| build_table(root, "op", read_text(&schema["properties"]["op"]["const"]), schema)).collect()
}

fn build_table(root: &Value, id_prefix: &str, title: &str, schema: &Value) -> Table {
    // A command's fields are either inline or in the definition that it references.
    let objects = [schema].into_iter().chain(find_definition(root, schema).map(|(_, definition)| definition));
    let rows = objects.flat_map(|object| {
        iter_entries(&object["properties"]).filter(|(name, _)| *name != "op").map(|(name, field)| {
            let is_required = iter_items(&object["required"]).any(|required| required == name);
            Row {
                name: name.into(),
                value_type: html! { (render_type(root, field)) @if is_required { " (required)" } },
                unit: infer_unit(&format!("{title}.{name}"), field).into(),
                meaning: describe_field(root, field),
            }
        })
    });
    let description = read_text(&schema["description"]).into();
    Table { id: format!("{id_prefix}-{title}"), title: title.into(), description, rows: rows.collect() }
}

/// Returns the field's doc comment, followed by those of its documented enum values, or by that of a scalar newtype.
fn describe_field(root: &Value, field: &Value) -> String {
    let mut meaning = read_text(&field["description"]).to_owned();
    if let Some((name, definition)) = find_definition(root, field)
        && name != "Command"
        && !meaning.is_empty()
    {
        for value in iter_items(&definition["oneOf"]).filter(|value| value["description"].is_string()) {
            meaning += &format!("\n\n`{}`: {}", read_text(&value["const"]), read_text(&value["description"]));
        }
        if ["oneOf", "enum", "properties"].iter().all(|keyword| definition[keyword].is_null()) {
            meaning += &format!("\n\n{}", read_text(&definition["description"]));
        }
    }
    meaning
}

fn render_type(root: &Value, schema: &Value) -> Html {
    let alternatives = list_type_alternatives(root, schema);
    html! { @for (index, alternative) in alternatives.iter().enumerate() { @if index > 0 { " | " } (alternative) } }
}

/// Lists the types or constants that `schema` accepts, except `null`.
fn list_type_alternatives(root: &Value, schema: &Value) -> Vec<Html> {
    if let Some(variants) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        return variants.iter().flat_map(|variant| list_type_alternatives(root, variant)).collect();
    }
    if let Some(constants) = schema.get("enum").or(schema.get("const")) {
        return iter_items(constants).map(|constant| html! { code { (constant.to_string()) } }).collect();
    }
    match find_definition(root, schema) {
        Some(("Command", _)) => vec![html! { a href="#commands" { "Command" } }],
        Some((name, definition)) if definition["properties"].is_object() => {
            vec![html! { a href={ "#type-" (name) } { (name) } }]
        }
        Some((_, definition)) => list_type_alternatives(root, definition),
        None if schema["items"].is_object() => vec![html! { "list of " (render_type(root, &schema["items"])) }],
        None => {
            iter_items(&schema["type"]).filter(|name| *name != "null").map(|name| html! { (read_text(name)) }).collect()
        }
    }
}

/// Returns the field's `x-unit`, or else the unit of an integer field's `path`, or else an empty string.
fn infer_unit<'a>(path: &str, field: &'a Value) -> &'a str {
    let is_integer = iter_items(&field.get("items").unwrap_or(field)["type"]).any(|type_name| type_name == "integer");
    let entry = UNIT_SUFFIXES.iter().find(|(_, suffixes)| suffixes.iter().any(|suffix| path.ends_with(suffix)));
    field["x-unit"].as_str().or(entry.filter(|_| is_integer).map(|(unit, _)| *unit)).unwrap_or_default()
}

/// Returns the name and the definition of the type that `schema` references, directly or as an optional value.
fn find_definition<'a>(root: &'a Value, schema: &'a Value) -> Option<(&'a str, &'a Value)> {
    let name = schema["$ref"].as_str().or(schema["anyOf"][0]["$ref"].as_str())?.strip_prefix("#/$defs/")?;
    Some((name, root["$defs"].get(name)?))
}

/// Iterates over an array's items. Any other value except `null` is treated as an array of one.
fn iter_items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter(|item| !item.is_null())
}

fn iter_entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

fn read_text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn build_fact_tables() -> Vec<Table> {
    let build_row = |fact: &Fact| Row {
        name: format!("{}{}", fact.name(), if fact.is_per_partition() { ".N" } else { "" }),
        value_type: match fact.value_type() {
            FactType::Integer => html! { "integer" },
            FactType::Text => html! { "string" },
            FactType::Boolean => html! { "boolean" },
        },
        unit: fact.unit().into(),
        meaning: fact.description().into(),
    };
    let build_category_table = |facts: &[Fact]| {
        let (first, rows): (_, Vec<_>) = (facts[0], facts.iter().map(build_row).collect());
        let name = &rows[0].name;
        let mut description = match first.scope() {
            FactScope::Global => "These facts take no prefix.".into(),
            FactScope::Topic => format!("A prefix selects a topic: `TOPIC.{name}`."),
            FactScope::Group => format!("A prefix selects a consumer group: `GROUP.{name}`."),
            FactScope::TopicOrGroup => format!("A prefix selects a topic or a group: `TOPIC.{name}`, `GROUP.{name}`."),
        };
        description.extend(first.is_per_partition().then_some(" `N` is the partition number, from 0."));
        Table { id: format!("facts-{}", first.name()), title: first.category().into(), description, rows }
    };
    Fact::ALL.chunk_by(|left, right| left.category() == right.category()).map(build_category_table).collect()
}

#[cfg(test)]
mod tests {
    use partition_lab_core::Command;
    use serde_json::json;

    use super::*;

    fn build_all_tables() -> Vec<Table> {
        let schema = schema_for!(Scenario).to_value();
        [build_object_tables(&schema), build_command_tables(&schema), build_fact_tables()]
            .into_iter()
            .flatten()
            .collect()
    }

    #[test]
    fn every_row_has_a_type_and_a_meaning() {
        let mut incomplete = Vec::new();
        for table in build_all_tables() {
            let rows = table
                .rows
                .iter()
                .filter(|row| row.meaning.is_empty() || row.value_type.clone().into_string().is_empty());
            incomplete.extend(rows.map(|row| format!("{}.{}", table.title, row.name)));
        }
        assert!(incomplete.is_empty(), "expected a type and a doc comment for {}", incomplete.join(", "));
    }

    #[test]
    fn every_integer_field_has_a_unit_unless_it_is_an_identifier() {
        let identifiers = ["version", "seed", "partition", "fromPartition", "broker", "at", "range", "ranges"];
        let schema = schema_for!(Scenario).to_value();
        for table in build_object_tables(&schema).into_iter().chain(build_command_tables(&schema)) {
            for row in table.rows.into_iter().filter(|row| !identifiers.contains(&&*row.name)) {
                let value_type = row.value_type.into_string();
                let is_integer = value_type.contains("integer") && !value_type.contains('|');
                assert_eq!(is_integer, !row.unit.is_empty(), "{}.{}", table.title, row.name);
            }
        }
    }

    #[test]
    fn every_command_and_link_target_has_one_heading() {
        let page = render_reference().into_string();
        let link_targets = page.split("href=\"#").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned());
        let table_ids = build_all_tables().into_iter().map(|table| table.id);
        for id in Command::OPS.iter().map(|op| format!("op-{op}")).chain(link_targets).chain(table_ids) {
            assert_eq!(page.matches(&format!(" id=\"{id}\"")).count(), 1, "{id}");
        }
    }

    #[test]
    fn rows_have_the_declared_type_and_unit() {
        let tables = build_all_tables();
        for (id, name, expected_type, expected_unit) in [
            ("op-wait", "ms", "integer (required)", "ms"),
            ("op-traffic", "hotPercent", "integer", "%"),
            ("op-traffic", "rate", "integer", "records/s"),
            ("op-grow", "to", "integer", "partitions"),
            ("op-pad", "to", "integer", "offsets"),
            ("op-write", "value", "string | integer", ""),
            ("op-setGroup", "streams", "boolean", ""),
            ("op-drain", "arrival", "<code>&quot;seeded&quot;</code>", ""),
            ("type-Scenario", "commands", "list of <a href=\"#commands\">Command</a>", ""),
            ("facts-end", "lag.N", "integer", "offsets"),
        ] {
            let table = tables.iter().find(|table| table.id == id).unwrap();
            let row = table.rows.iter().find(|row| row.name == name).unwrap();
            let actual_type = row.value_type.clone().into_string();
            assert!(actual_type.contains(expected_type), "{id}.{name}: {actual_type}");
            assert_eq!(row.unit, expected_unit, "{id}.{name}");
        }
        assert_eq!(infer_unit("pauseMs", &json!({ "type": "integer", "x-unit": "ticks" })), "ticks");
    }
}
