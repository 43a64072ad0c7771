//! Reads a sentence. From the tightest, the connectives are `!`, `&`, `|` and `->`.

use crate::sentence::{Atom, Binder, Matrix, Sentence, Variable};
use crate::{Error, is_space, lines, quoted};

const MAX_VARIABLES: usize = 256;
const MAX_DEPTH: usize = 200;
const MAX_TOKENS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Name,
    Exists,
    ForAll,
    Not,
    And,
    Or,
    Implies,
    Equal,
    Unequal,
    Open,
    Close,
    Comma,
    Dot,
    True,
    False,
    End,
}

/// Longer spellings come before those that they start with.
const SPELLINGS: &[(Kind, &[&str])] = &[
    (Kind::Exists, &["exists", "∃"]),
    (Kind::ForAll, &["forall", "∀"]),
    (Kind::Unequal, &["!=", "≠", "<>"]),
    (Kind::Implies, &["->", "=>", "→"]),
    (Kind::Not, &["not", "!", "~", "¬"]),
    (Kind::And, &["and", "&&", "&", "∧"]),
    (Kind::Or, &["or", "||", "|", "∨"]),
    (Kind::Equal, &["==", "="]),
    (Kind::Open, &["(", "["]),
    (Kind::Close, &[")", "]"]),
    (Kind::Comma, &[","]),
    (Kind::Dot, &[".", ":"]),
    (Kind::True, &["true"]),
    (Kind::False, &["false"]),
];

#[derive(Clone, Copy)]
struct Token<'a> {
    kind: Kind,
    text: &'a str,
    line: usize,
}

fn tokens(text: &str) -> Result<Vec<Token<'_>>, Error> {
    let spellings =
        || SPELLINGS.iter().flat_map(|&(kind, all)| all.iter().map(move |&one| (kind, one)));
    let mut tokens = Vec::new();
    for (line, text) in lines(text) {
        let mut rest = text.trim_start_matches(is_space);
        while let Some(first) = rest.chars().next() {
            let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '\'');
            let word = &rest[..rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())];
            let (kind, text) = if word.is_empty() {
                let symbol = spellings().find(|(_, spelling)| rest.starts_with(spelling));
                symbol.ok_or_else(|| {
                    Error::at(
                        line,
                        format_args!("{} is no part of a formula", quoted(&first.to_string())),
                    )
                })?
            } else {
                let keyword = spellings().find(|(_, spelling)| spelling.eq_ignore_ascii_case(word));
                (keyword.map_or(Kind::Name, |(kind, _)| kind), word)
            };
            tokens.push(Token { kind, text, line });
            if tokens.len() > MAX_TOKENS {
                return Err(Error::at(
                    line,
                    format_args!("the formula has more than {MAX_TOKENS} symbols"),
                ));
            }
            rest = rest[text.len()..].trim_start_matches(is_space);
        }
    }
    tokens.push(Token {
        kind: Kind::End,
        text: "",
        line: tokens.last().map_or(1, |last| last.line),
    });
    Ok(tokens)
}

struct Parser<'a> {
    /// Never empty: the end stays.
    rest: &'a [Token<'a>],
    prefix: Vec<Binder>,
    relations: Vec<String>,
}

