//! The sheep's mind.

use fsm::fsm;

use crate::meadow::{Body, Player};

fsm! {
    /// Runs from strangers, trusts whoever brings wheat.
    pub machine Sheep {
        context body: &mut Body, player: &Player;
        events { Hit }

        state Calm {
            on Hit => Fleeing;

            state Stranger {
                when body.sees(player, 8.2) && player.holds_wheat => Friendly;
                when body.sees(player, 8.0) => Fleeing;
            }
            state Friendly {
                update { body.follow(player) }
            }
        }
        state Fleeing {
            enter { body.bleat() }
            update { body.run_from(player) }
            when body.distance_to(player) >= 20.0 => Calm;
        }
    }
}
