//! Values from text, in the notation that [`Notation`](crate::Notation) writes.

use crate::{Calculator, Dyadic, Side, Value, ValueError};

/// The arithmetic recurses on a form's depth, and these bound it.
const MAX_NESTING: usize = 100;
const MAX_COUNT: usize = 63;

/// Why a text is not a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// Something else stands where this should, at a character counted from 1.
    #[error("expected {0} at character {1}")]
    Expected(&'static str, usize),
    /// The form is nested too deeply, or has too many ups or too large a nimber.
    #[error(
        "a value is nested at most {MAX_NESTING} deep, and goes up to ^{MAX_COUNT} and *{MAX_COUNT}"
    )]
    TooLarge,
    /// The arithmetic failed.
    #[error(transparent)]
    Value(#[from] ValueError),
}

type Result<T> = std::result::Result<T, ReadError>;

impl Calculator {
    /// Reads a value such as `-1/2`, `9/8*`, `v*2`, `+-1`, `{3||2*|1*}` or `1Tiny(2)`, or a sum of
    /// them. The form need not be canonical.
    pub fn read(&mut self, text: &str) -> Result<Value> {
        let mut reader = Reader { calculator: self, text, rest: text, nesting: 0 };
        let value = reader.sum()?;
        if reader.rest.trim().is_empty() { Ok(value) } else { Err(reader.expected("the end")) }
    }
}

struct Reader<'a> {
    calculator: &'a mut Calculator,
    text: &'a str,
    rest: &'a str,
    nesting: usize,
}

const PLUS_MINUS: [&str; 2] = ["+-", "±"];
const MINUS: [&str; 2] = ["-", "−"];

impl<'a> Reader<'a> {
    fn expected(&self, what: &'static str) -> ReadError {
        ReadError::Expected(
            what,
            self.text[..self.text.len() - self.rest.len()].chars().count() + 1,
        )
    }

