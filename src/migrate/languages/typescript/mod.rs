//! TypeScript and JavaScript programs.
