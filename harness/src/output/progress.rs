//! How far a long run has come. It is drawn on standard error, and only if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::printable;

/// It is wiped when it is dropped.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub fn of(steps: usize) -> Self {
        let bar = ProgressBar::new(steps as u64).with_finish(ProgressFinish::AndClear);
        let head = if steps == 1 { "{spinner}" } else { "{bar:30} {pos}/{len}" };
        if let Ok(style) = ProgressStyle::with_template(&format!("{head}  {{elapsed}}  {{wide_msg}}")) {
            bar.set_style(style);
        }
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self(bar)
    }

    pub fn say(&self, what: &str) {
        self.0.set_message(printable(what));
    }

    pub fn advance(&self) {
        self.0.inc(1);
    }
}
