//! The files of `web/content/practice/`, each parsed on first use. An error is a defect in the content.

use std::sync::LazyLock;

use partition_lab_core::Problem;
use partition_lab_core::error::UnknownName;
use partition_lab_core::input::from_json;
use partition_lab_core::practice::Library;
use partition_lab_core::practice::interview::InterviewScript;

macro_rules! include_content {
    ($name:literal) => {
        include_str!(concat!("../../../content/practice/", $name, ".json"))
    };
}

static LIBRARY: LazyLock<Result<Library, Problem>> = LazyLock::new(|| {
    let (topics, interviews) = (from_json(include_content!("topics"))?, from_json(include_content!("interviews"))?);
    let (cards, flaws) = (from_json(include_content!("cards"))?, from_json(include_content!("flaws"))?);
    Ok(Library { topics, cards, flaws, interviews })
});

static SCRIPTS: [(&str, LazyLock<Result<InterviewScript, Problem>>); 4] = [
    ("grow", LazyLock::new(|| from_json(include_content!("interviews/grow")))),
    ("stale", LazyLock::new(|| from_json(include_content!("interviews/stale")))),
    ("design", LazyLock::new(|| from_json(include_content!("interviews/design")))),
    ("behind", LazyLock::new(|| from_json(include_content!("interviews/behind")))),
];

/// Returns the topics, cards, flaws and interview overviews.
pub fn load_library() -> Result<&'static Library, Problem> {
    LIBRARY.as_ref().map_err(Problem::clone)
}

/// Returns the interview script with this `id`.
pub fn load_script(id: &str) -> Result<&'static InterviewScript, Problem> {
    let index = UnknownName::find_index("interview", id, SCRIPTS.iter().map(|(id, _)| *id));
    SCRIPTS[index.map_err(|error| Problem::new("name", error))?].1.as_ref().map_err(Problem::clone)
}
