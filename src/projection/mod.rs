//! How a schema appears in generated code.
