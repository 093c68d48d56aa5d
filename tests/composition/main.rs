//! Features at work together: saving, embedding, async, errors, `defer` and observers.

mod asynchronous;
mod deferring;
mod embedding;
mod errors;
mod generic_code;
mod interruptions;
mod observing;
mod outside_ends;
mod saving;
