//! Memory follows what is pending.

use allocation_counter::measure;

use crate::{Post, drain};

/// The wheel's empty buckets, and the entries that are not worth freeing.
const FIXED_BYTES: i64 = 256 * 1024;
const MANY: u32 = 100_000;

#[test]
fn an_unused_post_office_allocates_nothing() {
    let used = measure(|| {
        let mut post = Post::new();
        post.advance(1 << 40);
        assert_eq!(post.receive(), Ok(None));
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn a_burst_takes_little_more_than_its_letters_and_gives_it_back() {
    let mut post = Post::new();
    let full = measure(|| {
        for message in 0..MANY {
            post.send_after(u64::from(message % 5000), 0, 1, message);
        }
    });
    // A letter takes 32 bytes, and each of a level's 512 buckets has a part-filled chunk of 2 KiB.
    assert!(full.bytes_current < i64::from(MANY) * 32 + 512 * 2048, "{full:?}");

    let emptied = measure(|| {
        post.advance(5000);
        assert_eq!(drain(&mut post).len(), MANY as usize);
    });
    assert!(full.bytes_current + emptied.bytes_current < FIXED_BYTES, "{emptied:?}");
}

#[test]
fn cancelled_letters_do_not_pile_up() {
    for delay in [0, 1, 1 << 20] {
        let mut post = Post::new();
        post.send_after(delay, 0, 1, 7);
        let used = measure(|| {
            for message in 0..MANY {
                let ticket = post.send_after(delay, 0, 1, message);
                post.cancel(ticket).unwrap();
            }
        });
        assert!(used.bytes_max < FIXED_BYTES as u64, "{used:?}");
        post.advance(delay);
        assert_eq!(drain(&mut post), [7]);
    }
}

#[test]
fn steady_traffic_does_not_grow() {
    let mut post = Post::new();
    let used = measure(|| {
        for message in 0..MANY {
            post.send_after(30, 0, 1, message);
            post.advance(1);
            drain(&mut post);
        }
    });
    assert!(used.bytes_max < FIXED_BYTES as u64, "{used:?}");
}