    fn take(&mut self, spellings: &[&str]) -> bool {
        self.rest = self.rest.trim_start();
        let after = spellings.iter().find_map(|spelling| self.rest.strip_prefix(spelling));
        after.inspect(|after| self.rest = after).is_some()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn close(&mut self, bracket: &'static str) -> Result<()> {
        if self.take(&[bracket.trim_matches('`')]) { Ok(()) } else { Err(self.expected(bracket)) }
    }

    fn sum(&mut self) -> Result<Value> {
        let mut total = self.term()?;
        loop {
            self.rest = self.rest.trim_start();
            if !self.rest.starts_with(['+', '±', '-', '−']) {
                return Ok(total);
            }
            // `1 - 2*` subtracts all of `2*`, while the sign of `-2^` belongs to the 2 alone.
            let term = if self.take(&MINUS) {
                let term = self.term()?;
                self.calculator.negative(term)?
            } else {
                self.term()?
            };
            total = self.calculator.sum(total, term)?;
        }
    }

    fn term(&mut self) -> Result<Value> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(ReadError::TooLarge);
        }
        let value = if self.take(&PLUS_MINUS) {
            self.switch()
        } else if self.take(&["+"]) {
            self.term()
        } else if self.take(&MINUS) {
            if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
                self.named(Side::Right)
            } else {
                let term = self.term()?;
                Ok(self.calculator.negative(term)?)
            }
        } else if self.take(&["("]) {
            let value = self.sum()?;
            self.close("`)`").map(|()| value)
        } else if self.take(&["{"]) {
            self.form()
        } else {
            self.named(Side::Left)
        };
        self.nesting -= 1;
        value
    }

    fn list(&mut self) -> Result<Vec<Value>> {
        self.rest = self.rest.trim_start();
        if self.rest.is_empty() || self.rest.starts_with(['|', '}']) {
            return Ok(Vec::new());
        }
        let mut list = vec![self.sum()?];
        while self.take(&[","]) {
            list.push(self.sum()?);
        }
        Ok(list)
    }

    fn switch(&mut self) -> Result<Value> {
        let left = if self.take(&["("]) {
            let list = self.list()?;
            self.close("`)`").map(|()| list)?
        } else {
            vec![self.term()?]
        };
        let negatives = left.iter().map(|&option| Ok(self.calculator.negative(option)?));
        let right = negatives.collect::<Result<Vec<_>>>()?;
        Ok(self.calculator.game(&left, &right)?)
    }

    /// What follows an opening brace: lists of options with runs of bars between them.
    fn form(&mut self) -> Result<Value> {
        let (mut lists, mut bars) = (vec![self.list()?], Vec::new());
        while self.take(&["|"]) {
            bars.push(1 + self.take_while(|c| c == '|').len());
            lists.push(self.list()?);
        }
        if bars.is_empty() {
            return Err(self.expected("`|`"));
        }
        let value = self.split(&lists, &bars, self.nesting)?[0];
        self.close("`}`").map(|()| value)
    }

    /// The options that a stretch of a form stands for. Its longest run of bars is its middle.
    fn split(&mut self, lists: &[Vec<Value>], bars: &[usize], depth: usize) -> Result<Vec<Value>> {
        let Some(longest) = bars.iter().max() else { return Ok(lists[0].clone()) };
        if depth > MAX_NESTING {
            return Err(ReadError::TooLarge);
        }
        let mut middles = (0..bars.len()).filter(|&at| bars[at] == *longest);
        let (Some(middle), None) = (middles.next(), middles.next()) else {
            return Err(self.expected("one run of bars to be the longest in the form that ends"));
        };
        let left = self.split(&lists[..=middle], &bars[..middle], depth + 1)?;
        let right = self.split(&lists[middle + 1..], &bars[middle + 1..], depth + 1)?;
        Ok(vec![self.calculator.game(&left, &right)?])
    }

    /// A number in favour of `sign`, arrows, a nimber and a tiny: at least one, in that order.
    fn named(&mut self, sign: Side) -> Result<Value> {
        let start = self.rest.len();
        let number = match self.take_while(|c| c.is_ascii_digit() || c == '/') {
            "" => Dyadic::ZERO,
            digits => sign.view(digits.parse()?),
        };
        let mut total = Value::from(number);
        for (arrows, side) in [(['^', '↑'], Side::Left), (['v', '↓'], Side::Right)] {
            let count = match self.take_while(|c| arrows.contains(&c)).chars().count() {
                1 => self.count()?,
                count if count > MAX_COUNT => return Err(ReadError::TooLarge),
                count => count,
            };
            for _ in 0..count {
                let arrow = self.tiny(Value::default(), side)?;
                total = self.calculator.sum(total, arrow)?;
            }
        }
        if self.take(&["*", "∗"]) {
            let mut nimbers = vec![Value::default()];
            for _ in 0..self.count()? {
                nimbers.push(self.calculator.game(&nimbers, &nimbers)?);
            }
            total = self.calculator.sum(total, nimbers[nimbers.len() - 1])?;
        }
        for (names, side) in [(["Tiny(", "tiny("], Side::Left), (["Miny(", "miny("], Side::Right)] {
            if self.take(&names) {
                let size = self.sum()?;
                self.close("`)`")?;
                let tiny = self.tiny(size, side)?;
                total = self.calculator.sum(total, tiny)?;
            }
        }
        if self.rest.len() < start { Ok(total) } else { Err(self.expected("a value")) }
    }

    /// The digits after an arrow or a star; 1 without any.
    fn count(&mut self) -> Result<usize> {
        match self.take_while(|c| c.is_ascii_digit()) {
            "" => Ok(1),
            digits => digits.parse().ok().filter(|&n| n <= MAX_COUNT).ok_or(ReadError::TooLarge),
        }
    }

    /// `{0||0|-size}` for Left, and its negative for Right. With size 0 it is up or down.
    fn tiny(&mut self, size: Value, side: Side) -> Result<Value> {
        let (zero, loss) = (Value::default(), self.calculator.negative(size)?);
        let threat = self.calculator.game(&[zero], &[loss])?;
        let tiny = self.calculator.game(&[zero], &[threat])?;
        Ok(if side == Side::Left { tiny } else { self.calculator.negative(tiny)? })
    }
}
