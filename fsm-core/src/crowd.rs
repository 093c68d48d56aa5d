//! Running many machines in an order that the processor can predict.

use core::array;

use crate::{Chart, Machine, StateId, StateKind};

/// A set of the machines of one run, a bit for each.
type Set = u128;

/// Machines are grouped within runs of this many. In longer ones, a large crowd's data is read too
/// far out of order for the processor to fetch it ahead.
const RUN: usize = Set::BITS as usize;
const KEY_BITS: usize = u8::BITS as usize;

/// Visits each machine once, with its index, those in the same state one after another.
///
/// When a crowd is in mixed states, a plain loop spends most of a cheap update on mispredicted
/// branches. Here the same `match` arm runs many times in a row.
///
/// The order depends only on the states that the machines are in at the call. Nothing is allocated.
#[inline]
pub fn for_each_by_state<M: Machine>(machines: &mut [M], visit: impl FnMut(usize, &mut M)) {
    for_each_by_state_of(machines, |machine| machine, visit);
}

/// [`for_each_by_state`] for agents that each hold a machine.
#[inline]
pub fn for_each_by_state_of<Agent, M: Machine>(
    agents: &mut [Agent],
    machine: impl Fn(&Agent) -> &M,
    mut visit: impl FnMut(usize, &mut Agent),
) {
    let key_bits = const { key_bits(M::CHART) };
    for (run, start) in agents.chunks_mut(RUN).zip((0..).step_by(RUN)) {
        let mut keys = [0; RUN];
        keys.iter_mut().zip(&*run).for_each(|(slot, agent)| *slot = key(machine(agent)));
        let mut planes = [0; KEY_BITS];
        let planes = &mut planes[..key_bits];
        planes.iter_mut().zip(0..).for_each(|(plane, bit)| *plane = lacking(bit, &keys));

        let mut waiting = Set::MAX >> (RUN - run.len());
        while waiting != 0 {
            let mut group = with_least_key(waiting, planes);
            waiting ^= group;
            while group != 0 {
                let offset = group.trailing_zeros() as usize;
                group &= group - 1;
                visit(start + offset, &mut run[offset]);
            }
        }
    }
}

/// The index of the active leaf, or with regions a hash of the leaves.
#[inline]
fn key<M: Machine>(machine: &M) -> u8 {
    // Without the panic in `leaves`, the loop over a run is vectorised. The visit will panic.
    if machine.is_interrupted() {
        return 0;
    }
    machine.leaves().fold(0, |key, leaf| key.wrapping_mul(13).wrapping_add(leaf.index() as u8))
}

/// How many of the low bits of a [`key`] can differ.
const fn key_bits(chart: &Chart) -> usize {
    let mut states = chart.states;
    while let [state, rest @ ..] = states {
        if matches!(state.kind, StateKind::Region) {
            return KEY_BITS;
        }
        states = rest;
    }
    let bits = chart.states.len().next_power_of_two().ilog2() as usize;
    if bits < KEY_BITS { bits } else { KEY_BITS }
}

/// The machines in whose key this bit is clear.
#[inline]
fn lacking(bit: u32, keys: &[u8; RUN]) -> Set {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    /// Multiplying by this gathers the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (eights, _) = keys.as_chunks();
    !Set::from_le_bytes(array::from_fn(|index| {
        let bits = u64::from_le_bytes(eights[index]) >> bit & LOW_BITS;
        (bits.wrapping_mul(GATHER) >> 56) as u8
    }))
}

/// Groups come by rising key, so that the step from one to the next can be predicted too.
#[inline]
fn with_least_key(machines: Set, planes: &[Set]) -> Set {
    planes.iter().rev().fold(machines, |candidates, plane| {
        let lower = candidates & plane;
        if lower == 0 { candidates } else { lower }
    })
}
