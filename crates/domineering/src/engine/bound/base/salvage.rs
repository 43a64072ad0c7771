//! Carries the pieces over from a full table of forms to a new one.
//!
//! A table of forms only grows, and most of it is sums that were needed once. The forms of the pieces
//! that have been in a cut are a small part of it, and most other pieces have one of those too.

use crosscram_search::Control;
use crosscram_values::{Calculator, Forms, Value};
use smallvec::SmallVec;

use super::forms::{Exported, FIRST_PLACE, read, value};
use crate::engine::bound::pieces::PieceTable;

/// Forms as a base has them. Until they are restored, the pieces name them by their places here.
pub(crate) struct Salvage(Vec<u32>);

impl Salvage {
    /// Takes the forms of pieces that have been in a cut, up to about so many bytes, and drops the
    /// pieces that have other forms.
    pub(crate) fn take(
        pieces: &mut PieceTable,
        forms: &Forms,
        bytes: usize,
        control: &Control,
    ) -> Self {
        let mut exported = Exported::new(forms, 0);
        exported.words.resize(FIRST_PLACE, 0);
        for summary in pieces.used(control) {
            if size_of_val(&*exported.words) >= bytes {
                break;
            }
            exported.place(summary.form());
        }
        pieces.rewrite(control, |it| it.with_form(exported.written(it.form())?).ok());
        Self(exported.words)
    }

    /// Brings the forms into the calculator's table, and has the pieces name them there.
    pub(crate) fn restore(
        self,
        pieces: &mut PieceTable,
        calculator: &mut Calculator,
        control: &Control,
    ) {
        // Each form's new number takes the place of its checksum.
        let (Self(mut words), mut restored) = (self, FIRST_PLACE);
        while let Some((hers, options)) = read(&words, restored as u32) {
            let renewed = |&[stop, earlier]: &[u32; 2]| value(stop, words[earlier as usize]);
            let values: SmallVec<[Value; 8]> = options.iter().map(renewed).collect();
            let Ok(game) = calculator.game(&values[..hers], &values[hers..]) else { break };
            words[restored] = game.form();
            restored += 2 + 2 * values.len();
            control.add_steps(1);
        }
        let words = &words[..restored];
        pieces.rewrite(control, |it| it.with_form(*words.get(it.form() as usize)?).ok());
    }
}
