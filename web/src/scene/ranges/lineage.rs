//! The lineage of ranges, one row for each generation, and the followed key's path through it.

use partition_lab_core::elastic::{POINTS, Phase, RangeStatus};
use partition_lab_core::scene::ranges::{Block, Contents, ReadStatus};
use yew::{Html, html};

use super::shapes::{
    render_boxes, render_canvas, render_grid, render_label, render_pin, render_rect, render_vertical_line,
};

/// Above either limit, blocks are rendered as unlabelled bands.
const MAX_DETAILED_ROWS: u32 = 7;
const MAX_DETAILED_BLOCKS: usize = 64;

const GAP_PX: u32 = 14;

/// The followed key's point, and the anchor that its animation starts from.
pub type FollowedKey = Option<(u32, String)>;

fn format_kind(block: &Block) -> &'static str {
    match block.status {
        RangeStatus::Expired => "expired",
        RangeStatus::Sealed { .. } => "sealed",
        RangeStatus::Open if block.phase == Phase::Waiting => "waiting",
        RangeStatus::Open => "open",
    }
}

fn count_rows(blocks: &[Block]) -> u32 {
    blocks.iter().map(|block| block.row + 1).max().unwrap_or(1)
}

pub fn can_show_contents(blocks: &[Block]) -> bool {
    count_rows(blocks) <= MAX_DETAILED_ROWS && blocks.len() <= MAX_DETAILED_BLOCKS
}

/// `contents` has one entry for each block, or is empty to render bands.
pub fn render_lineage(blocks: &[Block], contents: &[Contents], followed: FollowedKey, shows_state: bool) -> Html {
    if contents.is_empty() {
        return render_bands(blocks, followed);
    }
    let height = if shows_state { 68 } else { 53 };
    let compute_top = |row: u32| GAP_PX + row * (height + GAP_PX);
    let mut shapes = Vec::new();
    for block in blocks {
        if let Some(row) = block.child_row {
            let bottom = compute_top(block.row) + height;
            shapes.push(render_rect("pl-descent", None, compute_inset(block, 4), bottom, compute_top(row) - bottom));
        }
    }
    let target = blocks.iter().rfind(|block| block.followed).map(|block| compute_top(block.row)).zip(followed);
    shapes.push(target.iter().map(|(top, (point, _))| render_vertical_line("pl-thread", *point, 0, *top)).collect());
    for (block, contents) in blocks.iter().zip(contents) {
        shapes.push(render_block(block, contents, compute_top(block.row), height, shows_state));
    }
    shapes.extend(target.map(|(top, (point, anchor))| render_pin("followed", point, top - 4, None, Some(anchor))));
    render_canvas("pl-lineage", compute_top(count_rows(blocks)) - GAP_PX + 2, shapes)
}

/// Returns the start and width of `block` in points, less a margin on each side of `margin_px` in a 500 px figure.
fn compute_inset(block: &Block, margin_px: u32) -> (u32, u32) {
    let margin = (margin_px * POINTS / 500).min(block.bounds.width() / 4);
    (block.bounds.lo + margin, block.bounds.width() - 2 * margin)
}

fn render_block(block: &Block, contents: &Contents, top: u32, height: u32, shows_state: bool) -> Html {
    let class = if block.followed { "pl-block pl-visited" } else { "pl-block" };
    let note_class = if contents.alarming { "pl-alarming" } else { "" };
    let (title, bounds) = (block.title(), block.bounds);
    let (left, width) = compute_inset(block, 8);
    let to_point = |offset: u64| left + (offset * u64::from(width) / contents.slots) as u32;
    let runs = contents.runs.iter().map(|run| {
        let (kind, y, height) = match run.status {
            ReadStatus::Unread => ("unread", 23, 11),
            ReadStatus::Read => ("read", 30, 4),
            ReadStatus::Lost => ("lost", 23, 11),
        };
        let class = if run.followed { "pl-run pl-visited" } else { "pl-run" };
        render_rect(class, Some(kind), (to_point(run.from), to_point(run.to) - to_point(run.from)), top + y, height)
    });
    html! {
        <g>
            { render_rect(class, Some(format_kind(block)), compute_inset(block, 2), top, height) }
            { render_label("pl-block-name", bounds, top + 17, &[&*title, &block.name][usize::from(title == block.name)..]) }
            { render_label(note_class, bounds, top + 47, &[&contents.note, &contents.brief]) }
            { shows_state.then(|| render_label("pl-block-state", bounds, top + 62, &[&contents.state])) }
            { for runs }
            { contents.checkpoint.map(|offset| render_pin("checkpoint", to_point(offset), top + 21, None, None)) }
        </g>
    }
}

/// Renders one path for each kind of block. A band extends down to the row of its children.
fn render_bands(blocks: &[Block], followed: FollowedKey) -> Html {
    let row_count = count_rows(blocks);
    let render_kind = |kind: &'static str| {
        let to_band = |block: &Block| (block.bounds, block.row, block.child_row.unwrap_or(row_count) - block.row);
        render_boxes("pl-band", Some(kind), blocks.iter().filter(|block| format_kind(block) == kind).map(to_band))
    };
    let height = (row_count * 22).clamp(44, 198);
    let paths = ["expired", "sealed", "waiting", "open"].map(render_kind);
    let mut shapes = vec![render_grid(row_count, 0, height, paths.into())];
    if let Some((point, anchor)) = followed {
        shapes.push(render_vertical_line("pl-thread", point, 0, height - 4));
        shapes.push(render_pin("followed", point, height - 10, None, Some(anchor)));
    }
    render_canvas("pl-lineage pl-bands", height, shapes)
}