impl<'a> Parser<'a> {
    fn take(&mut self, kind: Kind) -> Option<Token<'a>> {
        (self.rest[0].kind == kind).then(|| *self.rest.split_off_first().expect("it was just seen"))
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let Token { kind, text, line } = self.rest[0];
        match kind {
            Kind::End => Error::at(line, format_args!("expected {wanted}, and the formula ends")),
            Kind::Exists | Kind::ForAll => Error::at(line, "all quantifiers must come first"),
            _ => Error::at(line, format_args!("expected {wanted}, and found {}", quoted(text))),
        }
    }

    fn expect(&mut self, kind: Kind, wanted: &str) -> Result<Token<'a>, Error> {
        self.take(kind).ok_or_else(|| self.unexpected(wanted))
    }

    /// Whether the next name starts an atom, and so is no further variable of a quantifier.
    fn is_at_atom(&self) -> bool {
        let is_applied = || {
            !self.rest[2..]
                .iter()
                .take_while(|token| token.kind != Kind::Close)
                .any(|token| !matches!(token.kind, Kind::Name | Kind::Comma))
        };
        match self.rest[1].kind {
            Kind::Equal | Kind::Unequal => true,
            Kind::Open => is_applied(),
            _ => false,
        }
    }

    fn quantifiers(&mut self) -> Result<(), Error> {
        while let Some(quantifier) = self.take(Kind::Exists).or_else(|| self.take(Kind::ForAll)) {
            loop {
                let Token { text, line, .. } = self.expect(Kind::Name, "a variable")?;
                if self.prefix.iter().any(|binder| binder.name == text) {
                    return Err(Error::at(line, format_args!("{} is bound twice", quoted(text))));
                }
                if self.prefix.len() == MAX_VARIABLES {
                    return Err(Error::at(
                        line,
                        format_args!("there are more than {MAX_VARIABLES} variables"),
                    ));
                }
                self.prefix.push(Binder {
                    name: text.to_owned(),
                    is_universal: quantifier.kind == Kind::ForAll,
                });
                if self.take(Kind::Comma).is_none()
                    && (self.rest[0].kind != Kind::Name || self.is_at_atom())
                {
                    break;
                }
            }
            self.take(Kind::Dot);
        }
        Ok(())
    }

    fn variable(&mut self) -> Result<Variable, Error> {
        let Token { text, line, .. } = self.expect(Kind::Name, "a variable")?;
        let place = self.prefix.iter().position(|binder| binder.name == text);
        place.ok_or_else(|| Error::at(line, format_args!("no quantifier binds {}", quoted(text))))
    }

    fn implication(&mut self, depth: usize) -> Result<Matrix, Error> {
        let conjunction = |parser: &mut Self| {
            parser.chain(Kind::And, |parser| parser.unary(depth)).map(Matrix::All)
        };
        let premise = Matrix::Any(self.chain(Kind::Or, conjunction)?);
        Ok(match self.take(Kind::Implies) {
            Some(_) => Matrix::Any(vec![premise.negated(), self.implication(depth + 1)?]),
            None => premise,
        })
    }

    fn chain<T>(
        &mut self,
        joint: Kind,
        mut part: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut parts = vec![part(self)?];
        while self.take(joint).is_some() {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn unary(&mut self, depth: usize) -> Result<Matrix, Error> {
        let Token { kind, text, line } = self.rest[0];
        if depth > MAX_DEPTH {
            return Err(Error::at(
                line,
                format_args!("the formula is nested more than {MAX_DEPTH} deep"),
            ));
        }
        if kind == Kind::Name && self.rest[1].kind != Kind::Open {
            let left = self.variable()?;
            let is_positive = self.take(Kind::Unequal).is_none();
            if is_positive {
                self.expect(Kind::Equal, "`=` or `!=`")?;
            }
            return Ok(Matrix::Literal {
                atom: Atom::Equal([left, self.variable()?]),
                is_positive,
                line,
            });
        }
        if ![Kind::Not, Kind::True, Kind::False, Kind::Open, Kind::Name].contains(&kind) {
            return Err(self.unexpected("a formula"));
        }
        self.take(kind);
        let inner = match kind {
            Kind::Not => return Ok(self.unary(depth + 1)?.negated()),
            Kind::True => return Ok(Matrix::All(Vec::new())),
            Kind::False => return Ok(Matrix::Any(Vec::new())),
            Kind::Open => self.implication(depth + 1)?,
            _ => {
                self.take(Kind::Open);
                self.relations.push(text.to_owned());
                let atom = Atom::Related(
                    self.relations.len() - 1,
                    self.chain(Kind::Comma, Self::variable)?,
                );
                Matrix::Literal { atom, is_positive: true, line }
            }
        };
        self.expect(Kind::Close, "`)`")?;
        Ok(inner)
    }
}

impl Sentence {
    /// Reads a sentence such as `exists x forall y exists z (EDGE(x, z) & z != y)`, and checks that
    /// it is in the fragment once negations are pushed inwards.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let tokens = tokens(text)?;
        let mut parser = Parser { rest: &tokens, prefix: Vec::new(), relations: Vec::new() };
        parser.quantifiers()?;
        let matrix = parser.implication(0)?;
        if parser.rest[0].kind != Kind::End {
            return Err(parser.unexpected("a connective"));
        }
        let Parser { prefix, relations, .. } = parser;
        matrix.try_each(&mut |atom, is_positive, line| {
            let is_inequality = matches!(atom, Atom::Equal(_)) && !is_positive;
            match atom
                .variables()
                .iter()
                .map(|&variable| &prefix[variable])
                .find(|binder| binder.is_universal)
            {
                Some(Binder { name, .. }) if !is_inequality => Err(Error::at(
                    line,
                    format_args!(
                        "{} is universal, so it may occur only in inequalities",
                        quoted(name)
                    ),
                )),
                _ => Ok(()),
            }
        })?;
        Ok(Self { prefix, matrix, relations })
    }
}
