//! `crosscram proof`

use std::path::PathBuf;

use crosscram_protocol::Client;

use crate::certificate::{self, Destination, Written};
use crate::failure::Failure;
use crate::remote::RemoteArguments;
use crate::signals::Signals;
use crate::{answer, input, output, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// The question's number, as `submit` and `status` show it
    id: u64,

    /// The file to write [default: stdout]
    #[arg(short, long, visible_alias = "proof", value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print the certificate's steps and size as a line of JSON
    #[arg(long, requires = "output")]
    json: bool,

    #[command(flatten)]
    remote: RemoteArguments,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let client = arguments.remote.client()?;
    let destination = match &arguments.output {
        Some(path) if arguments.json || !input::is_stdin(path) => Destination::file(path)?,
        _ => Destination::stdout()?,
    };
    let written = fetch(&client, arguments.id, destination).await?;
    if arguments.json { output::json(&written) } else { Ok(()) }
}

/// Waits for a question's answer, and has the cluster write its certificate.
pub async fn fetch(client: &Client, id: u64, destination: Destination) -> Result<Written, Failure> {
    let mut signals = Signals::listen()?;
    let work = async {
        let request = client.request(id).await?;
        certificate::require_support(&request)?;
        let state = progress::follow(client, client.question(id).await?).await?;
        answer::check(&state)?;
        certificate::write(client, id, certificate::statements(&request, &state)?, destination)
            .await
    };
    tokio::select! {
        written = work => written.inspect(Written::announce),
        signal = signals.next() => {
            Err(Failure::Stopped(signal, format!("no certificate was written; use `proof {id}`")))
        }
    }
}
