"""Each module has a `measure(bench)`."""
