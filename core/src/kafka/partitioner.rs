//! Client libraries and their hash functions. The client, not the broker, selects a record's partition.

use core::num::NonZeroU32;

use const_fnv1a_hash::fnv1a_hash_32;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::error::UnknownName;
use crate::prelude::*;

/// A client library with one of its partitioners.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr, VariantArray,
)]
#[serde(try_from = "String", into = "&str")]
#[strum(serialize_all = "kebab-case", parse_err_ty = UnknownName, parse_err_fn = Client::new_name_error)]
pub enum Client {
    #[default]
    Java,
    KafkaPython,
    Kafkajs,
    KafkajsLegacy,
    Librdkafka,
    LibrdkafkaMurmur2,
    LibrdkafkaFnv1a,
    Sarama,
    SaramaReference,
    KafkaGoHash,
}

/// How a client selects the partition of a record whose key is not hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyless {
    /// Fills a batch for one partition, then selects the next at random (KIP-480, KIP-794).
    Sticky,
    RoundRobin,
    Random,
}

impl Client {
    pub const ALL: [Self; 10] = *Self::VARIANTS.as_array().unwrap();

    #[inline]
    const fn properties(self) -> (&'static str, HashFamily, Keyless) {
        use HashFamily::{Crc32, Fnv1aAbsolute, Fnv1aMasked, Murmur2};
        use Keyless::{Random, RoundRobin, Sticky};
        match self {
            Self::Java => ("Kafka’s Java client", Murmur2, Sticky),
            Self::KafkaPython => ("kafka-python", Murmur2, Random),
            Self::Kafkajs => ("KafkaJS", Murmur2, RoundRobin),
            Self::KafkajsLegacy => ("KafkaJS, legacy", HashFamily::KafkajsLegacy, RoundRobin),
            Self::Librdkafka => ("librdkafka", Crc32, Sticky),
            Self::LibrdkafkaMurmur2 => ("librdkafka, murmur2_random", Murmur2, Sticky),
            Self::LibrdkafkaFnv1a => ("librdkafka, fnv1a_random", Fnv1aAbsolute, Sticky),
            Self::Sarama => ("Sarama", Fnv1aAbsolute, Random),
            Self::SaramaReference => ("Sarama, reference hash", Fnv1aMasked, Random),
            Self::KafkaGoHash => ("kafka-go, Hash", Fnv1aAbsolute, RoundRobin),
        }
    }

    /// The name used in scenarios, attributes and the API.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The display name.
    pub const fn label(self) -> &'static str {
        self.properties().0
    }

    #[inline]
    pub const fn family(self) -> HashFamily {
        self.properties().1
    }

    pub const fn keyless(self) -> Keyless {
        self.properties().2
    }

    /// Returns the key's hash, or `None` for a null key and, with librdkafka's default partitioner, an empty one.
    #[inline]
    pub fn hash(self, key: Option<&[u8]>) -> Option<u32> {
        key.filter(|key| !key.is_empty() || self != Self::Librdkafka).map(|key| self.family().hash(key))
    }

    /// Returns the key's partition, or `None` if the key is not hashed or `partitions` is 0.
    pub fn partition(self, key: Option<&[u8]>, partitions: u32) -> Option<u32> {
        Some(self.hash(key)? % NonZeroU32::new(partitions)?)
    }

    fn new_name_error(name: &str) -> UnknownName {
        UnknownName::new("client", name, Self::ALL.map(Self::name))
    }
}

impl TryFrom<String> for Client {
    type Error = UnknownName;

    fn try_from(name: String) -> Result<Self, UnknownName> {
        name.parse()
    }
}

static CRC32: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

const SIGN_MASK: u32 = 0x7fff_ffff;

/// A hash function. Clients of one family select the same partition for every key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum HashFamily {
    /// `Utils.toPositive(Utils.murmur2(key))` in the Java client.
    Murmur2,
    /// IEEE CRC-32, unsigned.
    Crc32,
    /// FNV-1a read as signed, with the sign of the remainder dropped.
    Fnv1aAbsolute,
    /// FNV-1a with the top bit cleared.
    Fnv1aMasked,
    /// The faulty murmur2 of KafkaJS before 2.0.
    KafkajsLegacy,
}

impl HashFamily {
    pub const ALL: [Self; 5] =
        [Self::Murmur2, Self::Crc32, Self::Fnv1aAbsolute, Self::Fnv1aMasked, Self::KafkajsLegacy];

    /// The non-negative number whose remainder by the partition count is the key's partition.
    #[inline]
    pub fn hash(self, key: &[u8]) -> u32 {
        match self {
            Self::Murmur2 => murmur2::murmur2(key, murmur2::KAFKA_SEED) & SIGN_MASK,
            Self::Crc32 => CRC32.checksum(key),
            // |h % n| equals |h| % n, provided that |h| is taken without overflow.
            Self::Fnv1aAbsolute => (fnv1a_hash_32(key, None) as i32).unsigned_abs(),
            Self::Fnv1aMasked => fnv1a_hash_32(key, None) & SIGN_MASK,
            Self::KafkajsLegacy => hash_kafkajs_legacy(key) & SIGN_MASK,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Murmur2 => "murmur2",
            Self::Crc32 => "CRC32",
            Self::Fnv1aAbsolute => "FNV-1a",
            Self::Fnv1aMasked => "masked FNV-1a",
            Self::KafkajsLegacy => "legacy murmur2",
        }
    }
}

/// Differs from murmur2 in two ways: products pass through a 64-bit float, which loses their low bits, and a partial
/// last word is mixed in by the main loop as well as by the tail step.
fn hash_kafkajs_legacy(key: &[u8]) -> u32 {
    let multiply = |value: u32| (f64::from(value as i32) * f64::from(0x5bd1_e995)) as i64 as u32;
    let read_word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));

    let mut hash = murmur2::KAFKA_SEED ^ key.len() as u32;
    for chunk in key.chunks(4) {
        let mixed = multiply(read_word(chunk));
        hash = multiply(hash) ^ multiply(mixed ^ mixed >> 24);
    }
    let tail = key.as_chunks::<4>().1;
    if !tail.is_empty() {
        hash = multiply(hash ^ read_word(tail));
    }
    hash = multiply(hash ^ hash >> 13);
    hash ^ hash >> 15
}
