//! URLs on the site that served this bundle, which may differ from the embedding page's origin.

use js_sys::encode_uri_component;
use wasm_bindgen::prelude::*;

/// False in the site generator, which renders first frames natively.
const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static MODULE_URL: String;
}

/// Returns the URL of `path` on the site. In a first frame the URL is relative.
pub(crate) fn resolve_site_url(path: &str) -> String {
    let module_url = if IS_BROWSER { MODULE_URL.with(String::clone) } else { String::new() };
    format!("{}{path}", module_url.rsplit_once("bundles/").map_or("", |(site_url, _)| site_url))
}

/// Returns the URL of `page` with the non-empty `attributes` in its fragment. A first frame omits them.
pub(crate) fn build_page_url(page: &str, attributes: &[(&str, &str)]) -> String {
    let mut url = resolve_site_url(page) + "#v=1";
    for (name, value) in attributes.iter().filter(|(_, value)| IS_BROWSER && !value.is_empty()) {
        url += &format!("&{name}={}", String::from(encode_uri_component(value)));
    }
    url
}
