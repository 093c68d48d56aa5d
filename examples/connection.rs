//! `async`, `move` and `error`: a client that shakes hands with a busy server, backing off between tries.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use fsm::fsm;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

const HELLO: u8 = 1;
const WELCOME: u8 = 2;
const BUSY: u8 = 3;

fsm! {
    async machine Client(server: SocketAddr) {
        context story: &mut Vec<String>;
        clock dt: Duration;
        events { Ask(u8), Close }
        error: io::Error;

        let failures: u32 = 0;

        state Trying {
            catch error => Waiting do {
                *failures += 1;
                story.push(format!("Try {failures} fails: {error}."));
            }

            state Connecting {
                always => match TcpStream::connect(*server).await {
                    Ok(socket) => Greeting(socket),
                    Err(error) => Refused do { Err(error)? },
                };
            }
            state Refused;
            state Greeting(socket: TcpStream) {
                let is_welcome: bool = false;
                enter { greet(socket).await?; *is_welcome = true }
                always if *is_welcome move socket => Online(socket);
            }
        }
        state Waiting {
            always if *failures == 4 => Closed do { story.push("The client gives up.".into()) }
            after 10ms * 2_u32.pow(*failures) => Trying do {
                story.push(format!("The client has waited {:?}.", elapsed!()));
            }
        }
        state Online(socket: TcpStream) {
            enter { story.push("The server says welcome.".into()) }
            exit { socket.shutdown().await? }
            on Ask(number) do {
                socket.write_u8(number).await?;
                story.push(format!("Twice {number} is {}.", socket.read_u16().await?));
            }
            on Close => Closed;
        }
        final Closed;
    }
}

async fn greet(socket: &mut TcpStream) -> io::Result<()> {
    socket.write_u8(HELLO).await?;
    match socket.read_u8().await? {
        WELCOME => Ok(()),
        _ => Err(io::Error::other("the server is busy")),
    }
}

/// Turns some clients away, and then doubles numbers for one.
async fn serve(listener: TcpListener, turned_away: usize) -> io::Result<()> {
    for answer in std::iter::repeat_n(BUSY, turned_away).chain([WELCOME]) {
        let (mut socket, _) = listener.accept().await?;
        socket.read_u8().await?;
        socket.write_u8(answer).await?;
        while let Ok(number) = socket.read_u8().await {
            socket.write_u16(2 * u16::from(number)).await?;
        }
    }
    Ok(())
}

async fn story(turned_away: usize) -> io::Result<Vec<String>> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    tokio::spawn(serve(listener, turned_away));

    let mut story = Vec::new();
    let mut client = Client::new(address, &mut story).await?;
    while let Some(pause) = client.next_deadline() {
        tokio::time::sleep(pause).await;
        client.advance(pause, &mut story).await?;
    }
    for event in [ClientEvent::Ask(21), ClientEvent::Close] {
        client.handle(event, &mut story).await?;
    }
    Ok(story)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    story(2).await?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[tokio::test]
async fn the_client_backs_off_until_it_is_welcome() {
    let expected = [
        "Try 1 fails: the server is busy.",
        "The client has waited 20ms.",
        "Try 2 fails: the server is busy.",
        "The client has waited 40ms.",
        "The server says welcome.",
        "Twice 21 is 42.",
    ];
    assert_eq!(tokio::spawn(story(2)).await.unwrap().unwrap(), expected);
}

#[tokio::test]
async fn the_client_gives_up_after_four_tries() {
    let story = story(4).await.unwrap();
    assert_eq!(story[6..], ["Try 4 fails: the server is busy.", "The client gives up."]);
}
