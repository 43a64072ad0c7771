//! Between messages and the search's own types. Decoding checks every field.

use crosscram_search::{
    Aim, Combine, Edge, Estimate, Expansion, Force, Group, JobOutcome, Key, Move, Reason, Verdict,
};
use tonic::Status;

use crate::v1;

const MAX_GROUPS: usize = 256;
const MAX_EDGES: usize = 100_000;

/// What is wrong with a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidMessage(pub(crate) &'static str);

impl From<InvalidMessage> for Status {
    fn from(error: InvalidMessage) -> Self {
        Self::invalid_argument(error.0)
    }
}

/// Checks a key's framing. Only the game can check its content.
pub fn decode_key(bytes: &[u8]) -> Result<Key, InvalidMessage> {
    Key::from_bytes(bytes).map_err(|_| InvalidMessage("a key is malformed"))
}

impl From<Verdict> for v1::Verdict {
    fn from(verdict: Verdict) -> Self {
        let reason = match verdict.reason {
            Reason::Search => v1::Reason::Search,
            Reason::Bound => v1::Reason::Bound,
            Reason::Expansion => v1::Reason::Expansion,
            _ => v1::Reason::Unspecified,
        };
        Self {
            holds: verdict.holds,
            winning_move: verdict.winning_move.map(|via| via.0),
            reason: reason.into(),
            cost: verdict.cost,
        }
    }
}

impl TryFrom<v1::Verdict> for Verdict {
    type Error = InvalidMessage;

    fn try_from(verdict: v1::Verdict) -> Result<Self, InvalidMessage> {
        let reason = match verdict.reason() {
            v1::Reason::Search => Reason::Search,
            v1::Reason::Bound => Reason::Bound,
            v1::Reason::Expansion => Reason::Expansion,
            v1::Reason::Unspecified => return Err(InvalidMessage("a verdict has no known reason")),
        };
        if !verdict.holds && verdict.winning_move.is_some() {
            return Err(InvalidMessage("a lost position has a winning move"));
        }
        let winning_move = verdict.winning_move.map(Move);
        Ok(Self { holds: verdict.holds, winning_move, reason, cost: verdict.cost })
    }
}

impl From<(Key, Verdict)> for v1::KeyedVerdict {
    fn from((key, verdict): (Key, Verdict)) -> Self {
        Self { key: key.as_bytes().to_vec(), verdict: Some(verdict.into()) }
    }
}

impl TryFrom<&v1::KeyedVerdict> for (Key, Verdict) {
    type Error = InvalidMessage;

    fn try_from(keyed: &v1::KeyedVerdict) -> Result<Self, InvalidMessage> {
        let verdict = keyed.verdict.ok_or(InvalidMessage("a key has no verdict"))?;
        Ok((decode_key(&keyed.key)?, verdict.try_into()?))
    }
}

impl v1::Job {
    /// What the plan expects of it, if it is a search.
    pub fn aim(&self) -> Option<Aim> {
        let Some(v1::job::Kind::Solve(solve)) = &self.kind else { return None };
        solve.aim.map(|v1::Aim { holds, ceiling }| Aim { holds, ceiling })
    }
}

impl From<JobOutcome> for v1::report_request::Outcome {
    fn from(outcome: JobOutcome) -> Self {
        match outcome {
            JobOutcome::Proved(verdict) => Self::Proved(verdict.into()),
            JobOutcome::Unfinished { expansion, settled } => Self::Unfinished(v1::Unfinished {
                groups: encode_groups(&expansion),
                settled: settled.into_iter().map(Into::into).collect(),
            }),
        }
    }
}

/// An expansion as it is sent.
pub fn encode_groups(expansion: &Expansion) -> Vec<v1::Group> {
    let edge = |edge: &Edge| v1::Edge {
        child: edge.child.as_bytes().to_vec(),
        negated: edge.negated,
        via: edge.via.map(|via| via.0),
        to_prove: edge.estimate.to_prove,
        to_refute: edge.estimate.to_refute,
    };
    let group = |group: &Group| v1::Group {
        all: group.combine == Combine::All,
        sufficient_for: match group.force {
            Force::Exact => None,
            Force::SufficientFor(answer) => Some(answer),
        },
        edges: group.edges.iter().map(edge).collect(),
    };
    expansion.groups.iter().map(group).collect()
}

/// The inverse of [`encode_groups`].
pub fn decode_groups(groups: &[v1::Group]) -> Result<Expansion, InvalidMessage> {
    if groups.len() > MAX_GROUPS
        || groups.iter().map(|group| group.edges.len()).sum::<usize>() > MAX_EDGES
    {
        return Err(InvalidMessage("an expansion is too large"));
    }
    if groups.iter().all(|group| group.sufficient_for.is_some()) {
        return Err(InvalidMessage("an expansion has no exact group"));
    }
    let group = |group: &v1::Group| {
        Ok(Group {
            combine: if group.all { Combine::All } else { Combine::Any },
            force: group.sufficient_for.map_or(Force::Exact, Force::SufficientFor),
            edges: group.edges.iter().map(decode_edge).collect::<Result<_, _>>()?,
        })
    };
    Ok(Expansion { groups: groups.iter().map(group).collect::<Result<_, _>>()? })
}

fn decode_edge(edge: &v1::Edge) -> Result<Edge, InvalidMessage> {
    let &v1::Edge { negated, via, to_prove, to_refute, .. } = edge;
    if ![to_prove, to_refute].iter().all(|nodes| (1.0..=f32::MAX).contains(nodes)) {
        return Err(InvalidMessage("an estimate is below 1 or not finite"));
    }
    let estimate = Estimate { to_prove, to_refute };
    Ok(Edge { child: decode_key(&edge.child)?, negated, via: via.map(Move), estimate })
}
