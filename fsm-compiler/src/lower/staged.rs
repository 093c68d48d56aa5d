//! Runs the rules that were picked together, phase by phase.

use super::builder::Lowering;
use super::leaving::Sharing;
use super::transition::Transition;
use crate::model::{ChoiceId, Name, StateId};
use crate::program::{Op, Ops, Phase, ZoneId, merge_arms};

/// What one choice does in one phase, or in one part of it.
type Part = (ChoiceId, Ops);

impl Lowering<'_> {
    /// Runs those of `staged` that were picked.
    pub fn run_staged(&mut self, staged: &[ChoiceId]) -> Ops {
        let chart = self.chart;
        // What one rule has borrowed from the machine stays borrowed while all of them leave.
        let is_machine_borrowed = staged.iter().any(|choice| self.may_borrow_data(*choice));
        let mut ranked = Vec::new();
        for &choice in staged {
            let is_borrowed = is_machine_borrowed || chart[choice.0].can_borrow();
            let sharing = if is_borrowed { Sharing::SpelledOut } else { Sharing::Shared };
            ranked.push((choice, self.transition(choice, sharing)));
        }
        // A zone picks at most one rule, so its owner can stand for the rule's state.
        ranked.sort_by_key(|(choice, _)| chart.rank(self.layout[self.zone_of(*choice)].owner));

        let mut exits = in_written_order(&ranked, |transition| &transition.exits);
        exits.reverse();
        let phases = [
            (Phase::Announce, in_rank_order(&ranked, |transition| &transition.announce)),
            (Phase::Exit, exits),
            (Phase::Act, in_rank_order(&ranked, |transition| &transition.act)),
            (Phase::Release, in_rank_order(&ranked, |transition| &transition.release)),
            (Phase::Enter, in_written_order(&ranked, |transition| &transition.entries)),
        ];
        let mut ops = Ops::new();
        for (phase, mut parts) in phases {
            parts.retain(|(_, ops)| !ops.is_empty());
            for run in parts.chunk_by(|(a, _), (b, _)| self.zone_of(*a) == self.zone_of(*b)) {
                let arms = merge_arms(run.iter().cloned());
                ops.push(Op::RunStaged(phase, self.zone_of(run[0].0), arms));
            }
        }
        ops
    }

    fn may_borrow_data(&self, choice: ChoiceId) -> bool {
        let mut uses = self.chart[choice.0].tests().flat_map(|code| &code.uses);
        self.chart[choice.0].can_borrow() && uses.any(|used| matches!(used.name, Name::Data(_)))
    }

    fn zone_of(&self, choice: ChoiceId) -> ZoneId {
        self.layout.zone_of(self.chart[choice.0].state)
    }
}

fn in_rank_order(ranked: &[(ChoiceId, Transition)], phase: fn(&Transition) -> &Ops) -> Vec<Part> {
    ranked.iter().map(|(choice, transition)| (*choice, phase(transition).clone())).collect()
}

/// Exits and entries go by where their states are written, whichever rule they belong to.
fn in_written_order(
    ranked: &[(ChoiceId, Transition)],
    phase: fn(&Transition) -> &Vec<(StateId, Ops)>,
) -> Vec<Part> {
    let mut parts = Vec::new();
    for (choice, transition) in ranked {
        parts.extend(phase(transition).iter().map(|(state, ops)| (*state, *choice, ops.clone())));
    }
    parts.sort_by_key(|(state, ..)| *state);
    parts.into_iter().map(|(_, choice, ops)| (choice, ops)).collect()
}
