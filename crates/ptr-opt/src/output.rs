//! Replaces a file atomically.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// Puts `bytes` at `path`. If that fails, a file that was there is as it was.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe must not be renamed over.
        return fs::write(path, bytes);
    }
    if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // A link stays a link.
    let Some(path) = followed(path)? else {
        return fs::OpenOptions::new().append(true).open(path)?.write_all(bytes);
    };
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    // Made as any other file is, so that its mode follows the umask.
    let file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path));
    let mut file = file.map_err(|error| {
        io::Error::other(format!("no file can be made in {}: {error}", folder.display()))
    })?;
    file.write_all(bytes)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Where the links that start at `path` end. There need be no file there yet.
///
/// None if one is an open descriptor, such as `/dev/fd/1`, whose file may hold other output.
fn followed(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..=MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(Some(path)) };
        path.pop();
        if path.canonicalize()?.starts_with("/proc") {
            return Ok(None);
        }
        path.push(next);
    }
    Err(io::Error::other("too many levels of links"))
}
