//! Pastes, key files and the forecast.

mod diagnosis;
mod forecast;
mod fuzz;
mod keys;
mod layouts;
mod plan;
mod samples;

use partition_lab_core::forecast::{ForecastOutcome, ForecastRequest, Forecaster};
use partition_lab_core::input::from_json;
use partition_lab_core::parser::ParseDiagnostic;
use partition_lab_core::parser::cli_output::{ParseResult, PasteOptions, read_paste};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

const SAMPLES: [&str; 9] = [
    "console-consumer",
    "consumer-groups-describe-inactive",
    "consumer-groups-describe",
    "get-offsets-earliest",
    "get-offsets-latest",
    "kcat-format",
    "kcat-query",
    "rpk-topic-describe",
    "topics-describe",
];

fn proptest_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn load_sample(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../tests/samples/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn parse_paste(text: &str) -> ParseResult {
    read_paste(text, &PasteOptions::default()).unwrap()
}

#[track_caller]
fn assert_has_message(diagnostics: &[ParseDiagnostic], expected: &str) {
    assert!(
        diagnostics.iter().any(|diagnostic| diagnostic.message.contains(expected)),
        "no “{expected}” in {diagnostics:#?}"
    );
}

/// Runs the forecast for `request` and the `(key, count)` pairs in `keys`.
fn run_forecast(request: Value, keys: &[(String, u32)]) -> ForecastOutcome {
    let request: ForecastRequest = from_json(&request.to_string()).unwrap();
    let mut forecaster = Forecaster::new(request).unwrap();
    keys.iter().for_each(|(key, count)| forecaster.histogram.add(key, *count).unwrap());
    forecaster.finish()
}

/// Formats `ends` as the output of `kafka-get-offsets`.
fn format_end_offsets(ends: &[u64]) -> String {
    ends.iter().enumerate().map(|(id, end)| format!("listings:{id}:{end}\n")).collect()
}

/// Formats one record in the suggested `kcat -f` format.
fn format_dump_line(partition: u32, offset: u64, key: &str, tombstone: bool) -> String {
    format!("{partition}\t{offset}\t{}\t{key}\t{}\n", key.len(), if tombstone { -1 } else { 9 })
}
