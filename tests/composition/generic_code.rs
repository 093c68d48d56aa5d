//! `Machine`, `Create` and `Run`.

use fsm::{Create, Machine, Run, StateId, fsm};

fsm! {
    machine Toggle {
        events: u8;
        state Off { on 1 => On; }
        state On { on 0 => Off; }
    }

    machine Meter(limit: u8) {
        context scale: u8;
        events: u8;
        error: &'static str;

        state Counting {
            state Low { on units @ 1.. if units * scale > *limit => Full; }
            on 9 do { Err("nine")? }
        }
        final Full;
    }
}

/// The leaves after each event, or `?` for one that is given back.
fn replay<M, Arguments, Context: Copy>(
    arguments: Arguments,
    context: Context,
    events: &[u8],
) -> Result<Vec<&'static str>, M::Error>
where
    M: Create<Arguments, Context> + Run<Context, Event = u8>,
{
    let (mut machine, mut seen) = (M::create(arguments, context)?, vec![M::CHART.name]);
    for event in events {
        match machine.try_handle(*event, context)? {
            Ok(_) => seen.extend(machine.leaves().map(StateId::name)),
            Err(_) => seen.push("?"),
        }
    }
    seen.extend(machine.is_finished().then_some("finished"));
    machine.stop(context)?;
    Ok(seen)
}

#[test]
fn one_function_drives_unlike_machines() {
    assert_eq!(replay::<Toggle, _, _>((), (), &[1, 1, 0]).unwrap(), ["Toggle", "On", "?", "Off"]);
    assert_eq!(
        replay::<Meter, _, _>((5,), (2,), &[2, 3]).unwrap(),
        ["Meter", "?", "Full", "finished"]
    );
    assert_eq!(replay::<Meter, _, _>((50,), (1,), &[9]), Err("nine"));
}

#[test]
fn the_chart_is_a_constant() {
    let shape: Vec<_> =
        Meter::CHART.states.iter().map(|state| (state.name, state.parent)).collect();
    assert_eq!(shape, [("Counting", None), ("Low", Some(0)), ("Full", None)]);
}

#[test]
fn state_ids_are_ordered_as_written() {
    fsm::fsm! { machine Walk { state Out { state Zig { then => End; } } final End; } }
    let ids =
        std::collections::BTreeSet::from([WalkStateId::End, WalkStateId::Zig, WalkStateId::Out]);
    assert!(ids.into_iter().eq([WalkStateId::Out, WalkStateId::Zig, WalkStateId::End]));
}
