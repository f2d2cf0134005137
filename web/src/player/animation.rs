//! The playhead within one step.

use partition_lab_core::scene::Playback;
use partition_lab_core::story::Story;

use crate::browser::{is_motion_allowed, read_clock_ms};

/// The interval between two renders. The browser moves the markers in between.
pub(super) const TICK_MS: u32 = 80;

/// After a longer interval, such as time spent off screen, playback continues from where it was.
const MAX_ELAPSED_MS: f64 = 300.0;

pub(super) struct Animation {
    pub playback: Playback,
    /// The number of playbacks that this one has replaced.
    pub generation: u32,
    pub time_ms: u32,
    /// The page's clock at `time_ms`, or `None` while paused.
    clock_ms: Option<f64>,
}

impl Animation {
    /// Returns the step at `step_index`, paused at its end.
    pub fn new(story: &mut Story, step_index: usize, generation: u32) -> Self {
        let playback = Playback::new(story, step_index);
        Self { time_ms: playback.duration_ms(), playback, generation, clock_ms: None }
    }

    pub fn is_running(&self) -> bool {
        self.clock_ms.is_some()
    }

    pub fn is_finished(&self) -> bool {
        self.time_ms == self.playback.duration_ms()
    }

    /// Returns the elapsed share of the step, from 0 to 1000.
    pub fn compute_progress(&self) -> u32 {
        (self.time_ms * 1000).checked_div(self.playback.duration_ms()).unwrap_or(1000)
    }

    /// Pauses at `progress` per mille of the step.
    pub fn seek(&mut self, progress: u32) {
        (self.time_ms, self.clock_ms) = (self.playback.duration_ms() * progress / 1000, None);
    }

    /// Plays the step from its start, unless the reader prefers reduced motion.
    pub fn restart(&mut self) {
        if is_motion_allowed() {
            self.time_ms = 0;
            self.set_running(true);
        }
    }

    pub fn set_running(&mut self, is_running: bool) {
        self.clock_ms = (is_running && !self.is_finished()).then(read_clock_ms);
    }

    pub fn tick(&mut self) {
        if let Some(previous_ms) = self.clock_ms {
            let elapsed_ms = (read_clock_ms() - previous_ms).min(MAX_ELAPSED_MS).round() as u32;
            self.time_ms = (self.time_ms + elapsed_ms).min(self.playback.duration_ms());
            self.set_running(true);
        }
    }
}
