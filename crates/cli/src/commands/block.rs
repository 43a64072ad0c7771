//! `crosscram block`

use crosscram_protocol::Client;
use crosscram_protocol::v1::BlockResponse;
use serde_json::json;

use super::store::Place;
use super::worker::read_name;
use crate::failure::Failure;
use crate::{figures, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The worker's name. All that was stored since its first verdict is withdrawn
    #[arg(value_parser = read_name)]
    worker: String,

    /// Print the result as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    place: Place,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let block = async |client: Client| client.block(&arguments.worker).await;
    let BlockResponse { withdrawn, epoch, reopened } = arguments.place.ask(block).await?;
    if arguments.json {
        return output::json(
            &json!({ "withdrawn": withdrawn, "epoch": epoch, "reopened": reopened }),
        );
    }
    let records = figures::counted(withdrawn, "record");
    output::line(format_args!(
        "Blocked {} and withdrew {records}; the epoch is {epoch}.",
        arguments.worker
    ))?;
    reopened.iter().try_for_each(|id| output::line(format_args!("Question {id} is open again.")))
}
