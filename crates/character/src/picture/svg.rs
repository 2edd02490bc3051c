//! Checks that an SVG is only a drawing.
//!
//! In an `<img>` a browser runs no script and loads nothing, whatever the file says. The check is
//! for clients that show it in another way, and for authors, who would otherwise see parts vanish.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const NAMESPACE: &str = "http://www.w3.org/2000/svg";
/// The elements of these run code and load files in ways of their own.
const FOREIGN_NAMESPACES: [&str; 2] =
    ["http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML"];
const POSE_ATTRIBUTE: &str = "data-pose";

/// The root element alone, with `data-pose` set, so that one drawing's styles can serve every pose.
///
/// What precedes it is dropped: a DOCTYPE or an instruction could add to what is checked here.
pub(super) fn posed(text: &str, pose: &str) -> Result<String, String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read(&mut reader, text, pose).map_err(|problem| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        format!("line {}: {problem}", read.filter(|&byte| byte == b'\n').count() + 1)
    })
}

fn read(reader: &mut Reader<&[u8]>, text: &str, pose: &str) -> Result<String, String> {
    let root = loop {
        match reader.read_event().map_err(malformed)? {
            Event::Start(root) => break root,
            Event::Eof => return Err("it has no <svg> element".into()),
            _ => {}
        }
    };
    let attributes = checked_attributes(&root)?;
    if root.name().0 != "svg" || !attributes.contains(&("xmlns".into(), NAMESPACE.into())) {
        return Err(format!("it must begin with <svg xmlns=\"{NAMESPACE}\">"));
    }
    let start = reader.buffer_position() as usize;
    let end = check_content(reader)?;
    let kept = attributes.iter().filter(|(name, _)| name != POSE_ATTRIBUTE);
    let kept =
        kept.map(|(name, value)| format!(" {name}=\"{}\"", quick_xml::escape::escape(value)));
    let (kept, content) = (String::from_iter(kept), &text[start..end]);
    Ok(format!("<svg {POSE_ATTRIBUTE}=\"{pose}\"{kept}>{content}</svg>"))
}

/// Reads to the root's end tag, and gives the place where that begins.
fn check_content(reader: &mut Reader<&[u8]>) -> Result<usize, String> {
    // A style sheet may come in pieces, between comments and CDATA sections.
    let (mut depth, mut style) = (0, None::<String>);
    loop {
        let place = reader.buffer_position() as usize;
        let piece = match reader.read_event().map_err(malformed)? {
            Event::Start(_) if style.is_some() => return Err("<style> holds an element".into()),
            Event::Start(element) => {
                checked_attributes(&element)?;
                style = (element.local_name().into_inner() == "style").then(String::new);
                depth += 1;
                continue;
            }
            Event::End(_) if depth == 0 => return Ok(place),
            Event::End(_) => {
                style.take().as_deref().map(check_style).transpose()?;
                depth -= 1;
                continue;
            }
            Event::Text(text) => text.into_inner(),
            Event::CData(text) => text.into_inner(),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.into_inner());
                quick_xml::escape::unescape(&reference).map_err(malformed)?.into_owned().into()
            }
            Event::Comment(_) | Event::PI(_) => continue,
            Event::Eof => return Err("<svg> is never closed".into()),
            _ => return Err("a declaration stands inside <svg>".into()),
        };
        style.iter_mut().for_each(|style| style.push_str(&piece));
    }
}

fn checked_attributes(element: &BytesStart<'_>) -> Result<Vec<(String, String)>, String> {
    let tag = element.local_name().into_inner();
    if ["script", "foreignobject", "handler"].contains(&&*tag.to_ascii_lowercase()) {
        return Err(format!("<{tag}> is not allowed in a picture"));
    }
    let mut attributes = Vec::new();
    for attribute in element.attributes() {
        let attribute = attribute.map_err(malformed)?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
        let (name, local) = (attribute.key.0, attribute.key.local_name().into_inner());
        if is_handler(name) {
            return Err(format!("{name} is a script, which is not allowed in a picture"));
        } else if name.starts_with("xmlns") && FOREIGN_NAMESPACES.contains(&&*value) {
            return Err("HTML and MathML are not allowed in a picture".into());
        } else if name == "attributeName" && (value.contains("href") || is_handler(value.trim())) {
            return Err(format!("{value} may not be animated"));
        } else if local == "href" || name == "xml:base" {
            check_reference(&value)?;
        } else if name == local && !name.starts_with("data-") {
            // Any of SVG's own attributes may be read as CSS. Editors' notes have a prefix.
            check_style(&value)?;
        }
        attributes.push((name.to_owned(), value.into_owned()));
    }
    Ok(attributes)
}

fn is_handler(name: &str) -> bool {
    name.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("on"))
}

fn check_style(css: &str) -> Result<(), String> {
    let css = css.to_ascii_lowercase();
    // An escape could spell any of the others.
    if let Some(word) = ["@import", "image-set(", "src(", "\\"].iter().find(|w| css.contains(*w)) {
        return Err(format!("{word} is not allowed in a picture's styles"));
    }
    css.split("url(")
        .skip(1)
        .try_for_each(|rest| check_reference(rest.trim_start().trim_start_matches(['"', '\''])))
}

fn check_reference(target: &str) -> Result<(), String> {
    let inner = ["#", "data:image/png", "data:image/jp", "data:image/gif", "data:image/webp"];
    if inner.iter().chain(&["data:font/"]).any(|start| target.trim_start().starts_with(start)) {
        return Ok(());
    }
    let shown = String::from_iter(target.chars().take_while(|&c| c != ')').take(60));
    Err(format!("it refers to {shown:?}, which is outside the picture"))
}

fn malformed(cause: impl std::fmt::Display) -> String {
    format!("it is not plain, well-formed SVG: {cause}")
}
