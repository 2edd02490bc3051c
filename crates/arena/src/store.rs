//! A run's folder.
//!
//! `run.json` holds the plan, and never changes. `games.jsonl` gets a line for each game, with a
//! check that ties it to the plan. `seal` counts those lines, so that the loss of the last ones shows.
//! `extension` has the number of games in each match, once that has been raised.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::plan::{Plan, Shards};
use crate::record::Record;
use crate::standing::Standing;
use crate::{Error, digest, text};

const VERSION: u32 = 2;
const HEADER: &str = "run.json";
pub const GAMES: &str = "games.jsonl";
const SEAL: &str = "seal";
const EXTENSION: &str = "extension";
const CHECK_DIGITS: usize = 32;
const MAX_LINE_BYTES: u64 = 1 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    version: u32,
    pub shards: Shards,
    /// For people to read: each player's command on the machine that began the run.
    pub commands: Vec<String>,
    pub plan: Plan,
}

impl Header {
    pub fn new(plan: Plan, shards: Shards, commands: Vec<String>) -> Header {
        Header { version: VERSION, shards, commands, plan }
    }
}

/// A folder opened for reading. A run may still be adding to it.
pub struct Archive {
    folder: PathBuf,
    pub header: Header,
    key: String,
    /// How many records there were at least. `None` if the seal is gone or unreadable.
    sealed: Option<u64>,
}

/// What reading found beside the records.
pub struct Survey {
    records: u64,
    /// The length of the file without a half-written last line.
    whole_bytes: u64,
    /// Signs that the file was cut short, which leave the records before the cut good.
    pub cuts: Vec<String>,
}

impl Archive {
    pub fn exists(folder: &Path) -> bool {
        folder.join(HEADER).exists()
    }

