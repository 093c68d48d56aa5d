//! What the language promises about names, types and limits. The order in which things run is
//! checked on random charts, in `fsm-oracle`.

mod constants;
mod diverging;
mod fragments;
mod generated_items;
mod going_back;
mod limits;
mod macros;
mod names_in_code;
mod ordinary_rust;
mod temporaries;
mod time;

/// The message of the panic that `action` must end in.
fn panic_message(action: impl FnOnce()) -> String {
    let payload = std::panic::catch_unwind(std::panic::AssertUnwindSafe(action)).unwrap_err();
    let text = payload.downcast_ref::<&str>().map(|text| (*text).to_owned());
    text.or_else(|| payload.downcast_ref::<String>().cloned()).unwrap()
}
