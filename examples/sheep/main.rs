//! Parent and child states: a sheep that can be won over, and that remembers nothing.

mod meadow;
mod sheep;

use meadow::{Body, Player};
use sheep::{Sheep, SheepEvent, SheepState};

fn story() -> Vec<String> {
    let (mut body, mut player) = (Body::default(), Player { position: 30.0, holds_wheat: false });
    let mut sheep = Sheep::new(&mut body, &player);
    let mut story = Vec::new();
    // What the player does: how close they come, whether they hold wheat, and whether they hit.
    for (deed, distance, holds_wheat, hits) in [
        ("You watch from afar.", 8.1, false, false),
        ("You step closer, empty-handed.", 7.0, false, false),
        ("You hold out some wheat.", 8.1, true, false),
        ("You put the wheat away.", 2.0, false, false),
        ("You hit the sheep.", 1.0, false, true),
    ] {
        story.push(deed.to_owned());
        player = Player { position: body.position + distance, holds_wheat };
        let mut last = sheep.state();
        if hits {
            sheep.handle(SheepEvent::Hit, &mut body, &player);
        }
        for _ in 0..10 {
            sheep.update(&mut body, &player);
            if std::mem::replace(&mut last, sheep.state()) != last {
                story.push(match last {
                    SheepState::Stranger => {
                        format!(
                            "  It stops {:.0} paces away, a stranger.",
                            body.distance_to(&player)
                        )
                    }
                    SheepState::Friendly => "  The sheep trots up to you.".to_owned(),
                    SheepState::Fleeing => "  The sheep bleats and bolts.".to_owned(),
                });
            }
        }
    }
    story.push(format!("It has bleated {} times.", body.bleats));
    story
}

fn main() {
    story().iter().for_each(|line| println!("{line}"));
}

#[test]
fn the_sheep_flees_from_strangers_and_from_blows() {
    let expected = [
        "You watch from afar.",
        "You step closer, empty-handed.",
        "  The sheep bleats and bolts.",
        "  It stops 22 paces away, a stranger.",
        "You hold out some wheat.",
        "  The sheep trots up to you.",
        "You put the wheat away.",
        "You hit the sheep.",
        "  The sheep bleats and bolts.",
        "  It stops 22 paces away, a stranger.",
        "It has bleated 2 times.",
    ];
    assert_eq!(story(), expected);
}

#[test]
fn a_sheep_is_one_byte() {
    assert_eq!(size_of::<Sheep>(), 1);
}
