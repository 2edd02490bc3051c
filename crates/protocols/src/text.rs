//! Commands and files as people's editors and shells write them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Drops a byte order mark, and turns the UTF-16 that Notepad and PowerShell write into UTF-8.
pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// The whole file, with LF ending its lines. Past `most_mebibytes` it is
/// [`io::ErrorKind::FileTooLarge`].
///
/// Bytes that are not UTF-8 are replaced, so a comment in a legacy code page does no harm.
pub fn read(path: &Path, most_mebibytes: u32) -> io::Result<String> {
    let (mut bytes, most) = (Vec::new(), u64::from(most_mebibytes) << 20);
    if decoded(File::open(path)?).take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        let cause = format!("larger than {most_mebibytes} MiB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    Ok(text.replace(['\u{feff}', '\u{1a}'], ""))
}
