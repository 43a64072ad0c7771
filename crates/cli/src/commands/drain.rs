//! `crosscram drain`

use serde_json::json;

use super::worker::read_name;
use crate::failure::Failure;
use crate::remote::RemoteArguments;
use crate::{figures, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The worker's name, as `crosscram status` lists it
    #[arg(value_parser = read_name)]
    worker: String,

    /// Print the result as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    remote: RemoteArguments,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let workers = arguments.remote.client()?.drain(&arguments.worker).await?.workers;
    if arguments.json {
        return output::json(&json!({ "workers": workers }));
    }
    let workers = figures::counted(workers.into(), "worker");
    output::line(format_args!("Told {workers} named {} to hand in and exit.", arguments.worker))
}
