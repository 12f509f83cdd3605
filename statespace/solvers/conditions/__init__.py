"""Questions about the states that meet a condition, which is any function of a state.

`puzzle` makes a puzzle whose goals are those states, so the engines and the compiler treat the
condition as they treat `solved`. That puzzle makes none of the game's promises, since `estimate`,
`goals` and `canonical` were written for another goal.
"""
