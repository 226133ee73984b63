//! The commands of DarkBASIC Professional.
