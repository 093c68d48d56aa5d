// A type is written into many generated items, and a slip in it still shows once.

fsm::fsm! {
    #[derive(Clone, Debug)]
    machine Slips(seed: UnknownSeed) {
        context body: &mut Bodi, scale: Skale;
        clock dt: Durasion;
        error: Falt;
        events { Hit(Damag) }

        state A { on Hit(damage) => B(damage); after 1s => C; }
        state B(damage: Dammage) { on Hit(_) => A; }
        state C = Chyld with (body) { done Over => A; }
    }
}

#[derive(Debug)]
struct Handle;

fsm::fsm! {
    #[derive(Clone, Debug)]
    machine Derived { state A { let handle: Handle = Handle; then => A; } }
}

fn main() {}
