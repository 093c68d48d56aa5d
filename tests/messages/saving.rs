//! Saving with serde.

use serde_json::{Value, json};

use crate::{Post, drain};

fn saved() -> Value {
    let mut post = Post::new();
    post.advance(5);
    post.send_after(10, 1, 2, 70);
    post.send(2, 1, 71);
    serde_json::to_value(&post).unwrap()
}

#[test]
fn a_save_is_the_time_and_a_list_of_letters() {
    let pending = json!([
        [{ "due": 5, "serial": 1 }, { "from": 2, "to": 1, "message": 71 }],
        [{ "due": 15, "serial": 0 }, { "from": 1, "to": 2, "message": 70 }],
    ]);
    let expected = json!({ "now": 5, "sent": 2, "reply_limit": 1_000_000, "pending": pending, "returned": [] });
    assert_eq!(saved(), expected);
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
