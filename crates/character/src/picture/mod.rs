//! A character's pictures: where they may come from, and what they may be.

mod svg;

use std::collections::BTreeMap;
use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use imagesize::ImageType;

use crate::error::CharacterError;
use crate::file::{IDLE, USUAL_POSES, decode};

pub(crate) const FOX: &[u8] = include_bytes!("../../characters/kon/kon.svg");
pub(crate) const MAX_BYTES: usize = 2 << 20;
/// Over all poses, since each is sent whole even if they share a file.
const MAX_TOTAL_BYTES: usize = 8 << 20;
const MAX_POSES: usize = 64;
/// A small file can stand for more pixels than a browser has memory for.
const MAX_SIDE: usize = 4_096;

/// Gives the file at a checked path, or `None` if there is none.
pub(crate) type Fetch<'a> = &'a dyn Fn(&str) -> io::Result<Option<Vec<u8>>>;

/// From each pose's entry under `[pictures]` to its `data:` URL.
pub(crate) fn load(
    sources: &BTreeMap<String, String>,
    fetch: Fetch<'_>,
) -> Result<BTreeMap<String, String>, CharacterError> {
    if !sources.is_empty() && !sources.contains_key(IDLE) {
        return Err(CharacterError::NoIdlePicture);
    }
    let (mut pictures, mut missing, mut total) = (BTreeMap::new(), Vec::new(), 0);
    for (count, (pose, source)) in (1..).zip(sources) {
        let refuse = |problem| CharacterError::Picture { pose: pose.clone(), problem };
        if count > MAX_POSES {
            return Err(refuse(format!("there are more than {MAX_POSES} poses")));
        }
        let (label, bytes) = match source.trim() {
            text if text.starts_with('<') => (String::new(), text.into()),
            url if url.starts_with("data:") => (String::new(), from_url(url).map_err(refuse)?),
            path => {
                let path = relative_path(path).map_err(refuse)?;
                match fetch(&path).map_err(|cause| refuse(format!("{path}: {cause}")))? {
                    Some(bytes) => (format!("{path}: "), bytes),
                    None => {
                        missing.extend((!missing.contains(&path)).then_some(path));
                        continue;
                    }
                }
            }
        };
        let url = to_url(&bytes, pose).map_err(|problem| refuse(label + &problem))?;
        total += bytes.len();
        if total > MAX_TOTAL_BYTES {
            return Err(refuse(format!("the poses come to more than {MAX_TOTAL_BYTES} bytes")));
        }
        pictures.insert(pose.clone(), url);
    }
    missing.is_empty().then_some(pictures).ok_or(CharacterError::MissingPictures(missing))
}

pub(crate) fn fox() -> BTreeMap<String, String> {
    USUAL_POSES.map(|pose| (pose.to_owned(), to_url(FOX, pose).expect("it is valid"))).into()
}

/// With `/` between its parts. It means the same to a file system and to a URL.
fn relative_path(path: &str) -> Result<String, String> {
    let parts = Vec::from_iter(path.split(['/', '\\']).filter(|&part| part != "."));
    let problem = if path.contains("://") || path.starts_with("//") {
        "is an address: put the picture beside the character's file"
    } else if path.contains(':') || parts.iter().any(|part| matches!(part.trim(), "" | "..")) {
        "is not a file within the character's folder"
    } else if parts.is_empty() || path.contains(|c: char| c.is_control() || "%?#".contains(c)) {
        "must be a file's name without %, ? or #"
    } else {
        return Ok(parts.join("/"));
    };
    Err(format!("{:?} {problem}", String::from_iter(path.chars().take(100))))
}

fn from_url(url: &str) -> Result<Vec<u8>, String> {
    let (_, data) = url.split_once(";base64,").ok_or("a data: URL must be in base64")?;
    let data = String::from_iter(data.split_ascii_whitespace());
    STANDARD.decode(data).map_err(|cause| format!("the data: URL is not base64: {cause}"))
}

/// The type is read from the bytes, since a name may lie.
fn to_url(bytes: &[u8], pose: &str) -> Result<String, String> {
    if bytes.len() > MAX_BYTES {
        return Err(format!("it is larger than {MAX_BYTES} bytes"));
    }
    let url = |kind, bytes: &[u8]| format!("data:image/{kind};base64,{}", STANDARD.encode(bytes));
    let kind = match imagesize::image_type(bytes) {
        Ok(ImageType::Png) => "png",
        Ok(ImageType::Jpeg) => "jpeg",
        Ok(ImageType::Gif) => "gif",
        Ok(ImageType::Webp) => "webp",
        _ => {
            let text = decode(bytes).ok().filter(|text| text.trim_start().starts_with('<'));
            let text = text.ok_or("it is not PNG, JPEG, GIF, WebP, or SVG in UTF-8")?;
            return Ok(url("svg+xml", svg::posed(&text, pose)?.as_bytes()));
        }
    };
    let size = imagesize::blob_size(bytes).map_err(|_| "it is damaged")?;
    if size.width.max(size.height) > MAX_SIDE {
        return Err(format!("it has more than {MAX_SIDE} pixels on a side"));
    }
    Ok(url(kind, bytes))
}
