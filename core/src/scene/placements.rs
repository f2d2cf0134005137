//! The partition of one key under every client, before and after a resize.

use crate::analysis::Remap;
use crate::error::Problem;
use crate::kafka::{Client, Encoding};
use crate::limits;
use crate::prelude::*;

/// The clients that share one hash function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClientGroup {
    pub clients: Vec<Client>,
    pub hash_name: &'static str,
    /// `[hash, partition before, partition after]`, or `None` if these clients do not hash the key.
    pub hash_and_partitions: Option<[u32; 3]>,
}

/// One encoded key and its partitions under every client.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyPlacements {
    pub bytes: Vec<u8>,
    /// One group for each hash function, in the order of [`Client::ALL`].
    pub client_groups: Vec<ClientGroup>,
}

impl KeyPlacements {
    /// Encodes `key` and computes its partitions among `from` and among `to` partitions.
    pub fn new(key: &str, encoding: Encoding, from: u32, to: u32) -> Result<Self, Problem> {
        Remap::check_counts(from, to)?;
        limits::KEY_BYTES.check_field("key", key.len() as u64)?;
        let bytes = encoding.encode(key).map_err(|cause| Problem::new("key", cause))?.into_owned();
        let mut client_groups: Vec<ClientGroup> = Vec::new();
        for client in Client::ALL {
            let hash_name = client.family().label();
            if let Some(group) = client_groups.iter_mut().find(|group| group.hash_name == hash_name) {
                group.clients.push(client);
            } else {
                let hash_and_partitions = client.hash(Some(&bytes)).map(|hash| [hash, hash % from, hash % to]);
                client_groups.push(ClientGroup { clients: vec![client], hash_name, hash_and_partitions });
            }
        }
        Ok(Self { bytes, client_groups })
    }

    /// Returns the number of distinct partitions that the clients choose before the resize.
    pub fn count_distinct_partitions(&self) -> usize {
        let partitions: Vec<_> =
            self.client_groups.iter().filter_map(|group| Some(group.hash_and_partitions?[1])).collect();
        (0..partitions.len()).filter(|&index| !partitions[..index].contains(&partitions[index])).count()
    }

    /// Returns the number of clients for which the resize moves the key.
    pub fn count_moving_clients(&self) -> usize {
        let is_moved =
            |group: &&ClientGroup| group.hash_and_partitions.is_some_and(|[_, before, after]| before != after);
        self.client_groups.iter().filter(is_moved).map(|group| group.clients.len()).sum()
    }
}
