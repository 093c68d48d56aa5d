//! `#[fsm(typestate)]`, together with the rest of the language.
#![deny(warnings, clippy::pedantic)]

use fsm::{Failed, fsm};

fsm! {
    #[fsm(typestate)]
    #[derive(Clone, Debug, PartialEq)]
    pub machine Player {
        events { Play, Pause, Resume, Stop, Ping, Move, Skip }
        signals { Next }
        on Ping;

        state Stopped { on Play => Loading; }
        state Loading { always => Playing; }
        state Playing {
            deep history Last;
            on Pause => Paused;
            on Stop => Stopped;
            state Intro { on Skip do { raise!(Next) } on Next => Song; }
            state Song { on Move => Over; }
        }
        state Paused { on Resume => Last; }
        final Over;
    }
}

#[test]
fn a_method_returns_the_state_in_which_the_machine_settles() {
    let intro: PlayerIntro = PlayerStopped::new().ping().play();
    let song: PlayerSong = intro.skip();
    let over: PlayerOver = song.r#move();
    assert!(over.is_finished());
}

#[test]
fn a_history_gives_a_choice_of_the_states_that_it_can_hold() {
    let paused: PlayerPaused = PlayerStopped::new().play().skip().pause();
    match paused.resume() {
        PlayerPausedOnResume::Song(song) => assert!(song.is_in(PlayerStateId::Playing)),
        PlayerPausedOnResume::Intro(_) => panic!("the song was playing"),
    }
}

#[test]
fn views_convert_to_and_from_the_plain_machine() {
    let mut player = Player::from(PlayerStopped::new().play());
    player.handle(PlayerEvent::Pause);
    assert_eq!(PlayerSong::try_from(player.clone()), Err(player.clone()));
    assert_eq!(*PlayerPaused::try_from(player.clone()).unwrap(), player);
    let typed = PlayerTyped::from(player.clone());
    assert!(matches!(typed, PlayerTyped::Paused(_)));
    assert_eq!(Player::from(typed), player);
}

fsm! {
    #[fsm(typestate)]
    machine Job {
        events { New, Finish, Interrupt, Back }
        state Idle { on New => Work; }
        state Work { on Finish => Final; }
        state Final { on Interrupt => Idle; on Back; }
    }

    #[fsm(typestate)]
    machine Blip {
        events { Start, Pause, Resume, Task }
        state Idle { on Start => Busy; }
        state Busy { on Pause => Paused; on Task => Idle; }
        state Paused { on Resume => previous; }
    }

    #[fsm(typestate)]
    #[fsm(deferred = 8)]
    machine Inbox {
        events { Wake, Mail }
        state Asleep { defer Mail; on Wake => Awake; }
        state Awake { on Mail => Reading; }
        final Reading;
    }
}

#[test]
fn a_view_takes_no_space_for_its_state() {
    assert_eq!(size_of::<JobWork>(), 0);
    assert_eq!(size_of::<PlayerSong>(), size_of::<Player>());
    let work: JobWork = JobIdle::try_from(Job::new()).ok().unwrap().new();
    assert_eq!(work.finish().back().state(), JobState::Final);
}

#[test]
fn a_way_back_that_is_always_the_same_gives_no_choice() {
    let busy: BlipBusy = BlipIdle::new().start().pause().resume();
    assert_eq!(busy.task().state(), BlipState::Idle);
}

#[test]
fn a_deferred_event_decides_a_later_method() {
    assert!(matches!(InboxAsleep::new().wake(), InboxAsleepOnWake::Awake(_)));
    assert!(matches!(InboxAsleep::new().mail().wake(), InboxAsleepOnWake::Reading(_)));
}

#[derive(Debug, PartialEq)]
struct Jammed;

fn feed(pages: usize) -> Result<(), Jammed> {
    if pages > 9 { Err(Jammed) } else { Ok(()) }
}

fsm! {
    #[fsm(typestate)]
    async machine Printer<'a, T, const TRAYS: usize>(name: &'a str) where T: AsRef<str> {
        context log: &mut impl Extend<String>;
        error: Jammed;
        events { Load(T, usize), Print { log: bool }, Eject }

        state Empty { on Load(text, pages) => Loaded(text, pages); }
        state Loaded(text: T, pages: usize) {
            enter { std::future::ready(()).await; feed(*pages)? }
            on Print { log: wanted } do {
                log.extend(wanted.then(|| format!("{name}: {} x{pages}", text.as_ref())));
            }
            on Eject => Empty;
        }
    }
}

#[test]
fn data_payloads_context_generics_errors_and_async_combine() {
    futures_lite::future::block_on(async {
        let log = &mut Vec::new();
        let empty = PrinterEmpty::<String, 2>::new("hall", log).await.unwrap();
        let Err(Failed { error, next: mut loaded }) = empty.load("menu".into(), 10, log).await
        else {
            panic!("ten pages jam it");
        };
        assert_eq!((error, loaded.as_loaded().pages), (Jammed, 10));
        loaded.as_loaded_mut().pages = 3;
        let loaded = loaded.print(true, log).await.unwrap();
        assert_eq!(loaded.eject(log).await.unwrap().state(), PrinterState::Empty);
        assert_eq!(*log, ["hall: menu x3"]);
    });
}

/// Long enough for its `match` to be split into a method for each state.
macro_rules! ladder {
    ($($rung:ident)* ; $($next:ident)*) => {
        fsm! {
            #[fsm(typestate)]
            machine Ladder {
                context log: &mut Vec<&'static str>;
                events { Up, Leap, Rest, Slip }

                state Climbing {
                    on Slip => Fallen;
                    $(state $rung {
                        exit { log.push(stringify!($rung)) }
                        on Up => $next do { log.push("up") }
                        on Leap => $next do { raise!(Up) }
                        on Rest do { log.push("rest") }
                    })*
                }
                final Fallen;
            }
        }
    };
}
ladder!(
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Bb Cc Dd Ee Ff Gg Hh Ii Jj Kk Ll Mm Nn;
    B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Bb Cc Dd Ee Ff Gg Hh Ii Jj Kk Ll Mm Nn A
);

#[test]
fn in_a_long_chart_a_raised_event_meets_the_new_state() {
    let log = &mut Vec::new();
    let fourth: LadderD = LadderA::new(log).up(log).leap(log).rest(log);
    assert!(fourth.slip(log).is_finished());
    assert_eq!(*log, ["A", "up", "B", "C", "up", "rest", "D"]);
}
