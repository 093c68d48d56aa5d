//! Visiting many machines, grouped by state.

use fastrand::Rng;
use fsm::{for_each_by_state, for_each_by_state_of, fsm};

fsm! {
    machine Light {
        events { Next }
        state Red { on Next => Lit; }
        state Lit {
            state Green { on Next => Amber; }
            state Amber { on Next => Red; }
        }
    }

    machine Dancer {
        events { Step, Wave }
        region Feet {
            state Left { on Step => Right; }
            state Right { on Step => Left; }
        }
        region Arms {
            state Up { on Wave => Down; }
            state Down { on Wave => Up; }
        }
    }
}

fn lights(count: usize) -> Vec<Light> {
    let mut rng = Rng::with_seed(1);
    let light = |_| {
        let mut light = Light::new();
        for _ in 0..rng.u32(..3) {
            light.handle(LightEvent::Next);
        }
        light
    };
    (0..count).map(light).collect()
}

#[test]
fn each_machine_is_visited_once_even_if_it_changes_state() {
    for count in [0, 1, 63, 64, 65, 127, 128, 129, 5000] {
        let (mut grouped, mut plain) = (lights(count), lights(count));
        let mut visits = vec![0; count];
        for_each_by_state(&mut grouped, |index, light| {
            visits[index] += 1;
            light.handle(LightEvent::Next);
            plain[index].handle(LightEvent::Next);
        });
        assert_eq!(visits, vec![1; count]);
        assert!(grouped.iter().map(Light::state).eq(plain.iter().map(Light::state)));
    }
}

#[test]
fn a_crowd_in_one_state_keeps_its_order() {
    let mut order = Vec::new();
    let mut crowd: Vec<_> = (0..3000).map(|_| Light::new()).collect();
    for_each_by_state(&mut crowd, |index, _| order.push(index));
    assert!(order.into_iter().eq(0..3000));
}

#[test]
fn neighbours_are_visited_by_state_and_then_by_index() {
    let mut order = Vec::new();
    for_each_by_state(&mut lights(128), |index, light| order.push((light.state() as u8, index)));
    assert!(order.len() == 128 && order.is_sorted());
}

#[test]
fn every_region_counts_and_agents_may_hold_their_machines() {
    let mut rng = Rng::with_seed(1);
    let mut agents: Vec<_> = (0..100).map(|name| (name, Dancer::new())).collect();
    for _ in 0..500 {
        let event = if rng.bool() { DancerEvent::Step } else { DancerEvent::Wave };
        agents[rng.usize(..100)].1.handle(event);
    }
    let mut states = Vec::new();
    for_each_by_state_of(
        &mut agents,
        |(_, dancer)| dancer,
        |index, (name, dancer)| {
            assert_eq!(index, *name);
            states.push(dancer.state());
        },
    );
    states.dedup();
    assert_eq!(states.len(), 4);
}

#[test]
fn nothing_is_allocated() {
    let (mut crowd, mut visits) = (lights(5000), 0);
    let used = allocation_counter::measure(|| for_each_by_state(&mut crowd, |_, _| visits += 1));
    assert_eq!((used.count_total, visits), (0, 5000));
}
