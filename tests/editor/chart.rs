// The program that check.py opens in rust-analyzer.

use fsm::fsm;

pub struct Body {
    pub health: u32,
}

impl Body {
    fn sees(&self, _range: f32) -> Option<u8> {
        None
    }
    fn run_to(&mut self, _enemy: u8, _seconds: f32) {}
}

fsm! {
    pub machine Guard(magazine: u32) {
        context body: &mut Body;
        clock dt: f32;
        events { Hit { damage: u32 }, Recall }
        signals { Halt }

        state Alive {
            on Hit { damage } if damage > 1 do { body.health -= damage }
            when body.health == 0 => Dead;

            region Legs {
                state Moving {
                    history Resume;
                    on Halt => Idle;

                    /// Walks the wall.
                    state Patrol {
                        enter { }
                        when let Some(enemy) = body.sees(8.0) => Chase(enemy, 0);
                    }
                    state Chase(target: u8, tries: u8) {
                        update { body.run_to(*target, dt) }
                        // Half-typed rules go here.
                        after 3s if *target > *tries => Patrol;
                    }
                }
                state Idle { on Recall => Resume; }
            }
            region Gun {
                let rounds: u32 = *magazine;
                done Empty do {}

                state Idle { when active!(Chase) => Firing; }
                state Firing {
                    enter { raise!(Halt) }
                    every 100ms do { *rounds -= 1 }
                    on Recall => Gun::Idle;
                    when *rounds == 0 => Empty;
                }
                final Empty;
            }
        }
        final Dead;
    }

    pub machine Camp {
        context sleeper: &mut Body;
        state Asleep = Nap { done Woke(gained) => Asleep do { sleeper.health += *gained } }
    }

    pub machine Nap {
        state Dozing { then => Woke(3); }
        final Woke(rest: u32);
    }
}

fn main() {
    let mut me = Body { health: 9 };
    let mut guard = Guard::new(6, &mut me);
    let outcome = guard.handle(GuardEvent::Hit { damage: 2 }, &mut me);
    let chased = guard.as_chase().map(|chase| chase.target);
    println!("{outcome:?} {chased:?} {}", guard.is_in(GuardStateId::Patrol));
}
