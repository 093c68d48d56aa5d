//! Saving with serde.

#[path = "../composition/saving/formats.rs"]
mod formats;

use serde_json::{Value, json};

use self::formats::Format;
use crate::{Post, drain};

fn saved() -> Value {
    let mut post = Post::new();
    post.advance(5);
    post.send_after(10, 1, 2, 70);
    post.send(2, 1, 71);
    serde_json::to_value(&post).unwrap()
}

const JSON: &str = include_str!("../fixtures/post-office-v1.json");
const POSTCARD: &[u8] = include_bytes!("../fixtures/post-office-v1.postcard");

/// Letters that are due, due soon and due in days, and one that came back in a failed delivery.
fn in_the_fixtures() -> Post {
    let mut post = Post::new();
    post.set_reply_limit(0);
    post.send_after(9_000_000, 1, 2, 73);
    post.send_after(15, 1, 2, 72);
    post.advance(5);
    post.send(1, 9, 70);
    let endless = post.deliver(|_, post| {
        (0..9).for_each(|reply| _ = post.send(2, 1, reply));
        None
    });
    assert!(endless.is_err());
    post.cancel_if(|letter| *letter.message < 8);
    post
}

#[test]
fn saves_of_version_1_open() {
    let loaded: [Post; 2] =
        [serde_json::from_str(JSON).unwrap(), postcard::from_bytes(POSTCARD).unwrap()];
    for mut post in loaded {
        assert_eq!((post.now(), drain(&mut post)), (5, vec![8]));
        let returned = post.deliver(|_, _| None).unwrap();
        assert_eq!(returned.iter().map(|back| back.letter.to).collect::<Vec<_>>(), [9]);
        for (wait, message) in [(10, 72), (8_999_985, 73)] {
            assert_eq!(post.next_deadline(), Some(wait));
            post.advance(wait);
            assert_eq!(drain(&mut post), [message]);
        }
    }
}

#[test]
fn the_fixtures_of_every_version_load_whole() {
    for (path, post) in formats::load_fixtures::<Post>("post-office", Format::NESTING) {
        assert_eq!(json!(post), json!(in_the_fixtures()), "{}", path.display());
    }
}

#[test]
fn a_save_that_is_cut_short_is_refused() {
    formats::assert_cuts_are_refused(&in_the_fixtures());

    let text = serde_yaml::to_string(&in_the_fixtures()).unwrap();
    let cut = &text[..text.find("returned:").unwrap() + "returned:".len()];
    let error = serde_yaml::from_str::<Post>(cut).unwrap_err();
    assert!(error.to_string().contains("cut short"), "{error}");
}

#[test]
fn ticks_are_not_taken_for_nanoseconds() {
    let error = serde_json::from_str::<fsm::PostOffice<u32, u32, f32>>(JSON).unwrap_err();
    assert!(error.to_string().contains("counts ticks, and this one counts nanoseconds"), "{error}");
}

#[test]
fn a_saved_ticket_cancels_its_letter_after_loading() {
    let mut post = Post::new();
    post.send_after(300, 0, 1, 1);
    let ticket = post.send_after(300, 0, 1, 2);
    let text = serde_json::to_string(&(post, ticket)).unwrap();

    let (mut post, ticket): (Post, _) = serde_json::from_str(&text).unwrap();
    assert_eq!(post.cancel(ticket).unwrap().message, 2);
    post.advance(300);
    assert_eq!(drain(&mut post), [1]);
}

#[test]
fn a_damaged_save_is_refused() {
    for (field, value, complaint) in [
        ("/version", json!(3), "format version 3"),
        ("/now", json!(-1), "out of range"),
        ("/now", json!(i64::MAX), "out of range"),
        ("/pending/0/0/due", json!(-1), "out of range"),
        ("/pending/0/0/serial", json!(0), "same serial number"),
        ("/sent", json!(1), "count of sent letters"),
        ("/sent", json!(u64::MAX), "count of sent letters"),
    ] {
        let mut damaged = saved();
        *damaged.pointer_mut(field).unwrap() = value;
        let error = serde_json::from_value::<Post>(damaged).unwrap_err().to_string();
        assert!(error.contains(complaint), "{field}: {error}");
    }
}

#[test]
fn the_fixtures_are_what_is_saved_today() {
    formats::assert_saved_as_in_fixtures("post-office", &in_the_fixtures(), Format::NESTING);
}
