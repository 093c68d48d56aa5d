//! Features at work together: saving, embedding, async, errors, `defer` and observers.

mod saving;
