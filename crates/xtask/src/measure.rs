//! What it costs to run a pipeline of processes.
//!
//! The kernel starts a child's peak memory at that of its parent, so no figure can be below
//! this process's own few megabytes. That is why workloads and outputs never pass through it.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// How much of a failed tool's stderr to show. It may hold an error for every operation.
const STDERR_LINES: usize = 20;

/// The cost of one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cost {
    /// From the start of the first process to the end of the last.
    pub(crate) wall: Duration,
    /// User and system time, summed over the processes.
    pub(crate) cpu: Duration,
    /// The peak resident set of the largest process.
    pub(crate) peak_bytes: u64,
}

impl Cost {
    /// The median of each figure on its own. Panics if there are no samples.
    pub(crate) fn median(samples: &[Cost]) -> Cost {
        let (wall, cpu, peak) = (
            middle(samples, |cost| cost.wall),
            middle(samples, |cost| cost.cpu),
            middle(samples, |cost| cost.peak_bytes),
        );
        Cost {
            wall: (wall.0 + wall.1) / 2,
            cpu: (cpu.0 + cpu.1) / 2,
            peak_bytes: peak.0.midpoint(peak.1),
        }
    }
}

/// The two middle values of a figure, which are the same one for an odd count.
fn middle<T: Ord + Copy>(samples: &[Cost], figure: fn(&Cost) -> T) -> (T, T) {
    let mut values: Vec<T> = samples.iter().map(figure).collect();
    values.sort_unstable();
    (values[(values.len() - 1) / 2], values[values.len() / 2])
}

/// Runs `stages`, each piped into the next. It is an error if any of them fails.
pub(crate) fn pipeline(stages: Vec<Command>) -> Result<Cost> {
    // A file, because a pipe that nobody reads would stall a talkative tool.
    let stderr = tempfile::tempfile().context("cannot create a file for stderr")?;
    let count = stages.len();
    let mut children = Vec::new();
    let mut failures = Vec::new();
    let mut upstream = None;

    let start = Instant::now();
    // Each command is dropped once spawned. It holds the read end of a pipe, and keeping that
    // open would block the writer for ever if the reader died.
    for (index, mut command) in stages.into_iter().enumerate() {
        let name = command.get_program().display().to_string();
        let is_last = index + 1 == count;
        command
            .stdin(upstream.take().map_or_else(Stdio::null, Stdio::from))
            .stdout(if is_last { Stdio::null() } else { Stdio::piped() })
            .stderr(stderr.try_clone()?);
        match command.spawn() {
            Ok(mut child) => {
                upstream = child.stdout.take();
                children.push((name, child));
            }
            Err(error) => {
                failures.push(format!("cannot run {name}: {error}"));
                break;
            }
        }
    }

    let mut cost = Cost::default();
    for (name, child) in children {
        let used = child.wait4().with_context(|| format!("cannot wait for {name}"))?;
        // Either end of a pipe can bring down the other, so name every stage that failed.
        if !used.status.success() {
            failures.push(format!("{name} failed ({})", used.status));
        }
        cost.cpu += used.rusage.utime + used.rusage.stime;
        cost.peak_bytes = cost.peak_bytes.max(used.rusage.maxrss);
    }
    cost.wall = start.elapsed();

    ensure!(failures.is_empty(), "{}{}", failures.join("; "), first_lines(stderr)?);
    Ok(cost)
}

/// The start of `file`, with each line indented on a new line.
fn first_lines(mut file: File) -> Result<String> {
    file.rewind()?;
    let lines = BufReader::new(file).split(b'\n').take(STDERR_LINES);
    lines.map(|line| Ok(format!("\n  {}", String::from_utf8_lossy(&line?)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(wall: u64, cpu: u64, peak_bytes: u64) -> Cost {
        Cost { wall: Duration::from_secs(wall), cpu: Duration::from_secs(cpu), peak_bytes }
    }

    #[cfg(unix)]
    fn shell(scripts: &[&str]) -> Result<Cost> {
        let stages = scripts.iter().map(|script| {
            let mut command = Command::new("sh");
            command.args(["-c", script]);
            command
        });
        pipeline(stages.collect())
    }

    #[test]
    fn each_figure_has_its_own_median() {
        let samples = [cost(90, 2, 4), cost(2, 4, 8), cost(4, 8, 6)];
        assert_eq!(Cost::median(&samples), cost(4, 4, 6));
        assert_eq!(Cost::median(&samples[1..]), cost(3, 6, 7));
    }

    #[cfg(unix)]
    #[test]
    fn stages_are_piped_and_waiting_is_not_cpu_time() {
        let cost = shell(&["sleep 0.3; echo hello", "grep hello"]).unwrap();
        assert!(cost.wall >= Duration::from_millis(300));
        assert!(cost.cpu < cost.wall / 2);
        assert!(cost.peak_bytes > 0);
    }

    #[cfg(unix)]
    #[test]
    fn an_early_failure_is_not_hidden_by_a_later_success() {
        let error = shell(&["echo oops >&2; exit 3", "cat"]).unwrap_err();
        assert_eq!(error.to_string(), "sh failed (exit status: 3)\n  oops");
    }

    #[cfg(unix)]
    #[test]
    fn a_dead_reader_does_not_block_the_writer() {
        let error = shell(&["yes", "exit 4"]).unwrap_err();
        assert!(error.to_string().contains("exit status: 4"), "{error}");
    }
}
