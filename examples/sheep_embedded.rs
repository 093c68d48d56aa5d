//! The sheep again, as two machines. Its temper knows nothing of fleeing: it only ends, spooked,
//! and the machine around it decides what that means.

#[cfg(test)]
#[path = "sheep/sheep.rs"]
mod in_one_piece;
#[path = "sheep/meadow.rs"]
mod meadow;

use fsm::fsm;
use meadow::{Body, Player};

fsm! {
    /// What a sheep thinks of the player.
    pub machine Temper {
        context body: &mut Body, player: &Player;

        state Stranger {
            when body.sees(player, 8.2) && player.holds_wheat => Friendly;
            when body.sees(player, 8.0) => Spooked;
        }
        #[allow(fsm::dead_end, reason = "only the host ends a friendship")]
        state Friendly {
            update { body.follow(player) }
        }
        final Spooked;
    }

    /// Whether it flees.
    pub machine Sheep {
        context body: &mut Body, player: &Player;
        events { Hit }

        state Calm = Temper with (body, player) {
            done Spooked => Fleeing;
            on Hit => Fleeing;
        }
        state Fleeing {
            enter { body.bleat() }
            update { body.run_from(player) }
            when body.distance_to(player) >= 20.0 => Calm;
        }
    }
}

fn mood(sheep: &Sheep) -> String {
    sheep.as_calm().map_or("Fleeing".to_owned(), |temper| format!("{:?}", temper.state()))
}

fn story() -> Vec<String> {
    let (mut body, far_away) = (Body::default(), Player { position: 30.0, holds_wheat: false });
    let mut sheep = Sheep::new(&mut body, &far_away);
    let mut story = Vec::new();
    for (deed, distance, holds_wheat, hits) in [
        ("You walk up empty-handed.", 7.0, false, false),
        ("You back well away.", 25.0, false, false),
        ("You return with wheat.", 8.1, true, false),
        ("You hit the sheep.", 1.0, false, true),
    ] {
        let player = Player { position: body.position + distance, holds_wheat };
        if hits {
            sheep.handle(SheepEvent::Hit, &mut body, &player);
        }
        sheep.update(&mut body, &player);
        story.push(format!("{deed} It is now: {}.", mood(&sheep)));
    }
    story
}

fn main() {
    story().iter().for_each(|line| println!("{line}"));
}

#[test]
fn the_host_decides_what_spooked_means() {
    let expected = [
        "You walk up empty-handed. It is now: Fleeing.",
        "You back well away. It is now: Stranger.",
        "You return with wheat. It is now: Friendly.",
        "You hit the sheep. It is now: Fleeing.",
    ];
    assert_eq!(story(), expected);
}

#[test]
fn both_sheep_behave_alike() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut body, mut twin_body) = (Body::default(), Body::default());
    let player = Player { position: 30.0, holds_wheat: false };
    let mut sheep = Sheep::new(&mut body, &player);
    let mut twin = in_one_piece::Sheep::new(&mut twin_body, &player);
    let mut moods = std::collections::BTreeSet::new();
    for _ in 0..5000 {
        let position = body.position + random.f32() * 50.0 - 25.0;
        let player = Player { position, holds_wheat: random.bool() };
        if random.u8(..10) == 0 {
            let outcome = twin.handle(in_one_piece::SheepEvent::Hit, &mut twin_body, &player);
            assert_eq!(sheep.handle(SheepEvent::Hit, &mut body, &player), outcome);
        }
        sheep.update(&mut body, &player);
        twin.update(&mut twin_body, &player);
        assert_eq!((mood(&sheep), &body), (format!("{:?}", twin.state()), &twin_body));
        moods.insert(mood(&sheep));
    }
    assert_eq!(moods.len(), 3);
}
