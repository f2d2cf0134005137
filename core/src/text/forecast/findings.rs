//! Words the findings of a diagnosis.

use super::format_partitions;
use crate::forecast::{Diagnosis, DiagnosisFinding, EvidenceStrength, PartitionerCandidate};
use crate::format::{Thousands, format_count, format_thousands};
use crate::kafka::Encoding;
use crate::prelude::*;

/// Words each finding. The text may quote a key, so it must not be interpreted as markup.
pub fn describe_findings(diagnosis: &Diagnosis) -> Vec<String> {
    diagnosis.findings.iter().map(describe_finding).collect()
}

/// Returns text such as `murmur2 at 12 partitions; CRC32 of int64 keys at 6 partitions`.
fn describe_candidates(candidates: &[PartitionerCandidate]) -> String {
    let describe_candidate = |&PartitionerCandidate { family, encoding, partitions, .. }: &PartitionerCandidate| {
        let encoding = if encoding == Encoding::String { String::new() } else { format!(" of {encoding} keys") };
        format!("{}{encoding} at {}", family.label(), format_partitions(partitions))
    };
    candidates.iter().map(describe_candidate).collect::<Vec<_>>().join("; ")
}

fn describe_finding(finding: &DiagnosisFinding) -> String {
    use DiagnosisFinding as Finding;

    match *finding {
        Finding::NoDump => "There is no record dump, so nothing shows where keys really are.".into(),
        Finding::NoKeys => "No record in the dump has a key. Records without keys are not placed by a hash, so a resize moves none.".into(),
        Finding::SinglePartition => "With one partition, every client puts every key in the same place.".into(),
        Finding::Consistent => "The dump shows no sign of an earlier resize or a second client. It speaks only for the stretch of the log that it covers.".into(),
        Finding::Resized { earlier_count } => format!("This topic has been resized already, most likely from {}.", format_partitions(earlier_count)),
        Finding::SecondClient => "Two different partitioners have written to this topic.".into(),
        Finding::PartlyUnexplained => "Some records are not where the usual partitioner would put them.".into(),
        Finding::Unexplained => "No known client explains this dump. Look for a custom partitioner, explicit partitions, or keys that were hashed as other bytes than they print as.".into(),
        Finding::TooThin { placement_count } => {
            let placements = format_count(placement_count, "placement of a key", "placements of keys");
            format!("The dump is too thin to tell: it has {placements}. A few dozen keys are usually enough.")
        }
        Finding::Fit { candidate, placement_count, supplements_current } => {
            let (fit, client) = (describe_candidates(&[candidate]), candidate.client().label());
            let (explained, total) = (Thousands(candidate.explains), Thousands(placement_count));
            let part = if candidate.explains == placement_count { "all".into() } else { format!("{explained} of the") };
            let evidence = match candidate.strength {
                EvidenceStrength::Strong => "The evidence is strong: luck would fit as well less than once in a million times.",
                EvidenceStrength::Fair => "The evidence is fair: luck would fit as well less than once in a thousand times.",
                EvidenceStrength::Thin => "The evidence is thin.",
            };
            if supplements_current {
                format!("An earlier count, {fit}, explains {part} {total} placements. A key that stayed fits both counts. {evidence}")
            } else {
                format!("The hash that {client} uses, {fit}, explains {part} {total} placements of a key in a partition. {evidence}")
            }
        }
        Finding::Remainder { placement_count, ref rivals } => {
            let placements = format_count(placement_count, "placement is", "placements are");
            if rivals.is_empty() {
                format!("{placements} left unexplained. A producer may be choosing partitions itself.")
            } else {
                format!("{placements} left over, too few to be sure of the cause. These would fit: {}.", describe_candidates(rivals))
            }
        }
        Finding::Rivals { ref rivals, is_tentative } => {
            let qualifier = if is_tentative { "so far" } else { "about as well" };
            format!("These fit {qualifier}: {}.", describe_candidates(rivals))
        }
        Finding::CurrentCountUnused => "No dumped record shows the present count in use. Either the dump is all older, or a producer has not noticed the resize.".into(),
        Finding::SplitKeys { key_count, outranked_count } => {
            let mut text = format!("{} in more than one partition.", format_count(key_count, "key sits", "keys sit"));
            if outranked_count > 0 {
                let part = if outranked_count == key_count { "each".into() } else { format_thousands(outranked_count) };
                text += &format!(" For {part} of them the highest offset is outside the key’s present partition, so under offset versions their newer writes in the dump were refused.");
            }
            text
        }
        Finding::NoSplitKeys => "No key in the dump sits in two partitions.".into(),
        Finding::ClientMismatch { selected, inferred } => {
            let (client, family, inferred) = (selected.label(), selected.family().label(), inferred.label());
            format!("You chose {client}, which uses {family}, but the dump points to {inferred}. The forecast follows your choice.")
        }
        Finding::EncodingMismatch { selected, inferred } => format!("You chose the {selected} encoding, but the dump points to {inferred}. The forecast follows your choice."),
        Finding::UnencodableKey { ref key, encoding } => {
            let cause = encoding.encode(key).err().map_or_default(|error| format!(": {error}"));
            format!("Some dumped keys are left out of the forecast{cause}.")
        }
        Finding::OffsetDiscontinuity { partition } => format!("The end offsets from partition {partition} on are all under half of those before it. That hints at growth from {partition} partitions, but uneven keys can do it too."),
    }
}
