"""Memory, threads and tables that the compiled engines share."""
