//! `move`

fsm::fsm! {

    machine Typo { state A { let sock: Sock = Sock; then move sok => A do { drop(sock) } } }
    // fix: `sok` -> `sock`

    machine Lent { context sock: &Sock; state A { then move sock => A; } }
    // fix: `move sock ` -> ``

    machine Bound { events { Got(Sock) } state A { on Got(sock) move sock => A; } }
    // fix: `move sock ` -> ``

    machine Twice { state A { let sock: Sock = Sock; then move sock, sock => A; } }
    // fix: `sock, sock` -> `sock`

    machine Stays { state A { let sock: Sock = Sock; then move sock do { drop(sock) } } }
    // fix: `sock do` -> `sock => A do`

    machine Resumed {
        state On {
            history H;
            initial => A(Sock);
            state A(sock: Sock) {
                then move sock => A(sock);
            }
        }
    }
    // fix: `move sock => A(sock)` -> `=> A(sock.clone())`

    machine Shared {
        state A {
            let sock: Sock = Sock;
            region L { then do { sock.send() } }
            region R { then move sock => A do { drop(sock) } }
        }
    }
    // fix: `move sock => A do { drop(sock) }` -> `=> A do { drop(sock.clone()) }`

}

#[derive(Clone)]
struct Sock;
impl Sock { fn send(&self) {} }

fn go() -> bool { true }
fn main() {}
