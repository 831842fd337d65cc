//! The verdict of the API server on CRDs and manifests, and warnings about what it lets pass.
