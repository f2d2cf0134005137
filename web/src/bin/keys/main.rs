//! The wasm side of `static/check/serve.js`. A file arrives in chunks; requests and replies are JSON text.

use encoding_rs::{Decoder, UTF_8};
use partition_lab_core::forecast::KeyRequest;
use partition_lab_core::parser::ParseDiagnostic;
use partition_lab_core::parser::key_file::{
    KeyCallback, KeyFileLayout, KeyHistogram, KeyReader, MovedKeysWriter, SplitMode,
};
use wasm_bindgen::prelude::*;

fn main() {}

/// The number of lines given to the CSV sniffer, enough to get past any title rows.
const SNIFFED_LINE_COUNT: usize = 100;

/// Decodes the start of a file up to its last complete line, as UTF-8 unless a byte-order mark indicates UTF-16.
#[wasm_bindgen(js_name = decodeHead)]
pub fn decode_head(bytes: &[u8], is_whole_file: bool) -> String {
    let text = UTF_8.decode(bytes).0;
    text.rsplit_once(['\n', '\r']).filter(|_| !is_whole_file).map_or(&*text, |(lines, _)| lines).into()
}

/// Returns the delimiter if `head` is a table with more than one column.
#[wasm_bindgen(js_name = detectSeparator)]
pub fn detect_separator(head: &str) -> Option<u8> {
    let lines: String = head.split_inclusive('\n').take(SNIFFED_LINE_COUNT).collect();
    let table = SplitMode::contains_separator(&lines)
        .then(|| csv_nose::Sniffer::new().sniff_bytes(lines.as_bytes()).ok())??;
    (table.num_fields > 1).then_some(table.dialect.delimiter)
}

/// Decodes and parses the chunks of one pass over a file.
struct ChunkParser {
    decoder: Decoder,
    text: String,
    reader: KeyReader,
}

impl ChunkParser {
    fn new(layout: KeyFileLayout) -> Self {
        Self { decoder: UTF_8.new_decoder(), text: String::new(), reader: KeyReader::new(layout) }
    }

    /// An empty `chunk` ends the file. Only that call returns warnings.
    fn feed(&mut self, chunk: &[u8], on_key: KeyCallback<'_>) -> Result<Vec<ParseDiagnostic>, ParseDiagnostic> {
        self.text.clear();
        self.text.reserve(self.decoder.max_utf8_buffer_length(chunk.len()).unwrap_or_default());
        // With this capacity the decoder consumes all of `chunk`. `KeyReader` reports the line of any invalid byte.
        let _ = self.decoder.decode_to_string(chunk, &mut self.text, chunk.is_empty());
        match chunk {
            [] => self.reader.finish(&self.text, on_key),
            _ => self.reader.feed(&self.text, on_key).map(|()| Vec::new()),
        }
    }
}

/// The keys of one file, parsed with one layout, client and encoding.
#[wasm_bindgen]
pub struct KeyFile {
    request: KeyRequest,
    parser: ChunkParser,
    histogram: KeyHistogram,
    warnings: Vec<ParseDiagnostic>,
}

/// A second pass, which lists the keys that move.
#[wasm_bindgen]
pub struct MovedKeysExport {
    parser: ChunkParser,
    writer: MovedKeysWriter,
}

#[wasm_bindgen]
impl KeyFile {
    #[wasm_bindgen(constructor)]
    pub fn new(request: &str) -> Result<Self, JsError> {
        let request: KeyRequest = serde_json::from_str(request)?;
        let histogram = KeyHistogram::new(request.client, request.encoding);
        Ok(Self { parser: ChunkParser::new(request.layout), request, histogram, warnings: Vec::new() })
    }

    /// Whether `request` can be answered without parsing the file again.
    #[wasm_bindgen(js_name = canAnswer)]
    pub fn can_answer(&self, request: &str) -> Result<bool, JsError> {
        Ok(self.request.has_same_parse_options(&serde_json::from_str(request)?))
    }

    /// Parses the next `chunk` of the file. An empty `chunk` ends the file.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<(), JsError> {
        self.warnings = self.parser.feed(chunk, &mut |key, count| self.histogram.add(key, count))?;
        Ok(())
    }

    /// Returns the reply to `request` as JSON text.
    #[wasm_bindgen(js_name = answerRequest)]
    pub fn answer_request(&self, request: &str) -> Result<String, JsError> {
        let request: KeyRequest = serde_json::from_str(request)?;
        Ok(serde_json::to_string(&request.build_reply(&self.histogram, self.warnings.clone()))?)
    }
}

#[wasm_bindgen]
impl MovedKeysExport {
    #[wasm_bindgen(constructor)]
    pub fn new(keys: &KeyFile, request: &str) -> Result<Self, JsError> {
        let request: KeyRequest = serde_json::from_str(request)?;
        let query = request.query.ok_or_else(|| JsError::new("the partition count is not known"))?;
        Ok(Self {
            parser: ChunkParser::new(request.layout),
            writer: MovedKeysWriter::new(&keys.histogram, query.from, query.to),
        })
    }

    /// Parses `chunk` as [`KeyFile::feed`] does, and returns the next chunk of CSV.
    pub fn feed(&mut self, keys: &KeyFile, chunk: &[u8]) -> Result<Vec<u8>, JsError> {
        self.parser.feed(chunk, &mut |key, _| {
            self.writer.add(&keys.histogram, key);
            Ok(())
        })?;
        Ok(self.writer.take_output())
    }
}
