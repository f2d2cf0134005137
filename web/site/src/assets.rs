//! Every output file except the pages: scripts, images, style sheets, scenarios and JSON Schemas.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use partition_lab_core::analysis::RemapReport;
use partition_lab_core::forecast::Dependents;
use partition_lab_core::parser::cli_output::{ParseResult, PasteOptions};
use partition_lab_core::simulation::ReportOptions;
use partition_lab_core::text::forecast::ForecastResult;
use partition_lab_core::{Report, Scenario};
use schemars::generate::SchemaSettings;
use serde_json::json;

use crate::bundles::generate_index_module;
use crate::{Site, read_text};

/// Writes the assets. The files of `static/styles/NAME/` become `NAME.css`, in order of file name.
pub fn write_assets(site: &Site) -> Result<()> {
    let mut sheets: BTreeMap<PathBuf, String> = BTreeMap::new();
    for path in site.list_files("static") {
        let relative_path = path.strip_prefix(site.project_directory.join("static"))?;
        if let Ok(style_path) = relative_path.strip_prefix("styles") {
            let directory = style_path.parent().context("expected a path of the form static/styles/NAME/FILE")?;
            sheets.entry(directory.with_extension("css")).or_default().push_str(&read_text(&path)?);
        } else if !path.to_string_lossy().ends_with(".d.ts") {
            site.write_file(relative_path, fs::read(&path)?)?;
        }
    }
    for path in site.list_files("web/content/scenarios") {
        site.write_file(path.strip_prefix(site.project_directory.join("web/content"))?, fs::read(&path)?)?;
    }
    // Draft 7 is the newest draft that editors fully support.
    let scenario_schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Scenario>();
    site.write_file("scenario.schema.json", serde_json::to_string_pretty(&scenario_schema)? + "\n")?;
    site.write_file("api.schema.json", generate_api_schema())?;
    site.write_file("bundles/index.js", generate_index_module())?;
    sheets.iter().try_for_each(|(path, css)| site.write_file(path, css))
}

/// Returns the schemas of the arguments and results of `api.js`, from which its TypeScript types are generated.
fn generate_api_schema() -> String {
    // A field with a default is optional in an argument, but always present in a result.
    let mut arguments = SchemaSettings::draft07().for_deserialize().into_generator();
    arguments.subschema_for::<Scenario>();
    arguments.subschema_for::<ReportOptions>();
    arguments.subschema_for::<PasteOptions>();
    arguments.subschema_for::<Dependents>();

    let mut results = SchemaSettings::draft07().for_serialize().into_generator();
    results.subschema_for::<Report>();
    results.subschema_for::<RemapReport>();
    results.subschema_for::<ParseResult>();
    results.subschema_for::<ForecastResult>();

    let mut definitions = results.take_definitions(true);
    definitions.extend(arguments.take_definitions(true));
    json!({ "title": "Api", "definitions": definitions }).to_string()
}
