"""`ss games`: list the installed games."""

from cli.loading.catalogue import working_games
from cli.printing.output import say, table


def run() -> int:
    say(table((game.name, " ".join(game.summary.split())) for game in working_games()))
    return 0
