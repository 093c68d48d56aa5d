//! A hero and his monsters: entry arguments, agents that come and go, and ids that go stale.

use fsm::{EndlessReplies, PostOffice, fsm};
use slotmap::{SlotMap, new_key_type};

new_key_type! { struct MonsterId; }

#[derive(Clone, Copy, Debug)]
enum Who {
    Hero,
    Monster(MonsterId),
}

#[derive(Clone, Copy, Debug)]
enum Message {
    Hit(u32),
    Howl,
}

#[derive(Clone, Copy, PartialEq)]
struct Breed {
    name: &'static str,
    health: u32,
    damage: u32,
}

const GOBLIN: Breed = Breed { name: "goblin", health: 20, damage: 2 };
const BOSS: Breed = Breed { name: "boss", health: 1000, damage: 50 };
const HERO_DAMAGE: u32 = 10;

/// Time is in turns.
type Post = PostOffice<Who, Message, u32>;
type Monsters = SlotMap<MonsterId, Monster>;
type Story = Vec<String>;

fsm! {
    machine Hero(health: u32) {
        context monsters: &Monsters, post: &mut Post, story: &mut Story;
        events: Message;

        on Hit(damage) do {
            *health = health.saturating_sub(damage);
            story.push(format!("The hero takes {damage} and has {health} left."));
        }
        when *health < 10 || in_sight(monsters).any(|id| monsters[id].breed == BOSS) => Escape;

        state Idle {
            enter { story.push("The hero leans on his sword.".into()) }
            when let Some(id) = in_sight(monsters).next() => Attack(id);
        }
        state Attack(target: MonsterId) {
            enter { story.push(format!("The hero charges the {}.", monsters[*target].breed.name)) }
            update { post.send(Who::Hero, Who::Monster(*target), Message::Hit(HERO_DAMAGE)); }
            // A new monster may have the old one's slot, but never its id.
            when !monsters.contains_key(*target) => Idle;
        }
        final Escape {
            enter { story.push("The hero runs for his life.".into()) }
        }
    }

    machine Monster(kind: Breed) {
        context me: Who, post: &mut Post, story: &mut Story;
        clock turns: u32;
        events: Message;

        pub let breed: Breed = *kind;
        let health: u32 = kind.health;

        enter {
            story.push(format!("A {} stirs in the dark.", breed.name));
            post.send_after(5, me, me, Message::Howl);
        }
        on Howl do { story.push(format!("The {} howls.", breed.name)) }
        on Hit(damage) if damage >= *health => Dead;
        on Hit(damage) do {
            *health -= damage;
            story.push(format!("The {} takes {damage} and has {health} left.", breed.name));
        }

        state Approach { after 2 => Fight; }
        state Fight {
            enter { story.push(format!("The {} steps into the light.", breed.name)) }
            update { post.send(me, Who::Hero, Message::Hit(breed.damage)); }
        }
        final Dead {
            enter { story.push(format!("The {} falls.", breed.name)) }
        }
    }
}

fn in_sight(monsters: &Monsters) -> impl Iterator<Item = MonsterId> {
    monsters.iter().filter(|(_, monster)| monster.is_in(MonsterStateId::Fight)).map(|(id, _)| id)
}

fn play(hero_health: u32) -> Result<Story, EndlessReplies<Who>> {
    let (mut monsters, mut post, mut story) = (Monsters::with_key(), Post::new(), Story::new());
    let mut hero = Hero::new(hero_health, &monsters, &mut post, &mut story);
    let mut waiting = [GOBLIN, BOSS].into_iter();

    while !hero.is_finished() {
        monsters.retain(|_, monster| !monster.is_finished());
        if monsters.is_empty()
            && let Some(breed) = waiting.next()
        {
            monsters
                .insert_with_key(|id| Monster::new(breed, Who::Monster(id), &mut post, &mut story));
        }

        post.advance(1);
        hero.update(&monsters, &mut post, &mut story);
        for (id, monster) in &mut monsters {
            monster.update(1, Who::Monster(id), &mut post, &mut story);
        }

        let returned = post.deliver(|letter, post| match letter.to {
            Who::Hero => Some(hero.handle(letter.message, &monsters, post, &mut story)),
            Who::Monster(id) => {
                Some(monsters.get_mut(id)?.handle(letter.message, letter.to, post, &mut story))
            }
        })?;
        story.extend(returned.iter().map(|letter| format!("({letter})")));
    }
    Ok(story)
}

fn main() -> Result<(), EndlessReplies<Who>> {
    println!("{}", play(100)?.join("\n"));
    Ok(())
}

#[test]
fn the_story() {
    let expected = "\
The hero leans on his sword.
A goblin stirs in the dark.
The goblin steps into the light.
The hero charges the goblin.
The goblin takes 10 and has 10 left.
The hero takes 2 and has 98 left.
The goblin falls.
The hero takes 2 and has 96 left.
A boss stirs in the dark.
The hero leans on his sword.
(Howl from Monster(MonsterId(1v1)) to Monster(MonsterId(1v1)) found nobody at that address)
The boss steps into the light.
The hero runs for his life.
(Hit(50) from Monster(MonsterId(1v3)) to Hero was not handled)
";
    assert_eq!(play(100).unwrap().join("\n") + "\n", expected);
}

#[test]
fn a_wounded_hero_runs_even_from_a_goblin() {
    let story = play(11).unwrap();
    let hit = story.iter().position(|line| line == "The hero takes 2 and has 9 left.").unwrap();
    assert_eq!(story[hit + 1], "The hero runs for his life.");
}
