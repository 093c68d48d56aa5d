//! Three soldiers who share out their roles, once by messages and once through a blackboard.
//!
//! The first to see the player takes point, and attacks once a second soldier covers him. The third
//! hides and throws grenades. When one falls, those behind him move up and a recruit joins the end.

mod battle;
mod blackboard;
mod messages;

use std::time::Duration;

use battle::{Act, Army, Incident, SQUAD_SIZE, Seat};
use blackboard::ByBlackboard;
use messages::ByMessages;

const FRAME: Duration = Duration::from_millis(500);

/// What happens to whom, by frame.
const SCRIPT: [(u32, Seat, Incident); 5] = [
    (1, 1, Incident::SeesPlayer),
    (5, 1, Incident::Killed),
    (8, 2, Incident::Killed),
    (10, 1, Incident::Arrived),
    (11, 2, Incident::Arrived),
];

fn play<A: Army>() -> String {
    let mut army = A::muster(1);
    let mut story = format!("time  {:26}{:18}{:18}soldier 2\n", "", "soldier 0", "soldier 1");
    for frame in 0..15 {
        let mut news = String::new();
        if let Some(&(_, seat, incident)) = SCRIPT.iter().find(|(when, ..)| *when == frame) {
            army.tell(seat, incident);
            news = format!("soldier {seat}: {incident:?}");
        }
        let acts = army.frame(FRAME).to_vec();
        let mut line = format!("{:4.1}  {news:26}", (FRAME * (frame + 1)).as_secs_f32());
        for seat in 0..SQUAD_SIZE {
            let noise = match acts.iter().find(|(actor, _)| *actor == seat) {
                Some((_, Act::Shot)) => " *bang*",
                Some((_, Act::Burst)) => " *rattle*",
                Some((_, Act::Grenade)) => " *boom*",
                None => "",
            };
            line += &format!("{:18}", format!("{}{noise}", army.doing(seat)));
        }
        story += line.trim_end();
        story.push('\n');
    }
    story
}

fn main() {
    println!("By messages\n{}", play::<ByMessages>());
    print!("By blackboard\n{}", play::<ByBlackboard>());
}

#[test]
fn both_ways_tell_the_story() {
    let expected = "\
time                            soldier 0         soldier 1         soldier 2
 0.5                            Patrol            Patrol            Patrol
 1.0  soldier 1: SeesPlayer     Hide              Attack            Cover
 1.5                            Hide              Attack            Cover *rattle*
 2.0                            Throw             Attack *bang*     Cover
 2.5                            Hide *boom*       Attack            Cover *rattle*
 3.0  soldier 1: Killed         Cover             Arriving          Attack
 3.5                            Cover *rattle*    Arriving          Attack
 4.0                            Cover             Arriving          Attack *bang*
 4.5  soldier 2: Killed         Wait              Arriving          Arriving
 5.0                            Wait              Arriving          Arriving
 5.5  soldier 1: Arrived        Attack            Cover             Arriving
 6.0  soldier 2: Arrived        Attack            Cover *rattle*    Hide
 6.5                            Attack *bang*     Cover             Hide
 7.0                            Attack            Cover *rattle*    Throw
 7.5                            Attack            Cover             Hide *boom*
";
    assert_eq!(play::<ByMessages>(), expected);
    assert_eq!(play::<ByBlackboard>(), expected);
}

#[test]
fn both_ways_agree_whatever_happens() {
    const SQUADS: usize = 2;
    for seed in 0..50 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut talking, mut reading) = (ByMessages::muster(SQUADS), ByBlackboard::muster(SQUADS));
        for _ in 0..300 {
            let seat = rng.usize(..SQUADS * SQUAD_SIZE);
            let incident =
                [Incident::SeesPlayer, Incident::Killed, Incident::Arrived][rng.usize(..3)];
            talking.tell(seat, incident);
            reading.tell(seat, incident);
            assert_eq!(talking.frame(FRAME), reading.frame(FRAME), "seed {seed}");
            for seat in 0..SQUADS * SQUAD_SIZE {
                assert_eq!(talking.doing(seat), reading.doing(seat), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_recruit_may_miss_any_number_of_deaths() {
    fn roles<A: Army>() -> Vec<&'static str> {
        let mut army = A::muster(1);
        let turnover = [
            (1, Incident::Killed),
            (1, Incident::Arrived),
            (2, Incident::Killed),
            (2, Incident::Arrived),
        ];
        let opening = [(0, Incident::SeesPlayer), (0, Incident::Killed)];
        for (seat, incident) in
            [&opening[..], &turnover.repeat(20), &[(0, Incident::Arrived)]].concat()
        {
            army.tell(seat, incident);
            army.frame(FRAME);
        }
        (0..SQUAD_SIZE).map(|seat| army.doing(seat)).collect()
    }
    assert_eq!(roles::<ByMessages>(), ["Attack", "Cover", "Hide"]);
    assert_eq!(roles::<ByBlackboard>(), ["Attack", "Cover", "Hide"]);
}
