//! What compiled DarkBASIC code and its runtime agree on: signatures and memory layout.
