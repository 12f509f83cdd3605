"""One verb a module. Each has a `run`, whose parameters are its options."""
