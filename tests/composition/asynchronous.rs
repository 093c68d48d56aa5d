//! `async machine`

use fsm::{CreateAsync, RunAsync, fsm};
use parts::Countdown;
use tokio::task::yield_now;

async fn fetch(page: char) -> Result<String, char> {
    yield_now().await;
    if page.is_alphabetic() { Ok(format!("page {page}")) } else { Err(page) }
}

fsm! {
    async machine Download {
        context log: &mut Vec<String>;
        clock dt: u32;
        events: char;
        error: char;

        state Waiting = Countdown<char>('a', 2) with (log) { done => Fetching; }
        state Fetching {
            exit { log.push(fetch('z').await?) }
            on '.' => Complete;
            on page @ _ if fetch('p').await.is_ok() do { log.push(fetch(page).await?) }
        }
        final Complete;
    }

    async machine Browser {
        context log: &mut Vec<String>;
        clock dt: u32;
        events: char;
        error: char;

        state Loading = async Download with (log) {
            catch '?' do { log.push("caught".into()) }
            done Complete => Shown;
        }
        final Shown;
    }
}

#[tokio::test]
async fn nested_async_machines_run_in_a_spawned_task() {
    let task = tokio::spawn(async {
        let mut log = Vec::new();
        let mut browser = Browser::new(&mut log).await.unwrap();
        browser.advance(2, &mut log).await.unwrap();
        let mut errors = Vec::new();
        for event in "b?!.".chars() {
            errors.extend(browser.handle(event, &mut log).await.err());
        }
        (browser.is_finished(), log, errors)
    });
    let (is_finished, log, errors) = task.await.unwrap();
    assert!(is_finished);
    assert_eq!(log[2..], ["page b", "caught", "page z"]);
    assert_eq!(errors, ['!']);
}

#[tokio::test]
async fn generic_code_can_be_spawned_too() {
    async fn after<M>(ticks: u32) -> Result<M::State, M::Error>
    where
        M: fsm::Machine<Clock = u32>,
        M: for<'a> CreateAsync<(), (&'a mut Vec<String>,)>
            + for<'a> RunAsync<(&'a mut Vec<String>,)>,
    {
        let mut log = Vec::new();
        let mut machine = M::create((), (&mut log,)).await?;
        machine.update(ticks, (&mut log,)).await?;
        Ok(machine.state())
    }
    assert_eq!(tokio::spawn(after::<Download>(2)).await.unwrap(), Ok(DownloadState::Fetching));
}
