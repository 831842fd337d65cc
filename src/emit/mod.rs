//! Types as source text.
