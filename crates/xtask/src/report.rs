//! The benchmark's results, as Markdown.

use std::io::{self, Write};
use std::time::Duration;
use std::{fs, thread};

use crate::measure::Cost;
use crate::workload::Shape;

/// Two median costs for one shape. Ratios are `subject` over `baseline`.
pub(crate) struct Row {
    /// The kind of module measured.
    pub(crate) shape: Shape,
    /// `ptr-opt`; for growth, at the larger size.
    pub(crate) subject: Cost,
    /// The peer; for growth, `ptr-opt` at the smaller size.
    pub(crate) baseline: Cost,
}

/// Writes what the figures depend on: the machine, MLIR's version and the settings.
pub(crate) fn setup(out: &mut impl Write, mlir: &str, size: u32) -> io::Result<()> {
    let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let cpu = cpu_model(&cpuinfo).unwrap_or("unknown");
    let cores = thread::available_parallelism().map_or("unknown".into(), |n| n.to_string());
    writeln!(
        out,
        "CPU: {cpu}. Cores available: {cores}. MLIR {mlir}.\n\
         About {size} operations; medians, the tools taking turns."
    )
}

/// Writes the table of `ptr-opt` beside its peers.
pub(crate) fn comparison(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    writeln!(
        out,
        "\n| Shape | Wall (ms) | Peer | Ratio | CPU (ms) | Peer | Ratio | Peak (MiB) | Peer | Ratio |\n\
         |---|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
    )?;
    for row in rows {
        write!(out, "| {} |", row.shape)?;
        for (ours, mlir) in figures(row.subject).into_iter().zip(figures(row.baseline)) {
            write!(out, " {ours:.1} | {mlir:.1} | {} |", ratio(ours, mlir))?;
        }
        writeln!(out)?;
    }

    writeln!(
        out,
        "\nRatios are ptr-opt over its peer: lower is better. CPU time is user plus system, summed over \
         a pipeline, and its peak memory is that of its largest process."
    )
}

/// Writes the table of how `ptr-opt`'s CPU time grows from `size` to `larger` operations.
pub(crate) fn growth(out: &mut impl Write, rows: &[Row], size: u32, larger: u32) -> io::Result<()> {
    writeln!(
        out,
        "\nGrowth of ptr-opt's CPU time; a factor of {} is linear.\n\n\
         | Shape | {size} ops (ms) | {larger} ops (ms) | Factor |\n\
         |---|--:|--:|--:|",
        larger / size
    )?;
    for row in rows {
        let (base, grown) = (millis(row.baseline.cpu), millis(row.subject.cpu));
        let (shape, factor) = (row.shape, ratio(grown, base));
        writeln!(out, "| {shape} | {base:.1} | {grown:.1} | {factor} |")?;
    }
    Ok(())
}

/// A cost in the order and units of the comparison's columns.
fn figures(cost: Cost) -> [f64; 3] {
    let mebibytes = cost.peak_bytes as f64 / (1024.0 * 1024.0);
    [millis(cost.wall), millis(cost.cpu), mebibytes]
}

/// A time in milliseconds, with its fraction.
fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// A quotient for a table cell. A zero means that the system could not measure the figure.
fn ratio(subject: f64, baseline: f64) -> String {
    if subject == 0.0 || baseline == 0.0 {
        return "n/a".into();
    }
    format!("{:.2}", subject / baseline)
}

/// The processor's name in the text of Linux's `/proc/cpuinfo`.
fn cpu_model(cpuinfo: &str) -> Option<&str> {
    cpuinfo.lines().find_map(|line| {
        let (key, value) = line.split_once(':')?;
        (key.trim() == "model name").then(|| value.trim())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_land_in_their_columns() {
        let cost = |wall, cpu, mebibytes: u64| Cost {
            wall: Duration::from_millis(wall),
            cpu: Duration::from_millis(cpu),
            peak_bytes: mebibytes << 20,
        };
        let rows =
            [Row { shape: Shape::OneBlock, subject: cost(10, 60, 0), baseline: cost(40, 30, 8) }];
        let mut out = Vec::new();
        comparison(&mut out, &rows).unwrap();
        growth(&mut out, &rows, 100, 1000).unwrap();
        let text = String::from_utf8(out).unwrap();
        let lines = text.lines().filter(|line| line.contains("one-block"));
        assert_eq!(
            lines.collect::<Vec<_>>(),
            [
                "| one-block | 10.0 | 40.0 | 0.25 | 60.0 | 30.0 | 2.00 | 0.0 | 8.0 | n/a |",
                "| one-block | 30.0 | 60.0 | 2.00 |",
            ]
        );
    }
}
