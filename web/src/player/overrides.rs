//! Attributes that override parts of a scenario.

use partition_lab_core::elastic::Fault;
use partition_lab_core::error::UnknownName;
use partition_lab_core::limits::DRAWN_PARTITIONS;
use partition_lab_core::story::Retarget;
use partition_lab_core::{Problem, Scenario};

use crate::figure::Attributes;

/// Reads the attributes `from`, `to`, `client` and `key`.
pub fn read_retarget(attributes: &Attributes) -> Retarget {
    Retarget {
        from: attributes.parse_partition_count("from", DRAWN_PARTITIONS),
        to: attributes.parse_partition_count("to", DRAWN_PARTITIONS),
        client: attributes.parse_value("client"),
        key: attributes.get("key").map(String::from),
    }
}

/// Replaces the faults of every elastic topic with those in the `faults` attribute: a comma-separated list, or `none`.
pub fn override_faults(scenario: &mut Scenario, attributes: &Attributes) {
    let Some(list) = attributes.get("faults") else { return };
    let parse_fault = |name| {
        let index = UnknownName::find_index("fault", name, Fault::ALL.map(Fault::name));
        index.map(|index| Fault::ALL[index]).map_err(|error| Problem::new("faults", error))
    };
    let names = list.split(',').map(str::trim).filter(|name| !["", "none"].contains(name));
    let Some(faults): Option<Vec<_>> = attributes.ok_or_report(names.map(parse_fault).collect()) else { return };
    for range_settings in scenario.topics.iter_mut().flatten().filter_map(|topic| topic.elastic.as_mut()) {
        range_settings.faults = Some(faults.clone());
    }
}
