//! Sentences of the fragment.

/// A variable, by its place in the prefix.
pub(crate) type Variable = usize;

/// A formula without quantifiers, in negation normal form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Matrix {
    Literal {
        atom: Atom,
        is_positive: bool,
        line: usize,
    },
    /// True without parts.
    All(Vec<Matrix>),
    /// False without parts.
    Any(Vec<Matrix>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Atom {
    Equal([Variable; 2]),
    /// With the relation's place in [`Sentence::relations`].
    Related(usize, Vec<Variable>),
}

impl Atom {
    pub fn variables(&self) -> &[Variable] {
        match self {
            Self::Equal(pair) => pair,
            Self::Related(_, variables) => variables,
        }
    }
}

impl Matrix {
    pub fn negated(self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(Self::negated).collect();
        match self {
            Self::Literal { atom, is_positive, line } => {
                Self::Literal { atom, is_positive: !is_positive, line }
            }
            Self::All(parts) => Self::Any(each(parts)),
            Self::Any(parts) => Self::All(each(parts)),
        }
    }

    /// Calls `visit` with the atom, the sign and the line of each literal, until it fails.
    pub fn try_each<E>(
        &self,
        visit: &mut impl FnMut(&Atom, bool, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Literal { atom, is_positive, line } => visit(atom, *is_positive, *line),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().try_for_each(|part| part.try_each(visit))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Binder {
    pub name: String,
    pub is_universal: bool,
}

/// A sentence in prenex form whose universal variables occur only in inequalities.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    pub(crate) prefix: Vec<Binder>,
    pub(crate) matrix: Matrix,
    pub(crate) relations: Vec<String>,
}
