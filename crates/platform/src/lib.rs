//! What a Sombre program needs from the machine that it runs on, as traits.
