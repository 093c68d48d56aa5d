//! The smallest chart: a zombie that chases, attacks and dies.

use fsm::fsm;

fsm! {
    /// Knows one thing, and does it.
    machine Zombie {
        context yard: &mut Yard;

        when yard.health == 0 => Dead;

        state Chase {
            update { yard.gap -= 1 }
            when yard.gap <= REACH => Attack;
        }
        state Attack {
            enter { yard.tell("The zombie beats its chest.") }
            update { yard.tell("It takes a swipe at you.") }
            exit { yard.tell("The zombie shakes its head.") }
            when yard.gap > REACH => Chase;
        }
        final Dead { enter { yard.tell("The zombie falls, and stays down.") } }
    }
}

const REACH: u32 = 1;

struct Yard {
    /// Paces between the zombie and the player.
    gap: u32,
    health: u32,
    story: Vec<&'static str>,
}

impl Yard {
    fn tell(&mut self, line: &'static str) {
        self.story.push(line);
    }
}

fn story() -> Vec<&'static str> {
    let mut yard = Yard { gap: 3, health: 10, story: vec!["A zombie has seen you."] };
    let mut zombie = Zombie::new(&mut yard);
    for frame in 0.. {
        if frame == 4 {
            yard.tell("You jump back.");
            yard.gap += 2;
        } else if frame == 7 {
            yard.tell("You swing the shovel.");
            yard.health = 0;
        }
        zombie.update(&mut yard);
        if zombie.is_finished() {
            break;
        }
    }
    yard.story
}

fn main() {
    story().iter().for_each(|line| println!("{line}"));
}

#[test]
fn the_zombie_attacks_in_range_and_dies_mid_attack() {
    let expected = [
        "A zombie has seen you.",
        "The zombie beats its chest.",
        "It takes a swipe at you.",
        "It takes a swipe at you.",
        "You jump back.",
        "The zombie shakes its head.",
        "The zombie beats its chest.",
        "It takes a swipe at you.",
        "You swing the shovel.",
        "The zombie shakes its head.",
        "The zombie falls, and stays down.",
    ];
    assert_eq!(story(), expected);
}
