//! The piece base: values of pieces in a file, which all processes on a machine map and share.
//!
//! A file is never changed once it has its name; a larger one takes its place. Each entry and each
//! form has a checksum of its own, which is checked when it is read, so opening a base of any size
//! is instant, and damage only costs the pieces that it hit. `docs/engine.md` has the format.

mod forms;
mod salvage;
mod write;

use std::fs::File;
use std::io;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use crosscram_search::hardware;
use crosscram_values::{Calculator, ValueError};
use memmap2::Mmap;

pub(crate) use self::forms::{Imported, pack_form, unpack_form};
pub(crate) use self::salvage::Salvage;
pub(crate) use self::write::{PIECE_BYTES, lock_file, save};
use super::shape::Shape;
use super::valuation::{Summary, Threats};

/// The number changes with the format, and with any reason to distrust older values.
const MAGIC: [u8; 24] = *b"crosscram piece base 1\n\0";
/// Smaller pieces are few, and valued sooner than read.
pub(crate) const LEAST_SQUARES: u32 = 12;

/// All numbers are in the machine's byte order; on another, the checksum fails.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 24],
    pieces: u64,
    /// A shape's home is its place among this many slots. A few more hold the overflow.
    homes: u64,
    slots: u64,
    form_words: u64,
    checksum: u64,
}

impl Header {
    fn own_checksum(&self) -> u64 {
        crc32fast::hash(bytemuck::bytes_of(&Self { checksum: 0, ..*self })).into()
    }
}

/// Slots are in the order of their hashes, each at its home or as soon after it as there is room.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    /// 0 in a free slot.
    shape: u64,
    /// Its form is a place among the file's forms.
    summary: u64,
    threats: u32,
    checksum: u32,
}

impl Slot {
    fn new(shape: Shape, summary: Summary, threats: Threats) -> Self {
        let slot =
            Self { shape: shape.0, summary: summary.0, threats: threats.pack(), checksum: 0 };
        Self { checksum: slot.own_checksum(), ..slot }
    }

    fn own_checksum(&self) -> u32 {
        crc32fast::hash(&bytemuck::bytes_of(self)[..size_of::<Self>() - size_of::<u32>()])
    }

    fn is_intact(&self) -> bool {
        self.shape != 0 && self.checksum == self.own_checksum()
    }
}

pub(crate) struct OpenBase {
    file: Mmap,
    header: Header,
}

impl OpenBase {
    /// Fails with [`io::ErrorKind::InvalidData`] if the file is no whole base of this version.
    #[expect(unsafe_code, reason = "a map is what lets processes share one copy")]
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        // SAFETY: no process writes to a base once it has its name. Deleting or replacing the file
        // leaves the map as it is.
        let file = unsafe { Mmap::map(&File::open(path)?)? };
        let header = file.get(..size_of::<Header>()).map(bytemuck::pod_read_unaligned::<Header>);
        let is_whole = |header: &Header| {
            let body = u128::from(header.slots) * size_of::<Slot>() as u128
                + 4 * u128::from(header.form_words);
            header.magic == MAGIC
                && header.checksum == header.own_checksum()
                && header.homes <= header.slots
                && size_of::<Header>() as u128 + body == file.len() as u128
        };
        let cause = "it is damaged, or no piece base of this release";
        let header =
            header.filter(is_whole).ok_or(io::Error::new(io::ErrorKind::InvalidData, cause))?;
        Ok(Self { file, header })
    }

    pub(crate) fn pieces(&self) -> u64 {
        self.header.pieces
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.file.len() as u64
    }

    #[inline(always)]
    fn sections(&self) -> (&[Slot], &[u32]) {
        let body = &self.file[size_of::<Header>()..];
        let (slots, forms) = body.split_at(self.header.slots as usize * size_of::<Slot>());
        (bytemuck::cast_slice(slots), bytemuck::cast_slice(forms))
    }

    #[inline(always)]
    fn probe(&self, shape: Shape) -> &[Slot] {
        &self.sections().0[shape.home(self.header.homes as usize)..]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, shape: Shape) {
        self.probe(shape).iter().step_by(2).take(2).for_each(hardware::prefetch);
    }

    #[inline(always)]
    fn slot(&self, shape: Shape) -> Option<&Slot> {
        let is_earlier = |slot: &Slot| slot.shape != 0 && Shape(slot.shape).hash() < shape.hash();
        self.probe(shape).iter().find(|slot| !is_earlier(slot)).filter(|slot| slot.shape == shape.0)
    }

    /// The shape's value, whose form is brought into the calculator's table.
    #[inline]
    pub(crate) fn get(
        &self,
        shape: Shape,
        imported: &mut Imported,
        calculator: &mut Calculator,
    ) -> Result<Option<(Summary, Threats)>, ValueError> {
        let Some(slot) = self.slot(shape).filter(|slot| slot.is_intact()) else { return Ok(None) };
        let summary = Summary(slot.summary);
        let Some(form) = imported.form(self.sections().1, summary.form(), calculator)? else {
            return Ok(None);
        };
        Ok(Some((summary.with_form(form)?, Threats::unpack(slot.threats))))
    }
}
