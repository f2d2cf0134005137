//! The HTML that an author pastes into a post.

use html_escape::encode_double_quoted_attribute;

use super::Measurement;

/// The minimum height in px of an iframe whose figure has steps: a later step may be taller than the measured one.
const MIN_STEPPED_HEIGHT: u32 = 700;

/// The excess in px of the phone height over the column height from which each layout reserves its own height.
const RESPONSIVE_HEIGHT_THRESHOLD: u32 = 60;

/// The markup that a snippet uses.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum SnippetKind {
    /// The custom element, with an inline style that reserves its height.
    #[default]
    Element,
    /// The custom element, for a page whose Content Security Policy forbids inline styles.
    UnstyledElement,
    Iframe,
}

pub(super) struct Snippet<'a> {
    pub site_url: &'a str,
    /// The name of the fallback link and of the iframe.
    pub title: &'a str,
    pub attributes: Vec<(&'a str, &'a str)>,
    pub measurement: &'a Measurement,
}

impl Snippet<'_> {
    pub fn to_html(&self, kind: SnippetKind) -> String {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.attributes).finish();
        let (site_url, title) = (escape_html(self.site_url), escape_html(self.title));
        let frame_url = format!("{site_url}frame.html?{}", escape_html(&query));
        let &Measurement { phone_height, column_height, has_steps, .. } = self.measurement;
        let max_height = phone_height.max(column_height);

        let style = match kind {
            SnippetKind::Iframe => {
                let height = if has_steps { max_height.max(MIN_STEPPED_HEIGHT) } else { max_height };
                return format!(
                    "<iframe src=\"{frame_url}\"\n  title=\"{title}\" width=\"100%\" height=\"{height}\" \
                     frameborder=\"0\" loading=\"lazy\" allow=\"clipboard-write; fullscreen\"></iframe>"
                );
            }
            SnippetKind::UnstyledElement => None,
            SnippetKind::Element if max_height - column_height < RESPONSIVE_HEIGHT_THRESHOLD => {
                Some(format!("display: block; min-height: {max_height}px"))
            }
            // An inline style has no media queries. The product is large below 680 px and negative above it.
            SnippetKind::Element => Some(format!(
                "display: block; min-height: clamp({column_height}px, (680px - 100vw) * 999, {phone_height}px)"
            )),
        };
        let attributes = self.attributes.iter().copied().chain(style.as_deref().map(|style| ("style", style)));
        let attributes: String =
            attributes.map(|(name, value)| format!(" {name}=\"{}\"", escape_html(value))).collect();
        format!(
            "<script type=\"module\" src=\"{site_url}partition-lab.js\"></script>\n<partition-lab{attributes}>\n  \
             <a href=\"{frame_url}\">{title}: an interactive figure</a>\n</partition-lab>"
        )
    }
}

/// Escapes an attribute value or element content. Line breaks are escaped because a blank line ends HTML in Markdown.
fn escape_html(text: &str) -> String {
    encode_double_quoted_attribute(text).replace('\r', "&#13;").replace('\n', "&#10;")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render_snippet(kind: SnippetKind, phone_height: u32, has_steps: bool) -> String {
        let measurement = &Measurement { error: None, phone_height, column_height: 400, has_steps };
        let attributes = vec![("figure", "key"), ("key", "\"><i>& \n")];
        Snippet { site_url: "https://example.com/", title: "A <b>", attributes, measurement }.to_html(kind)
    }

    #[test]
    fn values_are_escaped_in_attributes_urls_and_text() {
        let expected = r#"<script type="module" src="https://example.com/partition-lab.js"></script>
<partition-lab figure="key" key="&quot;&gt;&lt;i&gt;&amp; &#10;">
  <a href="https://example.com/frame.html?figure=key&amp;key=%22%3E%3Ci%3E%26+%0A">A &lt;b&gt;: an interactive figure</a>
</partition-lab>"#;
        assert_eq!(render_snippet(SnippetKind::UnstyledElement, 400, false), expected);
    }

    #[test]
    fn height_covers_both_layouts_and_later_steps() {
        for (kind, phone_height, has_steps, expected) in [
            (SnippetKind::Element, 300, false, "min-height: 400px\""),
            (SnippetKind::Element, 459, false, "min-height: 459px\""),
            (SnippetKind::Element, 460, false, "min-height: clamp(400px, (680px - 100vw) * 999, 460px)\""),
            (SnippetKind::Iframe, 460, false, " height=\"460\""),
            (SnippetKind::Iframe, 460, true, " height=\"700\""),
        ] {
            let snippet = render_snippet(kind, phone_height, has_steps);
            assert!(snippet.contains(expected), "{snippet}");
        }
    }
}
