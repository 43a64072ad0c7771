//! A model checker for ∀≠-FO: the first-order sentences in prenex form whose universal variables
//! occur only in inequalities (Bonnet, Gaspers, Lambilliotte, Rümmele and Saffidine, "The
//! Parameterized Complexity of Positional Games", Theorem 3).
//!
//! ```
//! use crosscram_logic::{Sentence, Structure};
//!
//! let fork = Structure::parse("EDGE a b\nEDGE a c")?;
//! let sentence = Sentence::parse("exists x forall y exists z (EDGE(x, z) & z != y)")?;
//! assert!(sentence.check(&fork)?.holds);
//! # Ok::<(), crosscram_logic::Error>(())
//! ```

mod check;
mod sentence;
mod structure;
mod syntax;

pub use check::Answer;
pub use sentence::Sentence;
pub use structure::Structure;

/// Bad input. The message names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn at(line: usize, cause: impl std::fmt::Display) -> Self {
        Self(format!("line {line}: {cause}"))
    }
}

/// Each line without its comment, with its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = crosscram_text::lines(text);
    (1..).zip(lines.map(|line| line.split(['#', '%']).next().unwrap_or_default()))
}

/// Marks that editors leave in a file count as space.
fn is_space(character: char) -> bool {
    character.is_whitespace() || crosscram_text::is_invisible(character) || character == '\x1a'
}

/// A user's word, made fit for a message.
fn quoted(word: &str) -> String {
    format!("`{}`", word.chars().take(40).filter(|c| !c.is_control()).collect::<String>())
}
