//! The claim in the soldier example is one that a slip would break.

#[test]
fn without_its_signal_the_soldier_fails_to_build_with_a_story() {
    let example = include_str!("../examples/soldier/soldier.rs").replace("\r\n", "\n");
    let (_, rest) = example.split_once("fsm! {").unwrap();
    let (chart, _) = rest.split_once("\n}\n").unwrap();
    let compiled = fsm_compiler::compile(chart.replace("raise!(Halt)", "").parse().unwrap());
    let messages: Vec<_> = compiled[0].diagnostics.iter().map(|found| &found.message).collect();
    let story = "\
`Firing && Moving` can happen:
 1. the machine starts
      now in Seek and Ready
 2. a frame runs
      in Ready, `when body.has_shot_at(player) => Firing` fires, assuming that its condition holds
      now in Seek and Firing
    (conditions that are not shown were false)";
    assert_eq!(messages, ["nothing raises the signal `Halt`", story]);
}
