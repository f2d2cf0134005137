//! Side effects that a figure requests. The element or the page performs them after the next render.

/// One request to the element or the page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Writes text to the clipboard. If the browser denies access, the element shows the text instead.
    Copy(String),
    /// Saves `text` as a file.
    Download { file_name: String, text: String },
    /// Saves the figure as a PNG file.
    SavePicture { file_name: String },
    /// Enters or leaves full screen.
    ToggleFullScreen,
    /// Tells the page the title and the caption of each step, as a JSON array of pairs.
    SetTranscript(String),
    /// Focuses the element whose `data-focus` attribute has this value.
    Focus(&'static str),
    /// Reads a storage key. The site responds with the call `stored` (empty if unset) or `storage-failed`, and calls
    /// `stored` again whenever another tab writes. Third-party pages do not respond.
    Load { key: &'static str },
    /// Writes a storage key. To keep another tab's data, `Load` first, merge, and store in response to `stored`.
    Store { key: &'static str, text: String },
    /// Reports that the reader completed the task with this name.
    CompleteTask(String),
    /// Asks the page to copy its own address, with this query in the fragment.
    Share { query: String },
    /// Asks the page to show `fix` in the figure whose `id` is `figure_id`.
    ShowFix { figure_id: String, fix: &'static str },
}

impl Effect {
    /// Returns the `kind`, `name` and `text` of the `partition-lab-signal` event.
    pub(super) fn to_signal(&self) -> (&str, &str, &str) {
        match self {
            Self::Copy(text) => ("copy", "", text),
            Self::Download { file_name, text } => ("download", file_name, text),
            Self::SavePicture { file_name } => ("picture", file_name, ""),
            Self::ToggleFullScreen => ("full-screen", "", ""),
            Self::SetTranscript(json) => ("transcript", "", json),
            Self::Focus(name) => ("focus", name, ""),
            Self::Load { key } => ("load", key, ""),
            Self::Store { key, text } => ("store", key, text),
            Self::CompleteTask(name) => ("task", name, ""),
            Self::Share { query } => ("share", "", query),
            Self::ShowFix { figure_id, fix } => ("watch", figure_id, fix),
        }
    }
}

/// The effects that are waiting for the next render.
pub type EffectQueue = Vec<Effect>;
