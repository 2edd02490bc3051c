use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

/// How to start one player on this machine.
#[derive(Clone, Debug)]
pub struct Launch {
    program: PathBuf,
    arguments: Vec<String>,
    folder: PathBuf,
    /// The files whose digests are in the plan, as they were then.
    watched: Vec<(PathBuf, Stamp)>,
}

type Stamp = (u64, Option<SystemTime>);

fn stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a file"));
    }
    Ok((metadata.len(), metadata.modified().ok()))
}

impl Launch {
    pub fn new(program: PathBuf, arguments: Vec<String>, folder: PathBuf) -> Launch {
        Launch { program, arguments, folder, watched: Vec::new() }
    }

    pub fn watch(&mut self, path: &Path) -> io::Result<()> {
        self.watched.push((path.to_owned(), stamp(path)?));
        Ok(())
    }

    /// Fails if the engine was rebuilt in mid-run, since its games would bear the wrong digest.
    pub fn command(&self, seed: u64) -> Result<Command, String> {
        if let Some((path, _)) =
            self.watched.iter().find(|(path, then)| stamp(path).ok() != Some(*then))
        {
            return Err(format!("{} has changed since the run began", path.display()));
        }
        let mut command = Command::new(&self.program);
        let arguments = self.arguments.iter().map(|word| word.replace("{seed}", &seed.to_string()));
        command.args(arguments).current_dir(&self.folder);
        Ok(command)
    }

    pub fn describe(&self) -> String {
        let program = self.program.to_string_lossy();
        let words = std::iter::once(&*program).chain(self.arguments.iter().map(String::as_str));
        format!("{} (in {})", shell_words::join(words), self.folder.display())
    }
}
