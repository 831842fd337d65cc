//! A catalog as a document for scripts and readers.
