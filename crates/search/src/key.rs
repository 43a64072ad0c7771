//! The exact name of a question, as it is stored and sent.

use std::fmt;
use std::sync::Arc;

/// One yes-or-no question: "does the mover reach this goal from this position?".
///
/// Two keys are equal exactly when their [`KeyFields`] are. The bytes are a stored format:
///
/// | bytes | field |
/// |---|---|
/// | 1 each | game, encoding, goal, mover |
/// | 2 each, big-endian | move limit (`0xffff` for none), rows, columns |
/// | 2 of length, then the content | instance, shape, offset |
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(Arc<[u8]>);

/// What a [`Key`] is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeyFields<'a> {
    /// The game's [`Rules::id`](crate::Rules::id).
    pub game: u8,
    /// The version of the game's reading of the other fields.
    pub encoding: u8,
    /// What the mover is trying to do, in the game's own numbering.
    pub goal: u8,
    /// Who moves next, in the game's own numbering.
    pub mover: u8,
    /// The most moves that reaching the goal may take; below `u16::MAX`.
    pub move_limit: Option<u16>,
    /// The height of the cropped shape.
    pub rows: u16,
    /// The width of the cropped shape.
    pub columns: u16,
    /// The id of a separately stored hypergraph; empty where the shape says it all.
    pub instance: &'a [u8],
    /// The canonical position.
    pub shape: &'a [u8],
    /// An exact game value that is added to the position; empty for none.
    pub offset: &'a [u8],
}

/// Why bytes or fields are not a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// The key would be longer than [`Key::MAX_BYTES`].
    #[error("the key is longer than {} bytes", Key::MAX_BYTES)]
    TooLong,
    /// The move limit is the number that stands for "none".
    #[error("the move limit is too large for a key")]
    MoveLimit,
    /// The stated lengths do not add up to the key's length.
    #[error("the key is cut short or has bytes left over")]
    Malformed,
}

const NO_MOVE_LIMIT: u16 = u16::MAX;

impl Key {
    /// The longest key.
    pub const MAX_BYTES: usize = 16 * 1024;

    /// Encodes the fields.
    pub fn new(fields: &KeyFields<'_>) -> Result<Self, KeyError> {
        if fields.move_limit == Some(NO_MOVE_LIMIT) {
            return Err(KeyError::MoveLimit);
        }
        let mut bytes = vec![fields.game, fields.encoding, fields.goal, fields.mover];
        let move_limit = fields.move_limit.unwrap_or(NO_MOVE_LIMIT);
        for number in [move_limit, fields.rows, fields.columns] {
            bytes.extend(number.to_be_bytes());
        }
        for part in [fields.instance, fields.shape, fields.offset] {
            let length = u16::try_from(part.len()).map_err(|_| KeyError::TooLong)?;
            bytes.extend(length.to_be_bytes());
            bytes.extend(part);
        }
        Self::from_bytes(&bytes)
    }

    /// Checks the framing. Only the game's [`Rules`](crate::Rules) can check the content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, KeyError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(KeyError::TooLong);
        }
        decode(bytes).ok_or(KeyError::Malformed)?;
        Ok(Self(bytes.into()))
    }

    /// The stored form.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The game that the key belongs to.
    pub fn game(&self) -> u8 {
        self.0[0]
    }

    /// Decodes the fields.
    pub fn fields(&self) -> KeyFields<'_> {
        decode(&self.0).expect("the framing was checked when the key was made")
    }
}

fn decode(bytes: &[u8]) -> Option<KeyFields<'_>> {
    let (&[game, encoding, goal, mover], mut rest) = bytes.split_first_chunk()?;
    let fields = KeyFields {
        game,
        encoding,
        goal,
        mover,
        move_limit: Some(take_number(&mut rest)?).filter(|&limit| limit != NO_MOVE_LIMIT),
        rows: take_number(&mut rest)?,
        columns: take_number(&mut rest)?,
        instance: take_part(&mut rest)?,
        shape: take_part(&mut rest)?,
        offset: take_part(&mut rest)?,
    };
    rest.is_empty().then_some(fields)
}

fn take_number(bytes: &mut &[u8]) -> Option<u16> {
    let (number, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u16::from_be_bytes(*number))
}

fn take_part<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::from(take_number(bytes)?);
    bytes.split_off(..length)
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
