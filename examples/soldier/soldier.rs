//! The soldier's mind: legs and gun in two regions, so 5 + 3 states stand for 15.

use fsm::fsm;

use crate::yard::{Body, Player};

fsm! {
    /// Patrols, chases and fights. Stands still to shoot.
    pub machine Soldier(magazine: u32) {
        context body: &mut Body, player: &mut Player;
        clock dt: f32;
        events { Hit { damage: u32 } }
        signals { Halt, Proceed }

        assert never Firing && Moving;
        when body.health == 0 => Dead;

        state Alive {
            on Hit { damage } do { body.hurt(damage) }

            region Legs {
                state Moving {
                    deep history Resume;
                    on Halt => Standing;

                    state Patrol {
                        when body.sees(player) => Chase;
                        state Seek {
                            update { body.walk(dt) }
                            when body.at_waypoint() => Realign do { body.next_waypoint() }
                        }
                        state Realign {
                            update { body.turn(dt) }
                            when body.aligned() => Seek;
                        }
                    }
                    state Hunt {
                        when !body.sees(player) => Patrol;
                        state Chase {
                            update { body.run_at(player, dt) }
                            when body.can_reach(player) => Fight;
                        }
                        state Fight {
                            every 500ms do { player.hurt(15) }
                            when !body.can_reach(player) => Chase;
                        }
                    }
                }
                state Standing { on Proceed => Resume; }
            }
            region Gun {
                let rounds: u32 = *magazine;

                state Ready { when body.has_shot_at(player) => Firing; }
                state Firing {
                    enter { raise!(Halt) }
                    exit { raise!(Proceed) }
                    every 200ms if *rounds > 0 do { *rounds -= 1; player.hurt(10) }
                    when *rounds == 0 => Reloading;
                    when !body.has_shot_at(player) => Ready;
                }
                state Reloading { after 1.5s => Ready do { *rounds = *magazine } }
            }
        }
        final Dead;
    }
}
