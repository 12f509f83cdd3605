"""From the signatures of functions to Typer's commands and options."""
