//! Versioning, compared with responses recorded from a real OpenSearch.

mod support;

use partition_lab_core::Scenario;
use serde_json::{Value, json};
use support::{as_array, build_report, read_vectors};

fn build_request(case: &Value, version_type: &Value) -> Value {
    let version_type = if version_type == "internal" { &Value::Null } else { version_type };
    let value = if case["value"].is_null() { json!("same") } else { case["value"].clone() };
    json!({ "op": "request", "action": case["op"], "key": case["id"], "value": value, "version": case["version"], "versionType": version_type })
}

fn send_requests(commands: &[Value], gc_deletes_ms: u32) -> (Vec<Value>, Value) {
    let sinks = json!([{ "gcDeletesMs": gc_deletes_ms }]);
    let report = json!(build_report(json!({ "version": 1, "partitions": 1, "sinks": sinks, "commands": commands })));
    (as_array(&report["events"]).to_vec(), report["documents"].clone())
}

#[test]
fn every_recorded_trace_is_reproduced() {
    let vectors = read_vectors("index-traces");
    assert_eq!(as_array(&vectors["traces"]).len(), 30);
    for trace in as_array(&vectors["traces"]) {
        let is_expiry = |op: &&Value| op["op"] == "expire_deletes";
        let to_command = |op| {
            if is_expiry(&op) {
                json!({ "op": "wait", "ms": 60_001 })
            } else {
                build_request(op, &trace["version_type"])
            }
        };
        let (responses, documents) =
            send_requests(&as_array(&trace["ops"]).iter().map(to_command).collect::<Vec<_>>(), 60_000);

        let requests: Vec<_> = as_array(&trace["ops"]).iter().filter(|op| !is_expiry(op)).collect();
        assert_eq!(responses.len(), requests.len());
        for (response, op) in responses.iter().zip(requests) {
            let result = if op["status"] == 409 { &json!("conflict") } else { &op["result"] };
            assert_eq!(
                (&response["status"], &response["result"]),
                (&op["status"], result),
                "seed {}: {op}",
                trace["seed"]
            );
        }
        let to_entry = |document: &Value| {
            let value: u64 = document["value"].as_str().unwrap().parse().unwrap();
            (document["key"].as_str().unwrap().to_owned(), json!({ "version": document["version"], "value": value }))
        };
        assert_eq!(
            Value::Object(as_array(&documents).iter().map(to_entry).collect()),
            trace["final"],
            "seed {}",
            trace["seed"]
        );
    }
}

#[test]
fn well_formed_edge_cases_give_the_recorded_status_version_and_text() {
    let vectors = read_vectors("index-edge-cases");
    let get_name = |case: &Value| case["case"].as_str().unwrap().to_owned();
    let get_series = |case: &Value| {
        if get_name(case).starts_with("gc") {
            get_name(case).rsplit(' ').next().unwrap().to_owned()
        } else {
            String::new()
        }
    };

    let mut case_count = 0;
    for (series, gc_deletes_ms) in [("", 60_000), ("norefresh", 2_000), ("refresh", 2_000)] {
        let cases: Vec<_> = as_array(&vectors["cases"])
            .iter()
            .filter(|case| case["http"] == 200 && get_series(case) == series)
            .collect();
        let get_wait_ms = |case| {
            [("1.2s", 1_200), ("2.6s", 1_400)]
                .iter()
                .find(|(label, _)| get_name(case).contains(label))
                .map_or(0, |wait| wait.1)
        };
        let commands = cases.iter().flat_map(|case| {
            [json!({ "op": "wait", "ms": get_wait_ms(case) }), build_request(case, &case["version_type"])]
        });
        let (responses, _) = send_requests(&commands.collect::<Vec<_>>(), gc_deletes_ms);

        for (response, case) in responses.iter().zip(cases) {
            assert_eq!(response["status"], case["status"], "{case}");
            assert_eq!(response["reason"], case["reason"], "{case}");
            if case["status"] != 409 {
                assert_eq!(response["result"], case["result"], "{case}");
                assert_eq!(
                    response["storedVersion"].to_string().trim_matches('"'),
                    case["stored_version"].to_string(),
                    "{case}"
                );
            }
            case_count += 1;
        }
    }
    assert_eq!(case_count, as_array(&vectors["cases"]).iter().filter(|case| case["http"] == 200).count());
}

#[test]
fn malformed_requests_are_rejected() {
    let vectors = read_vectors("index-edge-cases");
    let malformed: Vec<_> = as_array(&vectors["cases"]).iter().filter(|case| case["http"] == 400).collect();
    assert_eq!(malformed.len(), 9);
    for case in malformed {
        let mut command = build_request(case, &case["version_type"]);
        command["versionType"] = case["version_type"].clone();
        let text = json!({ "version": 1, "partitions": 1, "commands": [command] }).to_string();
        let result = Scenario::from_json(&text).and_then(|scenario| partition_lab_core::simulate(&scenario));
        assert!(result.unwrap_err().to_string().contains("version"), "{case}");
    }
}
