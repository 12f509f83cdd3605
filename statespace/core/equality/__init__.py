"""What happens when `==` says that two states are equal. `identity.is_same` takes these steps:

1. `likeness` finds out cheaply whether they are copies of each other, as nearly all are.
2. If not, `ignored_fields` looks for a difference that the rules can read.
3. If there is one, `audit` explores what follows, and decides whether the states count as one.
4. `reliance` records that they did, so that a search starts again if the audit is proved wrong.
"""
