//! `crosscram compare`

use std::cmp::Ordering;

use crosscram_search::Control;
use crosscram_theory::Valuer;
use serde_json::json;

use crate::failure::Failure;
use crate::output;
use crate::question::{POSITION_HELP, not_an_option, read_written};
use crate::research::exact::ExactArguments;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "POSITION", help = POSITION_HELP)]
    #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
    first: String,

    /// The position to compare it with
    #[arg(value_name = "OTHER", allow_hyphen_values = true, value_parser = not_an_option)]
    second: String,

    /// Moves to play on the first position, such as a2b2,a5a6
    #[arg(long, value_name = "MOVES")]
    after: Vec<String>,

    /// Print the answer as a line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    exact: ExactArguments,
}

pub async fn run(arguments: Arguments) -> Result<(), Failure> {
    let one = read_written(&arguments.first, &arguments.after)
        .map_err(|why| why.at("the first position"))?;
    let other =
        read_written(&arguments.second, &[]).map_err(|why| why.at("the second position"))?;
    let (first, second) = (one.title(), other.title());
    let work = move |valuer: &mut Valuer, control: &Control| {
        let (one, other) = (valuer.value_of(&one, control)?, valuer.value_of(&other, control)?);
        Ok(valuer.calculator().compare(one, other)?)
    };
    let timed = arguments.exact.limits().run(&format!("{first} and {second}"), work).await?;
    let (relation, meaning) = match timed.result {
        Some(Ordering::Greater) => (">", "The first is better for Vertical (Left)"),
        Some(Ordering::Less) => ("<", "The first is better for Horizontal (Right)"),
        Some(Ordering::Equal) => ("=", "Either can replace the other in any sum"),
        None => ("||", "They are confused: whoever starts wins their difference"),
    };
    if arguments.json {
        return output::json(&json!({ "relation": relation, "positions": [first, second] }));
    }
    output::line(format_args!("{first}  {relation}  {second}\n{meaning}."))?;
    output::note(timed.cost());
    Ok(())
}
