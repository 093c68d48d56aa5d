//! Follows calls outward from the start, nearest configurations first.

use std::collections::HashMap;
use std::rc::Rc;

use super::explorer::{Explorer, Polling, STORING};
use super::idling::sufficient_polling;
use super::story::ToldCall;
use crate::evaluate::{Abstraction, Call, Configuration, Cue, Reply};
use crate::model::Message;

/// Counted, never timed, so that every computer gives the same verdict.
#[derive(Clone, Copy)]
pub struct Limit {
    pub configurations: usize,
    /// Units of effort, as the evaluator and the explorer count them.
    pub steps: usize,
}

impl Limit {
    /// The limit that `docs/proofs.md` states.
    pub const STATED: Self = Self { configurations: 100_000, steps: 40_000_000 };
    /// For answers that are only nice to have.
    pub const BRIEF: Self = Self { steps: 1_000_000, ..Self::STATED };
}

/// Which limit a chart has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    /// It has more configurations than this.
    Configurations(usize),
    /// Exploring it takes more steps than this.
    Steps(usize),
}

/// One way for a call to go. Configurations are numbered as they are found.
pub struct Move {
    pub from: usize,
    pub call: Call,
    pub reply: Reply,
    pub to: usize,
}

struct Found {
    machine: Rc<Configuration>,
    /// How it was first reached.
    from: Option<usize>,
    call: Call,
    /// The answers given at each branch point, to replay the call.
    guesses: Vec<usize>,
}

pub struct Search<'a> {
    pub abstraction: &'a Abstraction<'a>,
    pub explorer: Explorer<'a>,
    /// The kinds of event that are tried: those that can change the slice.
    pub events: Vec<Message>,
    pub moves: Vec<Move>,
    polling: Polling,
    limit: Limit,
    found: Vec<Found>,
    numbers: HashMap<Rc<Configuration>, usize>,
    /// How many configurations have had all their calls made. `None` until the machine's `new` has been.
    explored: Option<usize>,
}

impl<'a> Search<'a> {
    pub fn new(abstraction: &'a Abstraction<'a>, limit: Limit) -> Self {
        Self::with(abstraction, limit, sufficient_polling(abstraction))
    }

    fn with(abstraction: &'a Abstraction<'a>, limit: Limit, polling: Polling) -> Self {
        let mut events = abstraction.chart.event_kinds();
        events.retain(|event| abstraction.slice.hears(Cue::Message(*event)));
        Self {
            abstraction,
            explorer: Explorer::new(abstraction, polling),
            events,
            moves: Vec::new(),
            polling,
            limit,
            found: Vec::new(),
            numbers: HashMap::new(),
            explored: None,
        }
    }

    pub fn configurations(&self) -> impl Iterator<Item = &Configuration> {
        self.found.iter().map(|found| &*found.machine)
    }

    /// How many of the configurations, all at the front, `new` can end in.
    pub fn starts(&self) -> usize {
        self.found.partition_point(|found| found.from.is_none())
    }

    pub fn number(&self, machine: &Configuration) -> Option<usize> {
        self.numbers.get(machine).copied()
    }

    /// The nearest configuration that passes a test. Explores no more than that takes.
    pub fn find(
        &mut self,
        test: impl Fn(&Configuration) -> bool,
    ) -> Result<Option<usize>, TooLarge> {
        let mut next = 0;
        while next < self.found.len() || self.explore_one()? {
            match self.found.get(next) {
                Some(found) if test(&found.machine) => return Ok(Some(next)),
                Some(_) => next += 1,
                None => {}
            }
        }
        Ok(None)
    }

    pub fn finish(&mut self) -> Result<(), TooLarge> {
        self.find(|_| false).map(drop)
    }

    /// For each configuration, whether no calls lead from it to one that passes the test.
    pub fn traps(&mut self, test: impl Fn(&Configuration) -> bool) -> Result<Vec<bool>, TooLarge> {
        self.finish()?;
        let mut sources = vec![Vec::new(); self.found.len()];
        self.moves.iter().for_each(|step| sources[step.to].push(step.from));
        let mut traps: Vec<_> = self.configurations().map(|machine| !test(machine)).collect();
        let mut safe: Vec<_> = (0..traps.len()).filter(|number| !traps[*number]).collect();
        while let Some(number) = safe.pop() {
            safe.extend(
                sources[number].iter().filter(|source| std::mem::take(&mut traps[**source])),
            );
        }
        Ok(traps)
    }

    /// The fewest calls to a configuration that passes the test. `found` is this search's nearest.
    pub fn shortest(&self, found: usize, test: impl Fn(&Configuration) -> bool) -> Vec<ToldCall> {
        // This search may end a frame at its first change, so a brief one with whole frames goes first.
        let mut whole_frames = Self::with(self.abstraction, Limit::BRIEF, Polling::Whole);
        match (self.polling == Polling::UntilFirstChange).then(|| whole_frames.find(test)) {
            Some(Ok(Some(found))) => whole_frames.path(found),
            _ => self.path(found),
        }
    }

    fn path(&self, last: usize) -> Vec<ToldCall> {
        let mut explorer = Explorer::new(self.abstraction, self.polling);
        let empty = self.abstraction.unstarted();
        let numbers = std::iter::successors(Some(last), |number| self.found[*number].from);
        let steps = numbers.map(|number| {
            let Found { machine, from, call, guesses } = &self.found[number];
            let start = from.map_or(&empty, |from| &self.found[from].machine);
            let remarks = explorer.retell(start, *call, guesses.clone());
            ToldCall { call: *call, remarks, leaves: self.abstraction.leaves(machine) }
        });
        let mut steps: Vec<_> = steps.collect();
        steps.reverse();
        steps
    }

    /// Tells whether there was anything left to explore.
    fn explore_one(&mut self) -> Result<bool, TooLarge> {
        match self.explored {
            None => self.explore_call(None, &self.abstraction.unstarted(), Call::New)?,
            Some(from) if from == self.found.len() => return Ok(false),
            Some(from) => {
                let start = Rc::clone(&self.found[from].machine);
                for call in self.possible_calls() {
                    self.explore_call(Some(from), &start, call)?;
                }
            }
        }
        self.explored = Some(self.explored.map_or(0, |count| count + 1));
        Ok(true)
    }

    fn possible_calls(&self) -> Vec<Call> {
        let entry = &self.abstraction.program.entry;
        let mut calls: Vec<_> = self.events.iter().copied().map(Call::Handle).collect();
        calls.extend(entry.advance.map(|_| Call::Advance));
        calls.extend(entry.update.map(|_| Call::Update));
        calls.extend(entry.catch_up.map(|_| Call::CatchUp));
        calls
    }

    fn explore_call(
        &mut self,
        from: Option<usize>,
        start: &Configuration,
        call: Call,
    ) -> Result<(), TooLarge> {
        let Limit { configurations, steps } = self.limit;
        for result in self.explorer.results(start, call, steps).ok_or(TooLarge::Steps(steps))? {
            let known = match from {
                Some(from) if result.machine == *start => Some(from),
                _ => {
                    self.explorer.spend(STORING + result.machine.weight());
                    self.number(&result.machine)
                }
            };
            let to = known.unwrap_or(self.found.len());
            if to == configurations {
                return Err(TooLarge::Configurations(configurations));
            }
            if known.is_none() {
                let machine = Rc::new(result.machine);
                self.numbers.insert(Rc::clone(&machine), to);
                self.found.push(Found { machine, from, call, guesses: result.guesses });
            }
            self.moves.extend(from.map(|from| Move { from, call, reply: result.reply, to }));
        }
        Ok(())
    }
}
