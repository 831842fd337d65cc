//! Fuzzy search over paths and descriptions.
