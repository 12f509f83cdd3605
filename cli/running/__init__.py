"""The job that a verb is given, and the limits that it runs under."""
