//! Follows calls outward from the start, nearest configurations first.

use std::collections::HashMap;
use std::rc::Rc;

use super::model::Model;
use super::run::{Call, Reply, Runner, STORING};
use super::snapshot::Snapshot;
use super::story::Step;

/// Counted, never timed, so that every computer gives the same verdict.
#[derive(Clone, Copy)]
pub struct Limit {
    pub configurations: usize,
    pub steps: usize,
}

impl Limit {
    pub const STATED: Self = Self { configurations: 100_000, steps: 30_000_000 };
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
    snapshot: Rc<Snapshot>,
    /// How it was first reached.
    from: Option<usize>,
    call: Call,
    guesses: Vec<usize>,
}

pub struct Search<'a> {
    pub model: &'a Model<'a>,
    pub runner: Runner<'a>,
    pub moves: Vec<Move>,
    polls_once: bool,
    limit: Limit,
    found: Vec<Found>,
    numbers: HashMap<Rc<Snapshot>, usize>,
    /// How many configurations have had all their calls made; `None` before `new`.
    explored: Option<usize>,
}

impl<'a> Search<'a> {
    pub fn new(model: &'a Model<'a>, limit: Limit) -> Self {
        Self::with(model, limit, model.frames_can_idle())
    }

    fn with(model: &'a Model<'a>, limit: Limit, polls_once: bool) -> Self {
        let (runner, numbers) = (Runner::new(model, polls_once), HashMap::new());
        Self {
            model,
            runner,
            moves: Vec::new(),
            polls_once,
            limit,
            found: Vec::new(),
            numbers,
            explored: None,
        }
    }

    pub fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        self.found.iter().map(|found| &*found.snapshot)
    }

    /// How many of the configurations, all at the front, `new` can end in.
    pub fn starts(&self) -> usize {
        self.found.partition_point(|found| found.from.is_none())
    }

    pub fn number(&self, snapshot: &Snapshot) -> Option<usize> {
        self.numbers.get(snapshot).copied()
    }

    /// The nearest configuration that passes a test. Explores no more than that takes.
    pub fn find(&mut self, test: impl Fn(&Snapshot) -> bool) -> Result<Option<usize>, TooLarge> {
        let mut next = 0;
        while next < self.found.len() || self.explore_one()? {
            match self.found.get(next) {
                Some(found) if test(&found.snapshot) => return Ok(Some(next)),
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
    pub fn traps(&mut self, test: impl Fn(&Snapshot) -> bool) -> Result<Vec<bool>, TooLarge> {
        self.finish()?;
        let mut sources = vec![Vec::new(); self.found.len()];
        self.moves.iter().for_each(|step| sources[step.to].push(step.from));
        let mut traps: Vec<_> = self.snapshots().map(|snapshot| !test(snapshot)).collect();
        let mut safe: Vec<_> = (0..traps.len()).filter(|number| !traps[*number]).collect();
        while let Some(number) = safe.pop() {
            safe.extend(
                sources[number].iter().filter(|source| std::mem::take(&mut traps[**source])),
            );
        }
        Ok(traps)
    }

    /// The fewest calls to a configuration that passes the test, of which `found` is the first.
    pub fn shortest(&self, found: usize, test: impl Fn(&Snapshot) -> bool) -> Vec<Step> {
        // This search may have spent several frames on what one can do.
        let mut unhurried = Self::with(self.model, Limit::BRIEF, false);
        match self.polls_once.then(|| unhurried.find(test)) {
            Some(Ok(Some(found))) => unhurried.path(found),
            _ => self.path(found),
        }
    }

    fn path(&self, last: usize) -> Vec<Step> {
        let mut runner = Runner::new(self.model, self.polls_once);
        let empty = self.model.empty();
        let numbers = std::iter::successors(Some(last), |number| self.found[*number].from);
        let steps = numbers.map(|number| {
            let Found { snapshot, from, call, guesses } = &self.found[number];
            let start = from.map_or(&empty, |from| &self.found[from].snapshot);
            let remarks = runner.retell(start, *call, guesses.clone());
            Step { call: *call, remarks, leaves: self.model.leaves(snapshot) }
        });
        let mut steps: Vec<_> = steps.collect();
        steps.reverse();
        steps
    }

    /// Tells whether there was anything left to explore.
    fn explore_one(&mut self) -> Result<bool, TooLarge> {
        let (model, entry) = (self.model, &self.model.program.entry);
        match self.explored {
            None => self.make(None, &model.empty(), Call::New)?,
            Some(from) if from == self.found.len() => return Ok(false),
            Some(from) => {
                let start = Rc::clone(&self.found[from].snapshot);
                let others = [
                    entry.advance.map(|_| Call::Advance),
                    entry.update.map(|_| Call::Update),
                    entry.catch_up.map(|_| Call::CatchUp),
                ];
                for call in model
                    .events
                    .iter()
                    .copied()
                    .map(Call::Handle)
                    .chain(others.into_iter().flatten())
                {
                    self.make(Some(from), &start, call)?;
                }
            }
        }
        self.explored = Some(self.explored.map_or(0, |count| count + 1));
        Ok(true)
    }

    fn make(&mut self, from: Option<usize>, start: &Snapshot, call: Call) -> Result<(), TooLarge> {
        let Limit { configurations, steps } = self.limit;
        for ending in self.runner.endings(start, call, steps).ok_or(TooLarge::Steps(steps))? {
            let known = match from {
                Some(from) if ending.snapshot == *start => Some(from),
                _ => {
                    self.runner.steps += STORING + ending.snapshot.weight();
                    self.number(&ending.snapshot)
                }
            };
            let to = known.unwrap_or(self.found.len());
            if to == configurations {
                return Err(TooLarge::Configurations(configurations));
            }
            if known.is_none() {
                let snapshot = Rc::new(ending.snapshot);
                self.numbers.insert(Rc::clone(&snapshot), to);
                self.found.push(Found { snapshot, from, call, guesses: ending.guesses });
            }
            self.moves.extend(from.map(|from| Move { from, call, reply: ending.reply, to }));
        }
        Ok(())
    }
}
