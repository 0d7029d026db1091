//! Writes the seeds of each fuzz target to its corpus.

use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    for (reader, name) in ptr_fuzz::Reader::ALL {
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(name);
        fs::create_dir_all(&corpus)?;
        for (number, seed) in reader.seeds().iter().enumerate() {
            fs::write(corpus.join(format!("seed-{number}")), seed)?;
        }
    }
    Ok(())
}
