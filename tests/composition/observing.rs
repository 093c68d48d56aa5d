//! `#[fsm(observer = …)]` and `#[fsm(trace)]`.

use std::fmt::Debug;
use std::sync::mpsc::{Sender, channel};

use fsm::{Machine, Observer, Step, fsm};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

#[derive(Default)]
struct Diary(Vec<String>);

impl<M: Machine<Event: Debug>> Observer<M> for Diary {
    fn observe(&mut self, step: Step<'_, M>) {
        self.0.push(step.to_string());
    }
}

const FIRST_LINE: u32 = line!();
macro_rules! gate {
    ($name:ident, $diary:ident, $($setting:tt)*) => {
        fsm! {
            #[fsm($($setting)*)]
            #[fsm(deferred = 8)]
            machine $name {
                context $diary: &mut Diary;
                events: char;
                signals { Click }

                state Shut {
                    initial => Locked;
                    state Locked { on 'k' => Open do { raise!(Click) } }
                    defer 'p';
                }
                state Open {
                    on Click;
                    on 'p' => End;
                }
                final End;
            }
        }
    };
}
gate!(Watched, diary, observer = diary);
gate!(Traced, diary, trace);

fn expected() -> Vec<String> {
    let rule =
        |text: &str, line: u32| format!("rule `{text}` at {}:{}", file!(), FIRST_LINE + line);
    let steps = [
        "enter Shut",
        "enter Locked",
        "event 'z'",
        "unhandled 'z'",
        "event 'p'",
        "deferred 'p'",
        "event 'k'",
        &rule("on 'k' => Open", 13),
        "exit Locked",
        "exit Shut",
        "enter Open",
        "signal Click",
        &rule("on Click", 17),
        "event 'p'",
        &rule("on 'p' => End", 18),
        "exit Open",
        "enter End",
        "event 'z'",
        "unhandled 'z'",
        "exit End",
    ];
    steps.map(String::from).into()
}

#[test]
fn an_observer_sees_every_step() {
    let diary = &mut Diary::default();
    let mut gate = Watched::new(diary);
    for event in "zpkz".chars() {
        gate.handle(event, diary);
    }
    gate.stop(diary);
    assert_eq!(diary.0, expected());
}

#[test]
fn an_observer_can_be_the_machines_own_data() {
    fsm! {
        #[fsm(observer = diary)]
        machine Bell {
            clock dt: u32;
            pub let diary: Diary = Diary::default();
            state Quiet { after 2 => Ringing; }
            state Ringing { when true => Quiet; }
        }
    }
    let mut bell = Bell::new();
    bell.update(2);
    bell.update(0);
    let steps: Vec<_> = bell.diary.0.iter().filter_map(|step| step.split(" at ").next()).collect();
    let there = ["enter Quiet", "rule `after 2 => Ringing`", "exit Quiet", "enter Ringing"];
    let back = ["rule `when true => Quiet`", "exit Ringing", "enter Quiet"];
    assert_eq!(steps, [&there[..], &back].concat());
}

/// Sends on the fields of each `DEBUG` event with the target `fsm`.
struct Collector(Sender<String>);

impl Subscriber for Collector {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "fsm" && *metadata.level() == Level::DEBUG
    }
    fn event(&self, event: &Event<'_>) {
        event.record(&mut |_: &_, value: &dyn Debug| self.0.send(format!("{value:?}")).unwrap());
    }
    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn tracing_logs_the_same_steps() {
    let (sender, logged) = channel();
    tracing::subscriber::with_default(Collector(sender), || {
        let diary = &mut Diary::default();
        let mut gate = Traced::new(diary);
        for event in "zpkz".chars() {
            gate.handle(event, diary);
        }
        gate.stop(diary);
    });
    let fields = expected().into_iter().flat_map(|step| [step, "\"Traced\"".to_owned()]);
    assert_eq!(logged.try_iter().collect::<Vec<_>>(), fields.collect::<Vec<_>>());
}

#[test]
fn a_rule_in_another_files_macro_has_that_file_and_line() {
    parts::lamp!(Diary);
    let mut diary = Diary::default();
    Lamp::new(&mut diary).handle(1, &mut diary);

    let mut source = include_str!("parts/lib.rs").lines();
    let line = 1 + source.position(|line| line.contains("on 1 => On")).unwrap();
    let rule = diary.0.iter().find(|step| step.starts_with("rule")).unwrap();
    assert!(rule.replace('\\', "/").ends_with(&format!("parts/lib.rs:{line}")), "{rule}");
}
