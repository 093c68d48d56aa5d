//! A door whose type is its state, so that opening a locked one does not compile.

use fsm::fsm;

fsm! {
    /// Locks with any key, and unlocks only with the same one.
    #[fsm(typestate)]
    machine Door {
        context story: &mut Vec<String>;
        events { Open, Close, Lock { key: u32 }, Unlock { key: u32 } }

        state Closed {
            on Open => Ajar;
            on Lock { key } => Locked(key);
        }
        state Ajar {
            enter { story.push("The door creaks open.".into()) }
            on Close => Closed do { story.push("The door clicks shut.".into()) }
        }
        state Locked(fits: u32) {
            enter { story.push(format!("Key {fits} turns the bolt.")) }
            on Unlock { key } if key == *fits => Closed do {
                story.push(format!("Key {key} fits."))
            }
            on Unlock { key } do { story.push(format!("Key {key} will not turn.")) }
        }
    }
}

/// Only a locked door can be passed here. If no key fits, it comes back still locked.
fn try_keys(
    mut door: DoorLocked,
    keys: &[u32],
    story: &mut Vec<String>,
) -> Result<DoorClosed, DoorLocked> {
    for key in keys {
        // A condition decides where `Unlock` leads, so the method returns an enum.
        match door.unlock(*key, story) {
            DoorLockedOnUnlock::Closed(closed) => return Ok(closed),
            DoorLockedOnUnlock::Locked(locked) => door = locked,
        }
    }
    Err(door)
}

fn tell() -> Vec<String> {
    let mut lines = Vec::new();
    let story = &mut lines;
    let locked = DoorClosed::new(story).open(story).close(story).lock(7, story);

    // `locked.open(story)` is an error: no method named `open` found for struct `DoorLocked`.

    // Where the state is known only at run time, as after this `match`, use the plain machine.
    let mut door: Door = match try_keys(locked, &[3, 5, 7], story) {
        Ok(closed) => closed.into(),
        Err(locked) => locked.into(),
    };
    door.handle(DoorEvent::Open, story);
    if let Ok(ajar) = DoorAjar::try_from(door) {
        let closed = ajar.close(story);
        story.push(format!("It ends up {:?}.", closed.state()));
    }
    lines
}

fn main() {
    println!("{}", tell().join("\n"));
}

#[test]
fn the_door_opens_again_only_for_its_own_key() {
    let expected = [
        "The door creaks open.",
        "The door clicks shut.",
        "Key 7 turns the bolt.",
        "Key 3 will not turn.",
        "Key 5 will not turn.",
        "Key 7 fits.",
        "The door creaks open.",
        "The door clicks shut.",
        "It ends up Closed.",
    ];
    assert_eq!(tell(), expected);
}
