"""The `ss` command. `verbs/` has what it can do, and the other folders serve those."""
