//! Regions, signals, history, timers and a proof: a soldier who never shoots on the move.

mod soldier;
mod yard;

use soldier::{Soldier, SoldierEvent, SoldierGun, SoldierLegs, SoldierState};
use yard::{Body, Player};

const FRAMES_PER_SECOND: u16 = 10;

fn describe(state: SoldierState) -> String {
    let SoldierState::Alive { legs, gun } = state else { return "falls".to_owned() };
    let legs = match legs {
        SoldierLegs::Seek => "walks to a waypoint",
        SoldierLegs::Realign => "turns to the next waypoint",
        SoldierLegs::Chase => "gives chase",
        SoldierLegs::Fight => "draws his sword",
        SoldierLegs::Standing => "stands still",
    };
    let gun = match gun {
        SoldierGun::Ready => "",
        SoldierGun::Firing => " and fires",
        SoldierGun::Reloading => " while he reloads",
    };
    format!("{legs}{gun}")
}

fn story() -> Vec<String> {
    let (mut body, mut player) = (Body::new(50), Player { position: (99.0, 99.0), health: 100 });
    let mut soldier = Soldier::new(3, &mut body, &mut player);
    let (mut story, mut last) = (Vec::new(), None);
    for frame in 0..140_u16 {
        let mut tell = |line: &str| {
            let seconds = f32::from(frame) / f32::from(FRAMES_PER_SECOND);
            story.push(format!("{seconds:4.1}s  {line}"));
        };
        let mut appear = |line, distance, angle| {
            tell(line);
            player.position = body.ahead(distance, angle);
        };
        match frame {
            35 => appear("You step out from behind a wall.", 9.0, 0.7),
            65 => appear("You back off.", 3.5, 0.0),
            75 => appear("You slip away.", 50.0, 3.0),
            85 => appear("You come back for more.", 3.0, 0.3),
            125 => {
                tell("Your friend avenges you.");
                soldier.handle(SoldierEvent::Hit { damage: 50 }, &mut body, &mut player);
            }
            _ => {}
        }
        let was_alive = player.health > 0;
        soldier.update(1.0 / f32::from(FRAMES_PER_SECOND), &mut body, &mut player);
        if last.replace(soldier.state()) != last {
            tell(&format!("  The soldier {}.", describe(soldier.state())));
        }
        if was_alive && player.health == 0 {
            tell("You die.");
        }
    }
    story
}

fn main() {
    story().iter().for_each(|line| println!("{line}"));
}

#[test]
fn the_soldier_halts_to_fire_and_resumes_the_chase() {
    let expected = [
        " 0.0s    The soldier walks to a waypoint.",
        " 1.9s    The soldier turns to the next waypoint.",
        " 3.0s    The soldier walks to a waypoint.",
        " 3.5s  You step out from behind a wall.",
        " 3.5s    The soldier gives chase.",
        " 3.8s    The soldier stands still and fires.",
        " 4.4s    The soldier gives chase while he reloads.",
        " 5.8s    The soldier gives chase.",
        " 6.0s    The soldier draws his sword.",
        " 6.5s  You back off.",
        " 6.5s    The soldier gives chase.",
        " 7.1s    The soldier draws his sword.",
        " 7.5s  You slip away.",
        " 7.5s    The soldier walks to a waypoint.",
        " 8.5s  You come back for more.",
        " 8.5s    The soldier gives chase.",
        " 8.9s    The soldier draws his sword.",
        "10.8s  You die.",
        "10.9s    The soldier walks to a waypoint.",
        "12.5s  Your friend avenges you.",
        "12.5s    The soldier falls.",
    ];
    assert_eq!(story(), expected);
}
