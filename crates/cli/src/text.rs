use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Drops a byte order mark, and turns the UTF-16 that Notepad and PowerShell write into UTF-8.
pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}
