//! What a frame loop sees.

use fsm::{Outcome, PostOffice, ReturnReason};

use crate::{Post, drain};

#[test]
fn a_reply_arrives_in_the_same_delivery_behind_what_was_due() {
    let mut post = Post::new();
    post.send_after(2, 0, 1, 20);
    post.send_after(1, 0, 1, 10);
    post.advance(9);
    let mut seen = Vec::new();
    let returned = post.deliver(|letter, post| {
        seen.push((letter.message, letter.due));
        if letter.message == 10 {
            post.send_after(1, 1, 0, 12);
            post.send(1, 0, 11);
        }
        Some(Outcome::Handled)
    });
    assert!(returned.unwrap().is_empty());
    assert_eq!(seen, [(10, 1), (20, 2), (11, 9)]);
    assert_eq!(post.len(), 1);
}

#[test]
fn letters_that_nobody_takes_come_back() {
    let outcomes = [Outcome::Transitioned, Outcome::Handled, Outcome::Deferred, Outcome::Unhandled];
    let mut post = Post::new();
    post.broadcast(9, 0..5, 42);
    let returned = post.deliver(|letter, _| outcomes.get(letter.to as usize).copied()).unwrap();
    let reports: Vec<_> = returned.iter().map(ToString::to_string).collect();
    assert_eq!(
        reports,
        ["42 from 9 to 3 was not handled", "42 from 9 to 4 found nobody at that address"]
    );
}

#[test]
fn a_broadcast_skips_its_sender_and_can_be_cancelled() {
    let mut post = Post::new();
    let tickets = post.broadcast_after(4, 1, 0..3, 42);
    let receivers: Vec<_> = tickets.map(|ticket| post.cancel(ticket).unwrap().to).collect();
    assert_eq!(receivers, [0, 2]);
    assert!(post.is_empty());
}

#[test]
fn cancel_if_reaches_letters_however_soon_they_are_due() {
    let mut post = PostOffice::new();
    for delay in [0.0, 1e-6, 1.0, 1e5] {
        post.send_after(delay, "bob", "elsa", "kept");
        post.send_after(delay, "elsa", "bob", "cancelled");
    }
    assert_eq!(post.cancel_if(|letter| *letter.to == "bob"), 4);
    post.advance(1e5);
    assert_eq!(drain(&mut post), ["kept"; 4]);
}

#[test]
fn endless_replies_are_an_error_that_loses_no_letter() {
    let mut post = Post::new();
    post.send(1, 7, 0);
    post.send(1, 2, 0);
    let echo = post.deliver(|letter, post| {
        (letter.to != 7).then(|| post.send(letter.to, letter.from, 0)).map(|_| Outcome::Handled)
    });
    assert_eq!(
        echo.unwrap_err().to_string(),
        "agents keep answering each other within one frame, most recently 2 to 1; delay a reply \
         with `send_after`, or, if the exchange does end, raise `set_reply_limit` from 1000000"
    );

    let returned = post.deliver(|_, _| Some(Outcome::Unhandled)).unwrap();
    let fates: Vec<_> = returned.iter().map(|it| (it.letter.to, it.reason)).collect();
    assert_eq!(fates, [(7, ReturnReason::NoReceiver), (1, ReturnReason::Unhandled)]);
}

#[test]
fn a_storm_of_broadcasts_stops_before_it_fills_the_memory() {
    let mut post = Post::new();
    post.set_reply_limit(5000);
    post.send(0, 1, 0);
    let storm = post.deliver(|letter, post| {
        post.broadcast(letter.to, 0..1000, 0);
        Some(Outcome::Handled)
    });
    assert_eq!(storm.unwrap_err().limit, 5000);
    assert!(post.len() < 6000);
}

#[test]
fn the_reply_limit_grows_with_the_crowd_and_starts_afresh() {
    let mut post = Post::new();
    post.set_reply_limit(0);
    for (replies_each, ends) in [(8, true), (8, true), (9, false)] {
        post.broadcast(0, 1..100, replies_each);
        let countdown = post.deliver(|letter, post| {
            if let Some(left) = letter.message.checked_sub(1) {
                post.send(letter.to, letter.from, left);
            }
            Some(Outcome::Handled)
        });
        assert_eq!(countdown.is_ok(), ends);
    }
}

#[test]
fn rounding_neither_costs_a_frame_nor_gains_one() {
    for rate in [30_u16, 60, 144, 1000] {
        let mut post = PostOffice::new();
        for _ in 0..3 {
            post.send_after(1.5_f32, (), (), ());
            let arrival = (1..).find(|_| {
                post.advance(1.0 / f32::from(rate));
                !drain(&mut post).is_empty()
            });
            assert_eq!(arrival, Some(rate * 3 / 2));
        }
    }
}

#[test]
fn a_negative_delay_is_none_and_an_infinite_one_never_ends() {
    let mut post = PostOffice::new();
    post.send_after(f64::INFINITY, (), (), "never");
    post.send_after(-1.0, (), (), "now");
    assert_eq!(drain(&mut post), ["now"]);
    post.advance(f64::MAX);
    assert_eq!((drain(&mut post), post.next_deadline(), post.len()), (vec![], None, 1));
}

#[test]
fn a_negative_step_counts_as_zero() {
    let mut post = PostOffice::new();
    post.send_after(1.0_f32, (), (), "ready");
    post.advance(0.5);
    for step in [-0.25, -1e30] {
        post.advance(step);
        assert_eq!((post.now(), post.next_deadline()), (0.5, Some(0.5)));
    }
    post.advance(0.5);
    assert_eq!(drain(&mut post), ["ready"]);
}
