"""What every other folder builds on: the model of a game, its rules, results and limits."""
