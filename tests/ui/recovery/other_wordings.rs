// The wordings that the cases in `errors/` do not reach.

fsm::fsm! {
    #[allow(fsm::everything)]
    machine Names {
        events { Open, #[cfg(test)] Close }
        assert sometimes A;

        on Explode;
        on anything;
        state A { done Won; }
        region R;
        3 + 4;
    }
    machine Undeclared { on Open; }
    machine Forms {
        error: String;
        #[cfg(test)] let n: u8 = 0;
        #[inline] enter { let _ = 1s; }
        catch;
        state A { history; history H => previous; then move => A; state B; }
        state [B];
    }
}

fn main() {}
