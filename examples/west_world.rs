//! A miner and his wife: global state, blips, `then`, and messages with and without a delay.

use fastrand::Rng;
use fsm::{EndlessReplies, PostOffice, fsm};

#[derive(Clone, Copy, Debug)]
enum Who {
    Bob,
    Elsa,
}

#[derive(Clone, Copy, Debug)]
enum Message {
    BackHome,
    CheckStew,
    SupperReady,
}

/// Time is in hours.
type Post = PostOffice<Who, Message, u32>;

const POCKETS_HOLD: u32 = 3;
const RICH_ENOUGH: u32 = 5;
const PARCHED: u32 = 5;
const STEW_HOURS: u32 = 4;

fsm! {
    machine Bob {
        context post: &mut Post, story: &mut Story;
        events: Message;

        let nuggets: u32 = 0;
        let savings: u32 = 0;
        let thirst: u32 = 0;
        let fatigue: u32 = 0;

        update { *thirst += 1 }

        state Mine {
            enter { story.tell("Bob shoulders his pick and walks to the mine.") }
            update { *nuggets += 1; *fatigue += 1 }
            then if *nuggets >= POCKETS_HOLD => Bank;
            then if *thirst >= PARCHED => Saloon;
        }
        state Bank {
            update {
                *savings += std::mem::take(nuggets);
                story.tell(format!(
                    "Bob empties his pockets at the bank, which now holds {savings}."
                ));
            }
            then if *savings >= RICH_ENOUGH => Home;
            then => Mine;
        }
        state Saloon {
            update { *thirst = 0; story.tell("Bob washes the dust down at the saloon.") }
            then => previous;
        }
        state Home {
            enter {
                story.tell("Bob comes home and kicks off his boots.");
                post.send(Who::Bob, Who::Elsa, Message::BackHome);
            }
            state Sleep {
                enter { story.tell("Bob lies down.") }
                update { *fatigue -= 1 }
                then if *fatigue == 0 => Mine;
                on SupperReady => Eat;
            }
            state Eat {
                update { story.tell("Bob scrapes his bowl clean.") }
                then => previous;
            }
        }
    }

    machine Elsa {
        context post: &mut Post, story: &mut Story, dice: &mut Rng;
        clock hours: u32;
        events: Message;

        let urge: bool = false;

        update { *urge = dice.u32(..10) == 0 }
        when *urge => Bathroom;

        state Housework {
            enter { story.tell("Elsa takes up the broom.") }
            // A `do` runs once. An `enter` would start another stew after each interruption.
            on BackHome => Cook do {
                story.tell("Elsa puts a stew on.");
                post.send_after(STEW_HOURS, Who::Elsa, Who::Elsa, Message::CheckStew);
            }
        }
        state Cook {
            enter { story.tell("Elsa stands by the stove.") }
            on BackHome;
            on CheckStew => Housework do {
                story.tell("Elsa lifts the lid and calls Bob to the table.");
                post.send(Who::Elsa, Who::Bob, Message::SupperReady);
            }
        }
        state Bathroom {
            enter { story.tell("Elsa slips off to the bathroom.") }
            defer _;
            on _ do { story.tell("Elsa has too much on her mind, and forgets it.") }
            after 2 => previous;
        }
    }
}

#[derive(Default)]
struct Story {
    hour: u32,
    text: String,
}

impl Story {
    fn tell(&mut self, line: impl std::fmt::Display) {
        self.text += &format!("{:2}  {line}\n", self.hour);
    }
}

fn play(seed: u64, hours: u32) -> Result<String, EndlessReplies<Who>> {
    let (mut post, mut story, mut dice) = (Post::new(), Story::default(), Rng::with_seed(seed));
    let mut bob = Bob::new(&mut post, &mut story);
    let mut elsa = Elsa::new(&mut post, &mut story, &mut dice);

    for hour in 1..=hours {
        story.hour = hour;
        post.advance(1);
        bob.update(&mut post, &mut story);
        elsa.update(1, &mut post, &mut story, &mut dice);

        let returned = post.deliver(|letter, post| match letter.to {
            Who::Bob => Some(bob.handle(letter.message, post, &mut story)),
            Who::Elsa => Some(elsa.handle(letter.message, post, &mut story, &mut dice)),
        })?;
        for letter in returned {
            story.tell(format!("({letter})"));
        }
    }
    Ok(story.text)
}

const SEED: u64 = 123;

fn main() -> Result<(), EndlessReplies<Who>> {
    print!("{}", play(SEED, 25)?);
    Ok(())
}

#[test]
fn the_story() {
    let expected = "
 0  Bob shoulders his pick and walks to the mine.
 0  Elsa takes up the broom.
 4  Bob empties his pockets at the bank, which now holds 3.
 4  Bob shoulders his pick and walks to the mine.
 5  Elsa slips off to the bathroom.
 6  Bob washes the dust down at the saloon.
 6  Bob shoulders his pick and walks to the mine.
 6  Elsa takes up the broom.
 9  Bob empties his pockets at the bank, which now holds 6.
 9  Bob comes home and kicks off his boots.
 9  Bob lies down.
 9  Elsa puts a stew on.
 9  Elsa stands by the stove.
10  Elsa slips off to the bathroom.
11  Elsa stands by the stove.
13  Elsa lifts the lid and calls Bob to the table.
13  Elsa takes up the broom.
14  Bob scrapes his bowl clean.
14  Bob lies down.
16  Bob shoulders his pick and walks to the mine.
18  Bob washes the dust down at the saloon.
18  Bob shoulders his pick and walks to the mine.
21  Bob empties his pockets at the bank, which now holds 9.
21  Bob comes home and kicks off his boots.
21  Bob lies down.
21  Elsa puts a stew on.
21  Elsa stands by the stove.
24  Bob shoulders his pick and walks to the mine.
25  Elsa lifts the lid and calls Bob to the table.
25  Elsa takes up the broom.
25  (SupperReady from Elsa to Bob was not handled)
";
    assert_eq!(play(SEED, 25).unwrap(), expected[1..]);
}

#[test]
fn however_she_is_interrupted_elsa_serves_each_stew_before_the_next() {
    for seed in 0..100 {
        let story = play(seed, 100).unwrap();
        let cooking = story.lines().filter(|line| line.contains("stew on") || line.contains("lid"));
        let starts: Vec<_> = cooking.map(|line| line.contains("stew on")).collect();
        assert!(starts.len() > 4 && starts.windows(2).all(|pair| pair[0] != pair[1]), "{story}");
    }
}
