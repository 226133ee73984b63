//! Window, input, sound device, clock and confined files for Sombre.
