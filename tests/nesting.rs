//! Charts that nest as deep as the limit allows really compile and run.

/// Wraps the innermost items in one level for each name, and puts the result in a machine.
macro_rules! nest {
    (states [$name:ident $($outer:ident)*] $machine:ident $($inner:tt)*) => {
        nest! {
            states [$($outer)*] $machine
            state $name { let own: u8 = 1; enter { step(*own) } exit { step(2) } $($inner)* }
        }
    };
    (regions [$name:ident $($outer:ident)*] $machine:ident $($inner:tt)*) => {
        nest! { regions [$($outer)*] $machine region $name { enter { step(1) } exit { step(2) } $($inner)* } }
    };
    ($kind:ident [] $machine:ident $($inner:tt)*) => {
        fsm::fsm! {
            #[derive(Clone, Debug, PartialEq)]
            machine $machine {
                clock dt: u32;
                events { Go, Away }

                state Outermost { deep history Resume; on Away => Gone; $($inner)* }
                state Gone { on Go => Resume; }
            }
        }
    };
}

/// With `Outermost` and the innermost states, these 98 levels make 100.
macro_rules! deepest {
    ($kind:ident $machine:ident) => {
        nest! {
            $kind [
                A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9
                D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 E0 E1 E2 E3 E4 E5 E6 E7 E8 E9 F0 F1 F2 F3 F4 F5 F6 F7 F8 F9
                G0 G1 G2 G3 G4 G5 G6 G7 G8 G9 H0 H1 H2 H3 H4 H5 H6 H7 H8 H9 I0 I1 I2 I3 I4 I5 I6 I7 I8 I9
                J0 J1 J2 J3 J4 J5 J6 J7
            ]
            $machine
            state First { on Go => Second; }
            state Second { after 2 => First; }
        }
    };
}

deepest!(states States);
deepest!(regions Regions);

thread_local!(static STEPS: std::cell::RefCell<Vec<u8>> = const { std::cell::RefCell::new(Vec::new()) });

fn step(kind: u8) {
    STEPS.with_borrow_mut(|steps| steps.push(kind));
}

fn leaves_and_resumes<M: fsm::Create<(), (), Clock = u32, Error: std::fmt::Debug>>(
    event: impl Fn(bool) -> M::Event,
) {
    use fsm::StateId;

    let leaf = |machine: &M| machine.leaves().next().unwrap();
    let mut machine = M::create((), ()).unwrap();
    assert_eq!(std::iter::successors(Some(leaf(&machine)), |state| state.parent()).count(), 100);
    for is_go in [true, false, true] {
        machine.handle(event(is_go), ()).unwrap();
    }
    assert_eq!(STEPS.take(), [[1; 98], [2; 98], [1; 98]].concat());
    assert_eq!(leaf(&machine).name(), "Second");
    machine.update(2, ()).unwrap();
    assert_eq!(leaf(&machine).name(), "First");
}

#[test]
fn states_with_data_at_the_limit() {
    leaves_and_resumes::<States>(|is_go| if is_go { StatesEvent::Go } else { StatesEvent::Away });
}

#[test]
fn regions_at_the_limit() {
    leaves_and_resumes::<Regions>(
        |is_go| if is_go { RegionsEvent::Go } else { RegionsEvent::Away },
    );
}