    pub fn open(folder: &Path) -> Result<Archive, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        if !Archive::exists(folder) {
            return Err(Error::content(folder, format!("not an arena run: it has no {HEADER}")));
        }
        let path = folder.join(HEADER);
        let (text, damaged) = (text::read(&path)?, |cause| Error::content(&path, cause));
        let Versioned { version } = serde_json::from_str(&text).map_err(damaged)?;
        if !(1..=VERSION).contains(&version) {
            return Err(Error::content(
                &path,
                format!("its version is {version}, and only 1 to {VERSION} are known"),
            ));
        }
        let (mut header, key): (Header, _) =
            (serde_json::from_str(&text).map_err(damaged)?, key_of(&text));
        let seal = text::read(&folder.join(SEAL)).unwrap_or_default();
        let seal = key_and_count(&seal);
        let extension = folder.join(EXTENSION);
        if extension.exists() {
            header.plan.games = match key_and_count(&text::read(&extension)?) {
                Some((stated, games)) if stated == key => games,
                _ => return Err(Error::content(&extension, "it is damaged, or another run's")),
            };
        }
        if !header.plan.is_sound() || seal.is_some_and(|seal| seal.0 != key) {
            return Err(Error::content(&path, "it was altered after the run began"));
        }
        Ok(Archive { folder: folder.to_owned(), header, key, sealed: seal.map(|seal| seal.1) })
    }

    /// Raises the number of games in each match.
    pub fn extend(&mut self, lock: &Lock, games: usize) -> Result<(), Error> {
        self.header.plan.games = games;
        replace(&lock.folder, EXTENSION, &format!("{} {games}\n", self.key))
            .map_err(Error::io(&self.folder))
    }

    /// Every record, with its line number; or in its place, what is wrong there.
    pub fn survey(
        &self,
        mut visit: impl FnMut(u64, Result<Record, String>) -> Result<(), Error>,
    ) -> Result<Survey, Error> {
        let path = self.folder.join(GAMES);
        let mut file =
            BufReader::with_capacity(1 << 16, File::open(&path).map_err(Error::io(&path))?);
        let mut survey = Survey { records: 0, whole_bytes: 0, cuts: Vec::new() };
        let mut bytes = Vec::new();
        for number in 1.. {
            bytes.clear();
            (&mut file)
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut bytes)
                .map_err(Error::io(&path))?;
            if bytes.len() as u64 == MAX_LINE_BYTES {
                return Err(Error::content(
                    &path,
                    format!("line {number} is too long for a record"),
                ));
            }
            let line = String::from_utf8_lossy(&bytes);
            let line = line.trim_start_matches('\u{feff}').trim();
            let is_last = !bytes.ends_with(b"\n");
            match (!line.is_empty()).then(|| self.unseal(line)) {
                None => {}
                Some(Err(_)) if is_last => {
                    survey.cuts.push(format!("{GAMES} line {number}: the record is cut short"));
                    break;
                }
                Some(Err(cause)) => {
                    survey.records += 1;
                    visit(number, Err(cause))?;
                }
                Some(Ok(record)) => {
                    if record.serial > survey.records + 1 {
                        let lost = span(survey.records + 1, record.serial - 1);
                        visit(number, Err(format!("{lost} missing before it")))?;
                    }
                    survey.records = survey.records.max(record.serial);
                    visit(number, Ok(record))?;
                }
            }
            survey.whole_bytes += bytes.len() as u64;
            if is_last {
                break;
            }
        }
        match self.sealed {
            None => {
                survey.cuts.push(format!("{SEAL} is missing or damaged, so a cut would not show"))
            }
            Some(count) if count > survey.records => {
                survey.cuts.push(format!(
                    "{GAMES}: {} missing at the end",
                    span(survey.records + 1, count)
                ));
            }
            Some(_) => {}
        }
        Ok(survey)
    }

    /// As [`Archive::survey`], but damage is an error.
    pub fn read(
        &self,
        mut visit: impl FnMut(Record) -> Result<(), Error>,
    ) -> Result<(Vec<Standing>, Survey), Error> {
        let mut standings = Standing::for_plan(&self.header.plan, &self.header.shards);
        let survey = self.survey(|line, record| {
            let admitted =
                record.and_then(|record| Standing::admit(&mut standings, &record).map(|()| record));
            visit(admitted.map_err(|e| {
                Error::content(&self.folder.join(GAMES), format!("line {line}: {e}"))
            })?)
        })?;
        Ok((standings, survey))
    }

    fn unseal(&self, line: &str) -> Result<Record, String> {
        let parts =
            line.strip_prefix("{\"check\":\"").and_then(|rest| rest.split_once("\",\"record\":"));
        let parts = parts.and_then(|(check, rest)| Some((check, rest.strip_suffix('}')?)));
        let (stated, body) = parts.ok_or("the record was altered or cut")?;
        match (serde_json::from_str::<Record>(body), stated == check(&self.key, body)) {
            (Ok(record), true) if record.has_valid_seats() => Ok(record),
            (Ok(record), _) => Err(format!("the record of {} was altered", record.fixture)),
            (Err(_), _) => Err("the record was altered or cut".to_owned()),
        }
    }
}

/// The right to write to a folder, which ends with the process at the latest.
pub struct Lock {
    folder: PathBuf,
    _file: File,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Lock, Error> {
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let path = folder.join("lock");
        // Windows cannot lock a file that is open only for appending.
        let file = File::options().create(true).truncate(false).write(true).open(&path);
        let file = file.map_err(Error::io(&path))?;
        // A run that was killed a moment ago may not be quite gone.
        for _ in 0..20 {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(50)),
                // Some network file systems have no locks, and clusters run on them.
                Ok(()) | Err(TryLockError::Error(_)) => {
                    return Ok(Lock { folder: folder.to_owned(), _file: file });
                }
            }
        }
        Err(Error::content(folder, "another run is writing to it"))
    }
}

/// A folder opened for adding games.
pub struct Journal {
    lock: Lock,
    key: String,
    games: File,
    seal: File,
    records: u64,
}

