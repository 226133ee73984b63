//! The attribute that turns Rust methods into DarkBASIC commands.
