//! Updating many agents in mixed states.
//!
//! An agent has eight states. Each does a little arithmetic on its body, and after 16 to 79 frames
//! goes to one of two others.

use std::hint::black_box;

use fastrand::Rng;
use fsm::{for_each_by_state, fsm};
use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use crate::harness::{Bench, mix};

const UPDATES: usize = 10_000_000;

pub fn run(bench: &mut Bench) {
    for (agents, crowd) in [
        (100_000, Crowd::Mixed),
        (1_000_000, Crowd::Mixed),
        (1_000, Crowd::Mixed),
        (100_000, Crowd::Alike),
    ] {
        let name = format!("crowds: {agents} agents, {crowd:?}");
        bench.compare(&name, (UPDATES, "update"), |contenders| {
            let grouped = frames(agents, crowd, Villager::<0>::new, |machines, bodies| {
                for_each_by_state(machines, |index, machine| machine.update(&mut bodies[index]));
            });
            let plain = frames(agents, crowd, Villager::<1>::new, in_order(Villager::update));
            let by_hand = frames(agents, crowd, |_| ByHand::Idle, in_order(ByHand::update));
            let start =
                |body: &mut Body| WithStatig.uninitialized_state_machine().init_with_context(body);
            let update = in_order(|machine: &mut InitializedStateMachine<WithStatig>, body| {
                machine.handle_with_context(&(), body);
            });
            contenders.add("`for_each_by_state`", grouped);
            contenders.add("plain loop, `fsm!`", plain);
            contenders.add("plain loop, `match`", by_hand);
            contenders.add("plain loop, statig", frames(agents, crowd, start, update));
        });
    }
}

#[derive(Clone, Copy, Debug)]
enum Crowd {
    Mixed,
    /// Every agent is in the same state at the same time, where grouping can only cost.
    Alike,
}

fn in_order<M>(update: impl Fn(&mut M, &mut Body)) -> impl Fn(&mut [M], &mut [Body]) {
    move |machines, bodies| {
        machines.iter_mut().zip(bodies).for_each(|(machine, body)| update(machine, body));
    }
}

/// Runs the crowd until its states are mixed, and returns a round of frames.
fn frames<M>(
    agents: usize,
    crowd: Crowd,
    start: impl Fn(&mut Body) -> M,
    frame: impl Fn(&mut [M], &mut [Body]) + 'static,
) -> impl FnMut() -> u64 {
    let mut rng = Rng::with_seed(1);
    let mut body = |_| {
        let luck = if let Crowd::Mixed = crowd { rng.u32(..) } else { 1 };
        Body { x: 0, y: 0, energy: 0, patience: 1, luck }
    };
    let mut bodies: Vec<_> = (0..agents).map(&mut body).collect();
    let mut machines: Vec<_> = bodies.iter_mut().map(start).collect();
    // Called from one place, as a game calls its frame, so that every update can be inlined there.
    let frame = black_box(Box::new(frame) as Box<dyn Fn(&mut [M], &mut [Body])>);
    (0..250).for_each(|_| frame(&mut machines, &mut bodies));
    move || {
        (0..UPDATES / agents).for_each(|_| frame(&mut machines, &mut bodies));
        // One body in 16, so that summing stays out of the figures.
        bodies.iter().step_by(16).fold(0, |sum, body| mix(sum, body.digest()))
    }
}

struct Body {
    x: i32,
    y: i32,
    energy: i32,
    patience: u32,
    luck: u32,
}

impl Body {
    #[inline]
    fn is_bored(&mut self) -> bool {
        self.patience -= 1;
        self.patience == 0
    }

    /// Starts a new spell, and tosses a coin for its state.
    #[inline]
    fn toss(&mut self) -> bool {
        self.luck = self.luck.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        self.patience = 16 + (self.luck >> 26);
        self.luck & 1 << 25 != 0
    }

    fn digest(&self) -> u64 {
        [self.x, self.y, self.energy]
            .into_iter()
            .fold(self.luck.into(), |sum, n| mix(sum, n as u64))
    }
}

/// Writes the same machine three ways.
macro_rules! villagers {
    ($body:ident; $($state:ident $handler:ident { $($work:tt)* } => $heads:ident | $tails:ident,)*) => {
        fsm! {
            /// Each contender has its own copy, so that its `update` has one caller as the others' do.
            machine Villager<const COPY: u8> {
                context $body: &mut Body;
                $(state $state {
                    update { $($work)*; $body.patience -= 1 }
                    then if $body.patience == 0 => match $body.toss() { true => $heads, false => $tails };
                })*
            }
        }

        #[derive(Clone, Copy)]
        enum ByHand { $($state),* }

        impl ByHand {
            #[inline]
            fn update(&mut self, $body: &mut Body) {
                match self {
                    $(Self::$state => {
                        $($work)*;
                        if $body.is_bored() {
                            *self = if $body.toss() { Self::$heads } else { Self::$tails };
                        }
                    })*
                }
            }
        }

        struct WithStatig;

        #[state_machine(initial = "State::idle()")]
        impl WithStatig {
            $(#[state]
            fn $handler(context: &mut Body) -> Outcome<State> {
                let $body = context;
                $($work)*;
                if !$body.is_bored() {
                    return Handled;
                }
                Transition(if $body.toss() { State::$heads {} } else { State::$tails {} })
            })*
        }
    };
}

villagers! {
    body;
    Idle idle { body.energy += 1 } => Walk | Dig,
    Walk walk { body.x += 1; body.energy -= 1 } => Run | Fish,
    Run run { body.x += 3; body.y ^= body.x } => Climb | Eat,
    Climb climb { body.y += 2; body.energy -= 3 } => Dig | Sleep,
    Dig dig { body.y -= 1; body.x ^= 5 } => Fish | Idle,
    Fish fish { body.energy ^= body.y & 3 } => Eat | Walk,
    Eat eat { body.energy = (body.energy + 9).min(1000) } => Sleep | Run,
    Sleep sleep { body.energy += 2; body.x -= body.x >> 4 } => Idle | Climb,
}
