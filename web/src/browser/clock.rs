//! The page's clock and motion preference. A native build, which renders first frames, has neither.

fn get_window() -> Option<web_sys::Window> {
    cfg!(target_family = "wasm").then(web_sys::window)?
}

/// Returns `performance.now()`.
pub(crate) fn read_clock_ms() -> f64 {
    get_window().and_then(|window| window.performance()).map_or(0.0, |performance| performance.now())
}

/// Returns whether something may start to move without a request from the reader.
pub(crate) fn is_motion_allowed() -> bool {
    let query = get_window().and_then(|window| window.match_media("(prefers-reduced-motion: reduce)").ok()?);
    query.is_some_and(|query| !query.matches())
}
