"""What Python gives the page, whose script is in `web/`."""
