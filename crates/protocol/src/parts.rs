//! Between the messages about certificates and the search's own types.

use crosscram_search::{Fact, Part, Record};

use crate::{InvalidMessage, decode_key, v1};

impl From<&Fact> for v1::Fact {
    fn from(fact: &Fact) -> Self {
        Self { key: fact.key.as_bytes().to_vec(), holds: fact.holds }
    }
}

impl TryFrom<&v1::Fact> for Fact {
    type Error = InvalidMessage;

    fn try_from(fact: &v1::Fact) -> Result<Self, InvalidMessage> {
        Ok(Self { key: decode_key(&fact.key)?, holds: fact.holds })
    }
}

impl From<Part> for v1::Part {
    fn from(part: Part) -> Self {
        let step = |(fact, Record { kind, body }): (Fact, _)| v1::Step {
            fact: Some((&fact).into()),
            kind,
            body,
        };
        Self {
            steps: part.steps.into_iter().map(step).collect(),
            needs: part.needs.iter().map(Into::into).collect(),
        }
    }
}

impl TryFrom<v1::Part> for Part {
    type Error = InvalidMessage;

    fn try_from(part: v1::Part) -> Result<Self, InvalidMessage> {
        let step = |v1::Step { fact, kind, body }| {
            let fact = fact.as_ref().ok_or(InvalidMessage("a step has no fact"))?;
            Ok((fact.try_into()?, Record { kind, body }))
        };
        Ok(Self {
            steps: part.steps.into_iter().map(step).collect::<Result<_, _>>()?,
            needs: part.needs.iter().map(TryInto::try_into).collect::<Result<_, _>>()?,
        })
    }
}
