//! Soldiers who tell each other what has changed.

use std::time::Duration;

use fsm::{PostOffice, StateId, fsm};

use super::battle::{Act, Acts, Army, Incident, SQUAD_SIZE, Seat, next_in_squad, squad_of};

#[derive(Clone, Copy, Debug)]
enum Message {
    News(Incident),
    Contact { spotter: Seat },
    NeedCover,
    Covering,
    PointDown,
    CoverDown,
}

type Post = PostOffice<Seat, Message>;

fsm! {
    #[fsm(deferred = 2)]
    machine Soldier(is_recruit: bool) {
        context me: Seat, post: &mut Post, acts: &mut Acts;
        clock dt: Duration;
        events: Message;

        initial if *is_recruit => Arriving;
        on NeedCover | Covering | CoverDown;

        state Patrol {
            on News(Incident::SeesPlayer) => Point do {
                post.broadcast(me, squad_of(me), Message::Contact { spotter: me });
            }
            on Contact { spotter } if me == next_in_squad(spotter) => Cover;
            on Contact => Grenadier;
        }
        state Arriving {
            let is_cover_down: bool = false;

            // Two points can fall before it is his turn, and he hears of them once he is there.
            defer PointDown;
            // Any number of covers can, which is too many to keep.
            on CoverDown do { *is_cover_down = true }
            on News(Incident::Arrived) if *is_cover_down => Cover;
            on News(Incident::Arrived) => Grenadier;
        }
        state Point {
            on News(Incident::Killed) => Dead do {
                post.broadcast(me, squad_of(me), Message::PointDown);
            }
            state Wait {
                enter { post.broadcast(me, squad_of(me), Message::NeedCover); }
                on Covering => Attack;
            }
            state Attack { every 1500ms do { acts.push((me, Act::Shot)) } }
        }
        state Cover {
            enter { post.broadcast(me, squad_of(me), Message::Covering); }
            every 1s do { acts.push((me, Act::Burst)) }
            on NeedCover do { post.broadcast(me, squad_of(me), Message::Covering); }
            on PointDown => Point;
            on News(Incident::Killed) => Dead do {
                post.broadcast(me, squad_of(me), Message::CoverDown);
            }
        }
        state Grenadier {
            on PointDown | CoverDown => Cover;
            on News(Incident::Killed) => Dead;
            state Hide { after 1500ms => Throw; }
            state Throw { after 500ms => Hide do { acts.push((me, Act::Grenade)) } }
        }
        final Dead;
    }
}

pub struct ByMessages {
    soldiers: Vec<Soldier>,
    post: Post,
    acts: Acts,
}

impl Army for ByMessages {
    fn muster(squads: usize) -> Self {
        let (mut post, mut acts) = (Post::new(), Acts::new());
        let veteran = |seat| Soldier::new(false, seat, &mut post, &mut acts);
        Self { soldiers: (0..squads * SQUAD_SIZE).map(veteran).collect(), post, acts }
    }

    fn tell(&mut self, seat: Seat, incident: Incident) {
        let Self { soldiers, post, acts } = self;
        soldiers[seat].handle(Message::News(incident), seat, post, acts);
        if soldiers[seat].is_finished() {
            soldiers[seat] = Soldier::new(true, seat, post, acts);
        }
        // Delivering at once keeps two soldiers from both being the first to see the player.
        let returned = post.deliver(|letter, post| {
            Some(soldiers[letter.to].handle(letter.message, letter.to, post, acts))
        });
        assert_eq!(returned.map(|letters| letters.len()), Ok(0), "every call has a listener");
    }

    fn frame(&mut self, dt: Duration) -> &[(Seat, Act)] {
        self.acts.clear();
        for (seat, soldier) in self.soldiers.iter_mut().enumerate() {
            soldier.update(dt, seat, &mut self.post, &mut self.acts);
        }
        &self.acts
    }

    fn doing(&self, seat: Seat) -> &'static str {
        self.soldiers[seat].leaves().next().map_or("", StateId::name)
    }
}
