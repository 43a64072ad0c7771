//! Positions as keys.
//!
//! | field | content |
//! |---|---|
//! | goal | bit 0: the attacker is White; bit 1: the defender only blocks; bit 2: openings apply |
//! | mover | 0 for Black, 1 for White |
//! | move limit | the counted player's stones, where fewer than the board has room for |
//! | rows, columns | those of a grid, or 0 |
//! | instance | empty, or the SHA-256 of an arena that is too long for the shape |
//! | shape | the arena unless it has an id, the phase, Black's stones, White's stones |
//!
//! An id only names an arena. Wherever two arenas meet under one id, their bytes are compared.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crosscram_search::{Key, KeyFields, RulesError};
use sha2::{Digest, Sha256};

use crate::bits::Vertex;
use crate::board::{Arena, Board};
use crate::encoding::{Reader, Writer};
use crate::position::Position;
use crate::side::{PerSide, Side};
use crate::turns::Clock;
use crate::variant::Variant;

const ENCODING: u8 = 1;

/// The longest arena that a key spells out.
const MAX_INLINE_BYTES: usize = 2048;

/// An arena, ready to make keys.
pub(crate) struct Instance {
    variant: Variant,
    arena: Arc<Arena>,
    pub content: Vec<u8>,
    /// Empty if keys hold the content.
    id: Vec<u8>,
    symmetries: Vec<Vec<Vertex>>,
}

impl Instance {
    pub fn new(variant: Variant, arena: Arc<Arena>) -> Self {
        let mut content = Writer::default();
        content.arena(&arena);
        let content = content.0;
        let is_inline = content.len() <= MAX_INLINE_BYTES;
        let id = if is_inline { Vec::new() } else { Sha256::digest(&content).to_vec() };
        Self { variant, symmetries: arena.board.key_symmetries(), arena, content, id }
    }

    /// The key of a position in this arena.
    pub fn key(&self, position: Position) -> Key {
        let position = position.without_idle_limit().canonical(&self.symmetries);
        let mut shape = Writer(if self.id.is_empty() { self.content.clone() } else { Vec::new() });
        shape.number(position.clock.phase);
        position.stones.0.iter().for_each(|stones| shape.rising(stones));
        let (rows, columns) = match position.board() {
            Board::Hex(grid) | Board::Connect { grid, .. } => (grid.rows, grid.columns),
            _ => (0, 0),
        };
        let fields = KeyFields {
            game: self.variant as u8,
            encoding: ENCODING,
            goal: position.flags(),
            mover: position.mover() as u8,
            move_limit: position.clock.left,
            rows,
            columns,
            instance: &self.id,
            shape: &shape.0,
            offset: &[],
        };
        Key::new(&fields).expect("an inline arena and the most stones take less than a key holds")
    }

    fn position(&self, fields: &KeyFields<'_>, mut shape: Reader<'_>) -> Option<Position> {
        let Arena { board, turns, openings } = &*self.arena;
        let position = Position {
            arena: Arc::clone(&self.arena),
            clock: Clock { phase: shape.below(turns.order.len())? as u16, left: fields.move_limit },
            stones: PerSide([shape.rising(board.vertices())?, shape.rising(board.vertices())?]),
            attacker: Side::BOTH[usize::from(fields.goal & 1)],
            only_blocks: fields.goal & 2 != 0,
            is_opening: fields.goal & 4 != 0,
        };
        let is_blacks = |&stone: &Vertex| position.owner(stone) == Some(Side::Black);
        let is_valid = !position.stones[Side::White].iter().any(is_blacks)
            && (position.attacker == Side::Black || self.variant.is_about_mover())
            && (!position.only_blocks
                || matches!(board, Board::Making { .. } | Board::Connect { .. }))
            && (!position.is_opening
                || openings.iter().any(|&vertex| position.owner(vertex).is_none()));
        is_valid.then_some(position)
    }
}

/// The arenas of one game that have ids.
pub(crate) struct Instances {
    pub variant: Variant,
    known: Mutex<HashMap<Vec<u8>, Arc<Instance>>>,
}

fn bad_key(cause: &str) -> RulesError {
    RulesError::BadKey(cause.to_owned())
}

impl Instances {
    pub fn new(variant: Variant) -> Self {
        Self { variant, known: Mutex::default() }
    }

    pub fn get(&self, id: &[u8]) -> Option<Arc<Instance>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner).get(id).cloned()
    }

    pub fn add(&self, arena: Arc<Arena>) -> Result<Arc<Instance>, RulesError> {
        let instance = Arc::new(Instance::new(self.variant, arena));
        if instance.id.is_empty() {
            return Ok(instance);
        }
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let first = known.entry(instance.id.clone()).or_insert_with(|| Arc::clone(&instance));
        (first.content == instance.content)
            .then(|| Arc::clone(first))
            .ok_or_else(|| bad_key("two boards have one id"))
    }

    fn read_arena(&self, reader: &mut Reader<'_>) -> Result<Arc<Arena>, RulesError> {
        let arena = reader.arena().filter(|arena| self.variant.is_played_in(arena));
        arena.map(Arc::new).ok_or_else(|| bad_key("it has no board of this game"))
    }

    pub fn learn(&self, id: &[u8], content: &[u8]) -> Result<(), RulesError> {
        let arena = self.read_arena(&mut Reader(content))?;
        let instance = Instance::new(self.variant, Arc::clone(&arena));
        if instance.id != id || instance.content != content {
            return Err(bad_key("the board does not match its id"));
        }
        self.add(arena).map(drop)
    }

    /// The position of a key, which must be exactly the key that it would be given.
    pub fn open(&self, key: &Key) -> Result<(Arc<Instance>, Position), RulesError> {
        let fields = key.fields();
        let mut shape = Reader(fields.shape);
        let instance = if fields.instance.is_empty() {
            Arc::new(Instance::new(self.variant, self.read_arena(&mut shape)?))
        } else {
            self.get(fields.instance).ok_or_else(|| bad_key("its board is not known here"))?
        };
        let position = instance
            .position(&fields, shape)
            .filter(|position| instance.key(position.clone()) == *key);
        Ok((instance, position.ok_or_else(|| bad_key("it is no canonical position of this game"))?))
    }
}
