//! Trains the engine's network: `train SAMPLES FILE`. `docs/engine.md` has the command in full.

use std::error::Error;
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [samples, file] = &arguments[..] else { return Err("usage: train SAMPLES FILE".into()) };
    Ok(fs::write(file, crosscram_domineering::train(samples.parse()?, &mut io::stderr())?)?)
}
