//! `crosscram check-formula`

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use crosscram_logic::{Error, Sentence, Structure};
use crosscram_protocol::printable;
use serde_json::{Map, Value, json};

use crate::failure::Failure;
use crate::{input, output};

const FILE_LIMIT: ByteSize = ByteSize::mib(8);

#[derive(clap::Args)]
pub struct Arguments {
    /// A sentence, such as "exists x forall y exists z (EDGE(x,z) & z != y)", or a file with one
    formula: String,

    /// A file with one tuple a line, such as "EDGE a b", or - for stdin
    structure: PathBuf,

    /// Print the answer as a line of JSON
    #[arg(long)]
    json: bool,
}

fn bad_input(place: &str) -> impl Fn(Error) -> Failure {
    move |error| Failure::BadInput(format!("{place}: {error}"))
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let path = Path::new(&arguments.formula);
    let (place, text) = if input::is_stdin(path) || path.exists() {
        (input::name(path), input::read(path, FILE_LIMIT)?)
    } else {
        ("the formula".to_owned(), arguments.formula.clone())
    };
    let sentence = Sentence::parse(&text).map_err(bad_input(&place))?;
    let structure = input::read(&arguments.structure, FILE_LIMIT)?;
    let structure =
        Structure::parse(&structure).map_err(bad_input(&input::name(&arguments.structure)))?;
    let answer = sentence.check(&structure).map_err(bad_input(&place))?;
    if !answer.unused_relations.is_empty() {
        output::note(format_args!(
            "note: the formula does not use these relations, whose elements still count: {}",
            printable(&answer.unused_relations.join(", "))
        ));
    }

    if arguments.json {
        let witness: Map<String, Value> =
            answer.witness.into_iter().map(|(name, value)| (name, value.into())).collect();
        return output::json(
            &json!({ "holds": answer.holds, "witness": answer.holds.then_some(witness), "steps": answer.steps }),
        );
    }
    let values: Vec<String> = answer
        .witness
        .iter()
        .map(|(name, value)| format!("{name} = {}", printable(value)))
        .collect();
    output::line(match (answer.holds, values.is_empty()) {
        (false, _) => "The formula does not hold.".to_owned(),
        (true, true) => "The formula holds.".to_owned(),
        (true, false) => format!("The formula holds, with {}.", values.join(", ")),
    })
}
