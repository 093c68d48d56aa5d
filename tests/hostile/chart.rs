// Charts that use the whole language, and nothing that differs between editions.
macro_rules! charts {
    () => {
        library::fsm! {
            /// Counts down.
            #[derive(Debug)]
            pub machine Fuse(length: u8) {
                context log: &mut impl Log;
                clock dt: f32;
                events: EverythingEvent;

                state Burning {
                    every 1s do { *length -= 1 }
                    always if *length == 0 => Blown(7);
                    on Cut => Dud;
                }
                final Blown(force: u8) { enter { log.note(*force) } }
                final Dud;
            }

            /// Has one of everything.
            #[derive(Debug)]
            #[fsm(deferred = 8)]
            pub machine Everything<T: ::core::clone::Clone, const N: usize>(seed: T) {
                context log: &mut impl Log, world: &World<'_>, other: &mut dyn Log, scale: u8;
                clock dt: f32;
                error: Fault;
                #[derive(Clone, Copy, Debug)]
                events { Hit { damage: u8 }, Go(u8), Cut, Pause, Jump(EverythingStateId) }
                signals { Halt, Proceed(u8) }

                pub let hits: u8 = 0;
                let r#type: [u8; N] = [0; N];

                first on Hit { damage } do { *hits += damage * scale }
                catch _ => Broken;

                state Alive {
                    when *hits > 200 => Dead;
                    done => Holding(Token(1));

                    region Legs {
                        while *hits == 13 => Stunned else previous;
                        state Moving {
                            deep history Resume => Patrol;
                            on Halt => Standing;
                            on Pause => Blip;
                            on Jump(id) => goto(id);

                            state Patrol {
                                when let ::core::option::Option::Some(id) = world.near.first()
                                    && *id > 3
                                    => Chase(*id, seed.clone());
                                on Go(speed) => match speed {
                                    0 => stay,
                                    1 => Arrived do { other.note(1) },
                                    _ => reenter Patrol
                                }
                            }
                            state Chase(target: u8, memo: T) {
                                let ran: f32 = 0.0;
                                update { *ran += dt; check(*target)?; }
                                when elapsed!() > 2.5s && !active!(Firing) => Patrol;
                            }
                        }
                        state Standing { defer Pause; on Proceed(_) => Resume; }
                        state Blip { then => previous; }
                        state Stunned;
                        final Arrived;
                    }
                    region Gun {
                        initial if r#type.is_empty() => Empty;
                        state Ready { on Go(speed) if speed > 1 => Firing do { log.note(speed) } }
                        state Firing {
                            enter { raise!(Halt) }
                            exit { raise!(Proceed(1)) }
                            after 250ms => Lit;
                        }
                        state Lit = Fuse(3) with (log) {
                            done Blown(force) => Empty do { *hits += *force }
                            done Dud => Ready;
                        }
                        final Empty;
                    }
                }
                state Holding(token: Token) { on Cut move token => Passed(token); }
                state Passed(token: Token) { on _ => (Standing, Ready) do { log.note(token.0) } }
                state Broken { on Cut => Alive; }
                final Dead;
            }

            /// Waits for nothing.
            #[derive(Debug)]
            pub async machine Later {
                context log: &mut impl Log;
                clock dt: f32;
                events: EverythingEvent;

                state Waiting = Fuse(1) with (log) {
                    done => Over do { ::core::future::ready(()).await }
                }
                final Over;
            }
        }
    };
}
