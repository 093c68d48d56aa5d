//! The constants of `#[fsm(diagram)]`.

fsm::fsm! {
    #[fsm(diagram)]
    machine Gate<const WIDTH: u8> {
        events { Push(Vec<u8>) }

        state Shut { on Push(load) if load.len() < 3 && load != b"\"" => Open; }
        final Open;
    }
}

#[test]
fn a_program_can_have_its_diagram() {
    let label = "on Push(load) if load.len() #60; 3<br>#38;#38; load != b#34;#92;#34;#34;";
    assert!(
        Gate::<1>::MERMAID.contains(&format!("s1 --> s2 : {label}\n")),
        "{}",
        Gate::<1>::MERMAID
    );
    assert!(Gate::<1>::DOT.contains("if load.len() &lt; 3"), "{}", Gate::<1>::DOT);
}
