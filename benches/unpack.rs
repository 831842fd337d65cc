//! The floor for the first frame: unpacks a gzip file, checks that it is JSON, and prints the median seconds.

use std::io::Read;
use std::time::Instant;

// For its allocator.
use schemaview as _;

const RUNS: usize = 7;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Some(path) = std::env::args().find(|argument| argument.ends_with(".gz")) else {
        eprintln!("Give a .json.gz file, or run benches/run.py.");
        return Ok(());
    };
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let (start, mut text) = (Instant::now(), String::new());
        flate2::read::GzDecoder::new(std::fs::read(&path)?.as_slice()).read_to_string(&mut text)?;
        serde_json::from_str::<serde::de::IgnoredAny>(&text)?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("{}", times[RUNS / 2].as_secs_f64());
    Ok(())
}
