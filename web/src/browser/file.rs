//! Reading a file that the user selected.

use partition_lab_core::Problem;
use partition_lab_core::format::truncate_text;
use partition_lab_core::limits::Limit;
use wasm_bindgen::prelude::*;
use web_sys::{File, FileReader};
use yew::Callback;

#[derive(Debug, thiserror::Error)]
#[error("the browser could not read this file")]
struct FileReadError;

/// Reads `file` as text, in the encoding of its byte-order mark. A file larger than `limit` is an error.
pub(crate) fn read_file(file: &File, limit: Limit, on_load: Callback<Result<String, Problem>>) {
    let file_name = truncate_text(&file.name());
    if let Err(problem) = limit.check_field(&file_name, file.size() as u64) {
        return on_load.emit(Err(problem));
    }
    let read_error = Problem::new(file_name, FileReadError);
    let Ok(reader) = FileReader::new().and_then(|reader| reader.read_as_text(file).map(|()| reader)) else {
        return on_load.emit(Err(read_error));
    };
    let finished_reader = reader.clone();
    let on_load_end = Closure::once_into_js(move || {
        on_load.emit(finished_reader.result().ok().and_then(|result| result.as_string()).ok_or(read_error));
    });
    reader.set_onloadend(Some(on_load_end.unchecked_ref()));
}
