//! Python programs.
