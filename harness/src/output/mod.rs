//! The one way out of the program, for the terminal and for files. No value of a Secret passes, and users' text stays
//! text. `clippy.toml` forbids the other ways to the terminal.

#![allow(clippy::disallowed_methods)]

pub(crate) mod file;
pub(crate) mod page;
pub(crate) mod progress;
mod text;

use std::io::{self, IsTerminal, Write};

use self::page::Page;
pub(crate) use self::text::{json, listed, printable, shell_word};
use crate::Error;

/// Writes to standard output, with styles only on a terminal. A reader that has left, such as `head`, is no error.
pub(crate) fn print(page: &Page) -> Result<(), Error> {
    let mut stdout = anstream::stdout();
    match stdout.write_all(page.styled().as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::io("cannot print")(error)),
        _ => Ok(()),
    }
}

/// Writes a line to standard error. If that is closed, there is nowhere to say so.
pub(crate) fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Whether someone is likely to be watching the notes.
pub(crate) fn is_watched() -> bool {
    io::stderr().is_terminal()
}

/// Sends a panic's message this way too, since it may quote anything.
pub(crate) fn take_over_panics() {
    std::panic::set_hook(Box::new(|panic| note(&format!("internal error: {panic}"))));
}
