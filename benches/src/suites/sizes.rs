//! The size of each example's machine, beside types written by hand to hold the same.
//!
//! Those count time in an `i64` too, and leave out whatever their chart can never need.
#![allow(dead_code, unused_imports, reason = "only the sizes are used")]

use crate::harness::Bench;

macro_rules! example {
    ($file:literal) => {
        include!(concat!(env!("OUT_DIR"), "/examples/", $file));
    };
}

/// A name, the size with `fsm!` and the size by hand.
type Row = (&'static str, usize, usize);

const fn row<Machine, ByHand>(name: &'static str) -> Row {
    (name, size_of::<Machine>(), size_of::<ByHand>())
}

pub fn run(bench: &mut Bench) {
    let rows = [
        zombie::ROW,
        sheep::ROW,
        sheep_embedded::ROW,
        door::ROW,
        connection::ROW,
        soldier::ROW,
        hero::HERO,
        hero::MONSTER,
        west_world::BOB,
        west_world::ELSA,
        squad::messages::ROW,
        squad::blackboard::ROW,
        designer::ROW,
    ];
    for (name, with_fsm, by_hand) in rows {
        let sizes = [("`fsm!`", with_fsm), ("hand-written", by_hand)];
        bench.state(&format!("sizes: {name}"), "bytes", &sizes);
    }
}

mod zombie {
    example!("zombie.rs");

    enum ByHand {
        Chase,
        Attack,
        Dead,
    }
    pub const ROW: super::Row = super::row::<Zombie, ByHand>("zombie");
}

mod sheep {
    mod meadow {
        example!("sheep/meadow.rs");
    }
    mod chart {
        example!("sheep/sheep.rs");
    }

    enum ByHand {
        Stranger,
        Friendly,
        Fleeing,
    }
    pub const ROW: super::Row = super::row::<chart::Sheep, ByHand>("sheep");
}

mod sheep_embedded {
    example!("sheep_embedded.rs");

    enum Mood {
        Stranger,
        Friendly,
    }
    enum ByHand {
        Calm(Mood),
        Fleeing,
    }
    pub const ROW: super::Row = super::row::<Sheep, ByHand>("sheep_embedded");
}

mod connection {
    example!("connection.rs");

    enum Link {
        Connecting,
        Refused,
        Greeting { socket: TcpStream, is_welcome: bool },
        Waiting { left: i64, waited: i64 },
        Online(TcpStream),
        Closed,
    }
    struct ByHand {
        server: SocketAddr,
        failures: u32,
        link: Link,
    }
    pub const ROW: super::Row = super::row::<Client, ByHand>("connection");
}

mod door {
    example!("door.rs");

    enum ByHand {
        Closed,
        Ajar,
        Locked(u32),
    }
    pub const ROW: super::Row = super::row::<Door, ByHand>("door");
}

mod soldier {
    mod yard {
        example!("soldier/yard.rs");
    }
    mod chart {
        example!("soldier/soldier.rs");
    }

    enum Legs {
        Seek,
        Realign,
        Chase,
        Fight(i64),
        Standing,
    }
    enum Resume {
        Seek,
        Realign,
        Chase,
        Fight,
    }
    enum Gun {
        Ready,
        Firing(i64),
        Reloading(i64),
    }
    struct Alive {
        legs: Legs,
        resume: Resume,
        gun: Gun,
        rounds: u32,
    }
    struct ByHand {
        magazine: u32,
        alive: Option<Alive>,
    }
    pub const ROW: super::Row = super::row::<chart::Soldier, ByHand>("soldier");
}

mod hero {
    example!("hero.rs");

    enum Quest {
        Idle,
        Attack(MonsterId),
        Escape,
    }
    struct HeroByHand {
        health: u32,
        quest: Quest,
    }
    pub const HERO: super::Row = super::row::<Hero, HeroByHand>("hero");

    enum Mood {
        Approach(i64),
        Fight,
        Dead,
    }
    struct MonsterByHand {
        kind: Breed,
        breed: Breed,
        health: u32,
        mood: Mood,
    }
    pub const MONSTER: super::Row = super::row::<Monster, MonsterByHand>("hero's monster");
}

mod west_world {
    example!("west_world.rs");

    enum Place {
        Mine,
        Bank,
        Saloon,
        Sleep,
        Eat,
    }
    struct BobByHand {
        nuggets: u32,
        savings: u32,
        thirst: u32,
        fatigue: u32,
        place: Place,
    }
    pub const BOB: super::Row = super::row::<Bob, BobByHand>("west_world's Bob");

    #[derive(Clone, Copy)]
    enum Chore {
        Housework,
        Cook,
    }
    enum Doing {
        Chore(Chore),
        Bathroom { left: i64, back_to: Chore },
    }
    struct ElsaByHand {
        urge: bool,
        doing: Doing,
        kept: arrayvec::ArrayVec<Message, 8>,
    }
    pub const ELSA: super::Row = super::row::<Elsa, ElsaByHand>("west_world's Elsa");
}

mod squad {
    use super::{Row, row};

    mod battle {
        example!("squad/battle.rs");
    }

    enum Role {
        Patrol,
        Arriving,
        Wait,
        Attack(i64),
        Cover(i64),
        Hide(i64),
        Throw(i64),
        Dead,
    }

    pub mod messages {
        example!("squad/messages.rs");

        struct ByHand {
            is_recruit: bool,
            role: super::Role,
            kept: arrayvec::ArrayVec<Message, 2>,
        }
        pub const ROW: super::Row = super::row::<Soldier, ByHand>("squad, by messages");
    }

    pub mod blackboard {
        example!("squad/blackboard.rs");

        struct ByHand {
            is_recruit: bool,
            role: super::Role,
        }
        pub const ROW: super::Row = super::row::<Soldier, ByHand>("squad, by blackboard");
    }
}

mod designer {
    example!("designer/main.rs");

    enum Duty {
        Patrol,
        Watch,
        Chase,
        Strike(i64),
        Retreat,
        Dead,
    }
    struct ByHand {
        duty: Duty,
        elapsed: i64,
    }
    pub const ROW: super::Row = super::row::<Guard, ByHand>("designer");
}