impl Journal {
    /// `fill` adds the first games. The header comes last and in one step, so a folder that was
    /// left half made is never taken for a run.
    pub fn create(
        lock: Lock,
        header: &Header,
        fill: impl FnOnce(&mut Journal) -> Result<(), Error>,
    ) -> Result<Journal, Error> {
        let folder = lock.folder.clone();
        if Archive::exists(&folder)
            || folder.join(GAMES).metadata().is_ok_and(|games| games.len() > 0)
        {
            return Err(Error::content(&folder, "it already holds games"));
        }
        let text = format!(
            "{}\n",
            serde_json::to_string_pretty(header).map_err(|e| Error::content(&folder, e))?
        );
        let mut journal = Journal::open(lock, key_of(&text), 0, 0).map_err(Error::io(&folder))?;
        fill(&mut journal)?;
        journal.publish(&text).map_err(Error::io(&folder))?;
        Ok(journal)
    }

    fn publish(&mut self, header: &str) -> io::Result<()> {
        self.commit_files()?;
        self.seal.sync_data()?;
        replace(&self.lock.folder, HEADER, header)
    }

    /// Drops a half-written last line.
    pub fn resume(lock: Lock, archive: Archive, survey: &Survey) -> Result<Journal, Error> {
        let mut journal = Journal::open(lock, archive.key, survey.records, survey.whole_bytes)
            .map_err(Error::io(&archive.folder))?;
        journal.commit().map(|()| journal)
    }

    fn open(lock: Lock, key: String, records: u64, length: u64) -> io::Result<Journal> {
        let open = |name| {
            File::options()
                .create(true)
                .truncate(false)
                .read(true)
                .write(true)
                .open(lock.folder.join(name))
        };
        let (mut games, seal) = (open(GAMES)?, open(SEAL)?);
        games.set_len(length)?;
        games.seek(io::SeekFrom::Start(length.saturating_sub(1)))?;
        let mut last = Vec::new();
        if games.read_to_end(&mut last)? > 0 && last != b"\n" {
            games.write_all(b"\n")?;
        }
        Ok(Journal { lock, key, games, seal, records })
    }

    /// Numbers the record and writes it. It is durable after [`Journal::commit`].
    pub fn append(&mut self, record: &mut Record) -> Result<(), Error> {
        self.records += 1;
        record.serial = self.records;
        let mut write = || {
            let body = serde_json::to_string(record)?;
            let line = format!("{{\"check\":\"{}\",\"record\":{body}}}\n", check(&self.key, &body));
            self.games.write_all(line.as_bytes())
        };
        write().map_err(Error::io(&self.lock.folder))
    }

    pub fn commit(&mut self) -> Result<(), Error> {
        self.commit_files().map_err(Error::io(&self.lock.folder))
    }

    /// The seal may lag behind the games, but never leads them. Its length is fixed, so one small
    /// write replaces it whole.
    fn commit_files(&mut self) -> io::Result<()> {
        self.games.sync_data()?;
        self.seal.rewind()?;
        self.seal.write_all(format!("{} {:010}\n", self.key, self.records).as_bytes())
    }
}

/// In one step, and durably.
fn replace(folder: &Path, name: &str, text: &str) -> io::Result<()> {
    let draft = folder.join(format!("{name}.draft"));
    let mut file = File::create(&draft)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    drop(file);
    fs::rename(draft, folder.join(name))?;
    // Only some systems can open a folder, to make its entries durable.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn key_and_count<T: FromStr>(text: &str) -> Option<(&str, T)> {
    let (key, count) = text.trim().split_once(' ')?;
    Some((key, count.parse().ok()?))
}

/// Blind to line endings and indentation, which copying between systems may change.
fn key_of(header: &str) -> String {
    digest::of_parts(header.lines().map(str::trim))
}

fn check(key: &str, body: &str) -> String {
    let mut digits = digest::of_parts([key, body]);
    digits.truncate(CHECK_DIGITS);
    digits
}

fn span(first: u64, last: u64) -> String {
    if first == last {
        format!("record {first} is")
    } else {
        format!("records {first} to {last} are")
    }
}
