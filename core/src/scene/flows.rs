//! The geometry of a flow diagram for a resize: load before, load after, and ribbons of traffic between them.

use core::ops::Range;

use crate::analysis::{KeyMovement, KeySet, Remap};
use crate::error::Problem;
use crate::prelude::*;

/// Above this partition count, adjacent partitions share a column.
const MAX_COLUMN_COUNT: u32 = 32;
/// The width of a column, in the x units of a [`Ribbon`].
pub const COLUMN_WIDTH: u32 = 100;
/// The margin on each side of a column, in the same units.
pub const COLUMN_MARGIN: u32 = 10;

/// The traffic of one column, indexed by [`KeyMovement`].
pub type ColumnLoad = [u64; 3];

/// Traffic from one column to another. `before` and `after` are x ranges whose width is proportional to the traffic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ribbon {
    pub movement: KeyMovement,
    pub before: Range<u32>,
    pub after: Range<u32>,
}

/// Two rows of columns and the ribbons between them. Both rows have as many columns as the larger count needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlowDiagram {
    pub remap: Remap,
    pub partitions_per_column: u32,
    pub before: Vec<ColumnLoad>,
    pub after: Vec<ColumnLoad>,
    /// The traffic of the busiest column in either row.
    pub max_traffic: u64,
    pub ribbons: Vec<Ribbon>,
}

impl FlowDiagram {
    /// Lays out the movement of `keys` from `from` to `to` partitions.
    pub fn new(keys: &KeySet, from: u32, to: u32) -> Result<Self, Problem> {
        Remap::check_counts(from, to)?;
        let partition_count = from.max(to);
        let partitions_per_column = partition_count.div_ceil(MAX_COLUMN_COUNT);
        let column_count = partition_count.div_ceil(partitions_per_column) as usize;
        let columns: Vec<u8> =
            (0..partition_count).map(|partition| (partition / partitions_per_column) as u8).collect();

        // Indexed by `source * column_count + target`. The visitor runs once for each key, so it captures slices.
        let mut matrix = vec![ColumnLoad::default(); column_count * column_count];
        let (cells, columns) = (&mut matrix[..], &columns[..]);
        let remap = Remap::compute_with_visitor(
            keys,
            from,
            to,
            #[inline(always)]
            |flow, movement| {
                let (source, target) = (columns[flow.before as usize] as usize, columns[flow.after as usize] as usize);
                cells[source * column_count + target][movement as usize] += flow.amount.traffic;
            },
        )?;

        let (mut before, mut after) = (vec![[0; 3]; column_count], vec![[0; 3]; column_count]);
        let mut edges = Vec::new();
        for (index, load) in matrix.into_iter().enumerate() {
            let (source, target) = (index / column_count, index % column_count);
            for (movement, traffic) in KeyMovement::ALL.into_iter().zip(load).filter(|&(_, traffic)| traffic > 0) {
                before[source][movement as usize] += traffic;
                after[target][movement as usize] += traffic;
                edges.push((source, target, movement, traffic));
            }
        }
        let max_traffic = before.iter().chain(&after).map(|load| load.iter().sum()).max().unwrap_or(0);
        let [mut allocate_top, mut allocate_bottom] = [&before, &after].map(|row| build_allocator(row, max_traffic));
        let build_ribbon = |(source, target, movement, traffic)| Ribbon {
            movement,
            before: allocate_top(source, traffic),
            after: allocate_bottom(target, traffic),
        };
        let ribbons = edges.into_iter().map(build_ribbon).collect();
        Ok(Self { remap, partitions_per_column, before, after, max_traffic, ribbons })
    }
}

/// Returns a function of (column, traffic) that allocates x ranges from left to right, centred in each column.
fn build_allocator(loads: &[ColumnLoad], max_traffic: u64) -> impl FnMut(usize, u64) -> Range<u32> + use<> {
    // The next free position in each column, in units of traffic.
    let mut cursors: Vec<_> = loads.iter().map(|load| (max_traffic - load.iter().sum::<u64>()) / 2).collect();
    move |column, traffic| {
        let (left, width) = (column as u32 * COLUMN_WIDTH + COLUMN_MARGIN, u64::from(COLUMN_WIDTH - 2 * COLUMN_MARGIN));
        let to_x = |position: u64| left + (position * width / max_traffic) as u32;
        cursors[column] += traffic;
        to_x(cursors[column] - traffic)..to_x(cursors[column])
    }
}
