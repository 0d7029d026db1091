//! Writes the output: to a file, which is replaced atomically, or to standard output.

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
    let fill = |file: &mut fs::File| {
        file.write_all(bytes)?;
        existing.as_ref().map_or(Ok(()), |existing| file.set_permissions(existing.permissions()))
    };
    #[cfg(target_os = "linux")]
    if let Some(mut file) = unnamed_in(folder) {
        fill(&mut file)?;
        if give_name(&file, folder, &path).is_ok() {
            return Ok(());
        }
    }
    // Made as any other file is, so that its mode follows the umask.
    let file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path));
    let mut file = file.map_err(|error| {
        io::Error::other(format!("no file can be made in {}: {error}", folder.display()))
    })?;
    fill(file.as_file_mut())?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// A file with no name yet, so that nothing is left of it however the process ends.
#[cfg(target_os = "linux")]
fn unnamed_in(folder: &Path) -> Option<fs::File> {
    use std::os::unix::fs::OpenOptionsExt;
    fs::OpenOptions::new().write(true).custom_flags(libc::O_TMPFILE).open(folder).ok()
}

/// A link cannot replace a file, so the new one then has another name for one system call.
#[cfg(target_os = "linux")]
fn give_name(file: &fs::File, folder: &Path, path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    use std::os::fd::AsRawFd;
    let own = format!("/proc/self/fd/{}", file.as_raw_fd());
    let link = |name: &Path| Ok(linkat(CWD, &own, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    link(path).or_else(|_: io::Error| {
        let named = tempfile::Builder::new().make_in(folder, link)?;
        named.persist(path).map_err(|failure| failure.error)
    })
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

/// Writes to standard output. `io::stdout` would take a closed one for success.
#[cfg(unix)]
pub(crate) fn print(bytes: &[u8]) -> io::Result<()> {
    use std::os::fd::AsFd;
    #[cfg(target_os = "linux")]
    if !bytes.is_empty() && start::WAS_CLOSED.load(std::sync::atomic::Ordering::Relaxed) {
        return Err(io::Error::other("standard output is closed"));
    }
    // Whatever a pass printed comes first.
    io::stdout().flush()?;
    fs::File::from(io::stdout().as_fd().try_clone_to_owned()?).write_all(bytes)
}

/// Writes to standard output.
#[cfg(not(unix))]
pub(crate) fn print(bytes: &[u8]) -> io::Result<()> {
    io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
}

/// Before `main`, Rust puts `/dev/null` in the place of a closed stream, so the loader must look.
#[cfg(target_os = "linux")]
mod start {
    use std::sync::atomic::{AtomicBool, Ordering};

    pub(super) static WAS_CLOSED: AtomicBool = AtomicBool::new(false);

    #[allow(unsafe_code, reason = "it only lists a safe function for the loader to call")]
    #[unsafe(link_section = ".init_array")]
    #[used]
    static LOOK: extern "C" fn() = look;

    extern "C" fn look() {
        let flags = rustix::io::fcntl_getfd(std::io::stdout());
        WAS_CLOSED.store(flags == Err(rustix::io::Errno::BADF), Ordering::Relaxed);
    }
}
