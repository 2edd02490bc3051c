//! Game files on the command line.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use kifune_gomoku::{Rule, Size};
use kifune_records::{Collection, Format, Game, ReadOptions, TextEncoding, read_file};

#[derive(clap::Args)]
#[group(skip)]
pub struct ReadArguments {
    /// freestyle, standard, renju, caro5 or caro6, in place of what the file says
    #[arg(long)]
    rule: Option<Rule>,
    /// Read move strings as Hex games
    #[arg(long, conflicts_with = "rule")]
    hex: bool,
    /// The side of the board, for move strings and offsets [default: 15, or 11 for Hex]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The encoding of comments and labels, such as gbk or big5 [default: by the content]
    #[arg(long, value_name = "NAME")]
    encoding: Option<TextEncoding>,
}

impl ReadArguments {
    pub fn read(&self, path: &Path, format: Option<Format>) -> anyhow::Result<Collection> {
        let game = if self.hex {
            let size = self.size.map_or(Ok(kifune_hex::Size::STANDARD), kifune_hex::Size::square);
            Game::Hex { size: size.context("--size")? }
        } else {
            let size = self.size.map_or(Ok(Size::STANDARD), Size::new).context("--size")?;
            Game::Gomoku { size, rule: None }
        };
        let options = ReadOptions { format, game, encoding: self.encoding };
        let mut file = read_file(path, &options).with_context(|| path.display().to_string())?;
        for record in &mut file.records {
            if let Game::Gomoku { rule, .. } = &mut record.game {
                *rule = self.rule.or(*rule);
            }
        }
        Ok(file)
    }
}

/// For finding out before long work, and not after it.
pub fn ensure_absent(path: &Path) -> anyhow::Result<()> {
    ensure!(!path.exists(), "{} already exists, and is never overwritten", path.display());
    Ok(())
}

/// Never replaces a file, and leaves none behind that is half written.
pub fn write_new(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    if path == Path::new("-") {
        return Ok(io::stdout().write_all(bytes)?);
    }
    let context = || format!("cannot write {}", path.display());
    let mut file = match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} already exists, and is never overwritten", path.display())
        }
        file => file.with_context(context)?,
    };
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written.inspect_err(|_| drop(fs::remove_file(path))).with_context(context)
}
