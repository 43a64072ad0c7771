//! A value in brackets, such as `(3/2)` or `({1|*})`.

use std::error::Error;
use std::fmt;

use crosscram_values::{Calculator, Dyadic, Forms, Side, Value};

use super::lines::is_minus;
use super::quoted;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// These keep the arithmetic on a user's text short. An option can take a little more to write
/// than its game, as in `Tiny(2)`, so options get `SLACK` times as much.
const MAX_FORM_BYTES: usize = 16 * 1024;
const TABLE_BYTES: usize = 1 << 20;
const SLACK: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Literal {
    Number(Dyadic),
    /// The canonical form of any other value, which is the same text for equal values.
    Game(String),
}

impl Literal {
    /// Reads a value with its brackets, or says why it is none.
    pub fn read(text: &str) -> std::result::Result<Self, String> {
        let Some(inner) = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')) else {
            return Err(format!("{} does not end with the closing bracket", quoted(text)));
        };
        let plain: String = inner.chars().map(|c| if is_minus(c) { '-' } else { c }).collect();
        let literal = plain.parse().map(Self::Number).or_else(|_| Self::canonical(&plain));
        literal.map_err(|cause| format!("{} is not a value: {cause}", quoted(text)))
    }

    fn canonical(text: &str) -> Result<Self> {
        let mut calculator = Calculator::new(Forms::with_capacity(TABLE_BYTES)?);
        let value = calculator.read(text)?;
        let literal = Self::of(value, &mut calculator, MAX_FORM_BYTES)?;
        // A sum of forms within the reader's limits may be beyond them.
        calculator.read(&format!("{}{literal}{}", "(".repeat(SLACK), ")".repeat(SLACK)))?;
        Ok(literal)
    }

    fn of(value: Value, calculator: &mut Calculator, limit: usize) -> Result<Self> {
        if let Some(number) = value.as_number() {
            return Ok(Self::Number(number));
        }
        let form = calculator.notation(value)?.whole(limit);
        Ok(Self::Game(form.ok_or(format!("its form is longer than {limit} characters"))?))
    }

    /// The player's options in the canonical form.
    pub fn options(&self, side: Side) -> Vec<Self> {
        let listed = || -> Result<Vec<Self>> {
            let forms = Forms::with_capacity(SLACK * TABLE_BYTES)?;
            let mut calculator = Calculator::new(forms.clone());
            let options = forms.options(calculator.read(&self.to_string())?, side);
            options
                .map(|option| Self::of(option?, &mut calculator, SLACK * MAX_FORM_BYTES))
                .collect()
        };
        match (self, side) {
            (Self::Number(number), Side::Left) => {
                Vec::from_iter(number.left_option().map(Self::Number))
            }
            (Self::Number(number), Side::Right) => {
                Vec::from_iter((-*number).left_option().map(|option| Self::Number(-option)))
            }
            (Self::Game(_), _) => listed().expect("a literal was read with room to spare"),
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Game(form) => form.fmt(f),
        }
    }
}
