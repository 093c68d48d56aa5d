//! The post office.

mod delivery;
mod memory;
mod order;
mod saving;

/// Addresses and messages are numbers, and time is in ticks.
type Post = fsm::PostOffice<u32, u32, u64>;

/// The messages that are due, in order.
fn drain<Address, Message, C: fsm::Clock>(
    post: &mut fsm::PostOffice<Address, Message, C>,
) -> Vec<Message> {
    let next = || post.receive().ok().expect("nobody replies");
    std::iter::from_fn(next).map(|letter| letter.message).collect()
}
