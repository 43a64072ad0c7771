//! Chooses the prover's move in an opening. The policy ranks them all, and the likeliest are surveyed.

use crosscram_search::hardware::accelerated;

use super::Halt;
use super::bits::Bits;
use super::board::{Step, Turn};
use super::cost::{LOST, PROVED, exp2, log2};
use super::policy::{Entries, Roles};
use super::record::Record;
use super::survey::{Opening, Surveyor};

/// A move is pursued until it costs this many times as much as its rival.
pub(crate) const LOYALTY: f32 = 1.3;
/// A move in a number is seldom the best.
const DOUBT_OF_NUMBERS: f32 = 8.0;
/// A move is surveyed if its doubt is below the *hope*. That starts at this many bits,
const HOPE: f32 = 2.0;
/// rises by this for each bit that the best move so far costs,
const HOPE_PER_BIT: f32 = 0.5;
/// and falls by this with each survey.
const FATIGUE: f32 = 0.2;

/// One of the prover's moves.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub(crate) step: Step,
    pub(crate) cost: f32,
    /// The policy's doubt, less the least of any move.
    pub(crate) doubt: f32,
    /// Until then, the cost is a hopeful reading of the doubt.
    pub(crate) surveyed: bool,
    /// The nodes that were spent below it.
    pub(crate) work: f32,
}

/// The prover's best move for now.
pub(crate) struct Pick {
    pub(crate) index: usize,
    /// The least cost of any surveyed move.
    pub(crate) least: f32,
    /// The least cost of the other moves.
    pub(crate) rival: f32,
}

impl<const N: usize> Surveyor<'_, N> {
    /// How the prover's moves lie to an opening's cut.
    #[inline(always)]
    pub(crate) fn roles(&self, opening: &Opening<N>) -> Roles<N> {
        let last_move =
            opening.step.square().map_or(Bits::NONE, |square| Bits::from_word(3, square));
        Roles::new(self.cutter.saved(&opening.cut), last_move, self.frame.stride)
    }

    /// What the policy reads for one of the prover's dominoes.
    #[inline(always)]
    pub(crate) fn entries(&self, roles: &Roles<N>, step: Step) -> Option<Entries> {
        Some(self.windows.entries(self.frame.place(step)?, roles.of(step.0.into())))
    }

    /// Pushes the prover's moves, each with the policy's doubt about it.
    pub(crate) fn list_choices(&mut self, opening: &mut Opening<N>) {
        accelerated(
            self.techniques.instructions,
            #[inline(always)]
            || {
                let (start, roles, mut least) = (self.choices.len(), self.roles(opening), f32::MAX);
                for step in self.steps(&opening.board, Turn::Prover) {
                    let doubt = match self.entries(&roles, step) {
                        None => DOUBT_OF_NUMBERS,
                        Some(entries) if self.techniques.network => {
                            self.windows.network.policy.doubt(&entries)
                        }
                        Some(_) => {
                            self.plain_glance(&self.frame.play(&opening.board, Turn::Prover, step))
                        }
                    };
                    least = if doubt < least { doubt } else { least };
                    self.choices.push(Choice {
                        step,
                        cost: 1.0,
                        doubt,
                        surveyed: false,
                        work: 0.0,
                    });
                }
                opening.choices = start..self.choices.len();
                self.nodes += opening.choices.len() as u64;
                for choice in &mut self.choices[start..] {
                    choice.doubt -= least;
                    if choice.step != opening.favourite {
                        choice.cost = 2.0 * exp2(choice.doubt);
                    }
                }
            },
        );
    }

    /// Surveys the prover's moves, most hopeful first, until the best has been surveyed.
    pub(crate) fn pick(&mut self, opening: &mut Opening<N>) -> Result<Pick, Halt> {
        accelerated(
            self.techniques.instructions,
            #[inline(always)]
            || loop {
                let mut pick = Pick { index: 0, least: LOST, rival: LOST };
                let (mut best_appeal, mut best_cost) = (LOST, LOST);
                for (index, choice) in
                    opening.choices.clone().zip(&self.choices[opening.choices.clone()])
                {
                    let is_favourite = choice.step == opening.favourite;
                    let appeal = if is_favourite { choice.cost / LOYALTY } else { choice.cost };
                    if appeal < best_appeal {
                        pick.rival = pick.rival.min(best_cost);
                        (pick.index, best_appeal, best_cost) = (index, appeal, choice.cost);
                    } else if choice.cost < pick.rival {
                        pick.rival = choice.cost;
                    }
                    if choice.surveyed && choice.cost < pick.least {
                        pick.least = choice.cost;
                    }
                }
                if best_cost == LOST || self.choices[pick.index].surveyed {
                    return Ok(pick);
                }
                self.survey_choice(opening, pick.index)?;
            },
        )
    }

    /// Each survey tells what the moves that are left would have to beat.
    #[inline(always)]
    fn survey_choice(&mut self, opening: &mut Opening<N>, index: usize) -> Result<(), Halt> {
        let Choice { step, doubt, .. } = self.choices[index];
        let (Record { cost, work, .. }, judged) =
            self.survey(&opening.board, &opening.cut, step, opening.surveys == 0.0)?;
        self.choices[index] = Choice { step, cost, doubt, surveyed: true, work };
        if let Some(judged) = judged {
            opening.surveys += 1.0;
            opening.least_bits = opening.least_bits.min(log2(judged));
            // If the moves so far are worse than the opening promised, the good one is yet to come.
            let letdown = (opening.least_bits - log2(opening.cost)).max(0.0);
            let hope = HOPE + HOPE_PER_BIT * opening.least_bits.min(16.0) + letdown.min(8.0);
            let shift = opening.least_bits - hope + FATIGUE * opening.surveys;
            // Hope goes below the least judgement, for moves that may be proved at once.
            for choice in &mut self.choices[opening.choices.clone()] {
                choice.cost = if choice.surveyed {
                    choice.cost
                } else {
                    0.5 * exp2(choice.doubt + shift + 1.0)
                };
            }
        }
        Ok(())
    }

    /// Surveys the moves until one is proved. Where the cut wins, it may be by an unlikely one.
    pub(crate) fn survey_all(&mut self, opening: &mut Opening<N>) -> Result<(), Halt> {
        self.list_choices(opening);
        for index in opening.choices.clone() {
            self.survey_choice(opening, index)?;
            if self.choices[index].cost == PROVED {
                break;
            }
        }
        Ok(())
    }
}
