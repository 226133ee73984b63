//! Compiles DarkBASIC Professional source to WebAssembly.
