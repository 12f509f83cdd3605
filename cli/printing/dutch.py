"""Dutch, by the English template. Those that end a sentence are skipped in a line under review."""

DUTCH = {
    "1 move": "1 zet",
    "{count} moves": "{count} zetten",
    "1 point": "1 punt",
    "{count} points": "{count} punten",
    " and ": " en ",
    "at least {bound}": "ten minste {bound}",
    "at most {bound}": "ten hoogste {bound}",
    "unknown": "onbekend",
    "Line {number}.": "Regel {number}.",
    # A game's answer
    "{player} plays {move}": "{player} speelt {move}",
    "{player} ({seat}) wins{margin}{totals}.": (
        "Het spel is winnend voor {player} ({seat}){margin}{totals}."
    ),
    " by {points}": ", met een verschil van {points}",
    "the first player": "de eerste speler",
    "the second player": "de tweede speler",
    "The game is a draw{totals}.": "Het spel eindigt in remise{totals}.",
    "With best play, the game ends after {moves}.": "Bij het beste spel is het na {moves} uit.",
    "This position has occurred before: best play goes on for ever.": (
        "Deze stand kwam al eerder voor: het beste spel gaat eindeloos door."
    ),
    "Value of each move, for {player}:": "De waarde van elke zet, voor {player}:",
    "best": "beste",
    "in {moves}": "in {moves}",
    "Not solved.": "Niet opgelost.",
    "For {player}, the value is {value}.": "Voor {player} is de waarde {value}.",
    "The best move so far is {move}.": "De beste zet tot nu toe is {move}.",
    "The best move so far, not proved best, is {move}.": (
        "De beste zet tot nu toe, zonder bewijs, is {move}."
    ),
    "Looking {moves} ahead, the value seems to be {value}.": (
        "Wie {moves} vooruitkijkt, schat de waarde op {value}."
    ),
    "The search, in order:": "Het zoeken, op volgorde:",
    "state": "stand",
    "depth": "diepte",
    "value": "waarde",
    "cut": "gesnoeid",
    "frontier": "grens",
    "waiting": "wachtend",
    # A puzzle's answer
    "The shortest route{where} takes {moves}.": "De kortste route{where} telt {moves}.",
    "The cheapest route{where} costs {cost}, in {moves}.": (
        "De goedkoopste route{where} kost {cost}, in {moves}."
    ),
    "A route{where}, not proved shortest, takes {moves}.": (
        "Een route{where}, niet bewezen de kortste, telt {moves}."
    ),
    "A route{where}, not proved cheapest, costs {cost}, in {moves}.": (
        "Een route{where}, niet bewezen de goedkoopste, kost {cost}, in {moves}."
    ),
    " from here": " vanaf hier",
    "takes at least {moves}": "telt ten minste {moves}",
    "costs at least {cost}": "kost ten minste {cost}",
    "Any route {least}.": "Elke route {least}.",
    "Not solved. A route {least}.": "Niet opgelost. Een route {least}.",
    "--quick gives one at once, not the shortest.": "--quick geeft er meteen een, niet de kortste.",
    "The start is a goal already: 0 moves.": "Het begin is al een doel: 0 zetten.",
    "Unreachable: {reason}.": "Onbereikbaar: {reason}.",
    "Routes that are as good, this one included: {count}.": (
        "Even goede routes, deze meegeteld: {count}."
    ),
    # Chance, and guesses
    "With best play, {player} has a {chance}% chance to win.": (
        "Bij het beste spel heeft {player} {chance}% kans om te winnen."
    ),
    "With best play, {player} wins by {points} on average.": (
        "Bij het beste spel wint {player} gemiddeld met {points}."
    ),
    "With best play, the game is even on average.": (
        "Bij het beste spel gaat het gemiddeld gelijk op."
    ),
    "With best play{where}, it costs {cost} on average.": (
        "Bij het beste spel{where} kost het gemiddeld {cost}."
    ),
    "With best play{where}, it takes {moves} on average.": (
        "Bij het beste spel{where} duurt het gemiddeld {moves}."
    ),
    "The best move is {move}.": "De beste zet is {move}.",
    "After {count} simulations, the value seems to be {value}.": (
        "Na {count} simulaties lijkt de waarde {value}."
    ),
    "{player} gets {move} by chance": "{player} krijgt bij toeval {move}",
    "Chance picks {move}": "Het toeval kiest {move}",
    "Rolling with --seed {seed}.": "Er wordt gegooid met --seed {seed}.",
    "no way of playing is sure to reach a goal": "geen enkele speelwijze bereikt zeker een doel",
    # Play
    "Type a move and Enter, or undo, hint, solution or quit.": (
        "Typ een zet en Enter, of terug, hint, oplossing of stop."
    ),
    "An arrow key moves a tile that way, into the empty cell.": (
        "Een pijltoets schuift een tegel die kant op, het lege vak in."
    ),
    "undo": "terug",
    "hint": "hint",
    "solution": "oplossing",
    "help": "help",
    "quit": "stop",
    "Choose from: {moves}": "Kies uit: {moves}",
    "{vertex} is joined to {others}": "{vertex} is verbonden met {others}",
    "itself": "zichzelf",
    "nothing": "niets",
    "{move} is not a legal move; try {moves}.": "{move} is geen geldige zet; probeer {moves}.",
    "U, D, L and R need --notation {choices}.": "Voor U, D, L en R is --notation {choices} nodig.",
    "{move} cannot be played, since there are no moves left.": (
        "{move} kan niet, want er zijn geen zetten meer."
    ),
    "There is nothing to undo.": "Er is niets om terug te nemen.",
    "Took back a move.": "Een zet teruggenomen.",
    "Left unfinished.": "Niet uitgespeeld.",
    "{player} to move.": "{player} is aan zet.",
    "(not proved best)": "(niet bewezen de beste)",
    "Hint: {move}.": "Hint: {move}.",
    "Hint, not proved best: {move}.": "Hint, niet bewezen de beste: {move}.",
    "No hint: {cause}.": "Geen hint: {cause}.",
    "For {player}, the value from here is {value}.": (
        "Voor {player} is de waarde vanaf hier {value}."
    ),
    "With best play from here:": "Bij het beste spel vanaf hier:",
    "And so on for ever: a draw.": "En zo eindeloos verder: remise.",
    "No best line was found: {cause}.": "Geen beste variant gevonden: {cause}.",
    "Moves: {count}.": "Zetten: {count}.",
    "Solved in {moves}.": "Opgelost in {moves}.",
    "Unreachable from here: {reason}.": "Vanaf hier onbereikbaar: {reason}.",
    "No route was found: {cause}. It {least}.": "Geen route gevonden: {cause}. Een route {least}.",
    "That is the shortest route.": "Dat is de kortste route.",
    "The shortest route was not proved; it takes from {least} to {most} moves.": (
        "De kortste route is niet bewezen; ze telt {least} tot {most} zetten."
    ),
    # Review
    "The line is legal and optimal.": "De zetten zijn geldig en optimaal.",
    "The line is legal, but not optimal.": "De zetten zijn geldig, maar niet optimaal.",
    "The line is legal, and not proved optimal.": (
        "De zetten zijn geldig, en niet bewezen optimaal."
    ),
    "The line is legal, but it stops before the end.": (
        "De zetten zijn geldig, maar houden voor het einde op."
    ),
    "The line is not legal at move {number}.": "Zet {number} is niet geldig.",
    "{move} is played by {other}, but it is {player}'s turn.": (
        "{move} wordt gespeeld door {other}, maar {player} is aan zet."
    ),
    "Move {number}, {move}, {harm}; better was {better}.": (
        "Zet {number}, {move}, {harm}; beter was {better}."
    ),
    "gives away {points}": "geeft {points} weg",
    "makes the route {moves} longer": "maakt de route {moves} langer",
    "adds {cost} to the cost": "kost {cost} extra",
    "puts the goal out of reach": "maakt het doel onbereikbaar",
    "to stop": "te stoppen",
    "Not judged, since {cause}: {moves}.": "Niet beoordeeld, want {cause}: {moves}.",
    "file": "bestand",
    "moves": "zetten",
    "mistakes": "fouten",
    "loss": "verlies",
    # Finished texts, from the library and from standard error
    "no reachable state is a goal": "geen enkele bereikbare stand is een doel",
    "the time limit of {seconds} s was reached": "de tijdslimiet van {seconds} s is bereikt",
    "the memory limit of {limit} was reached, with {used} in use": (
        "de geheugenlimiet van {limit} is bereikt, met {used} in gebruik"
    ),
    "the machine ran out of memory": "het geheugen is op",
    "the search was interrupted": "het zoeken is onderbroken",
    "Stopped: {cause}. Raise --time-limit to go further.": (
        "Gestopt: {cause}. Verhoog --time-limit om verder te komen."
    ),
    "Stopped: {cause}. See --memory.": "Gestopt: {cause}. Zie --memory.",
    "Stopped: {cause}.": "Gestopt: {cause}.",
    "Shuffled with --seed {seed}. The goal is {goal}.": (
        "Geschud met --seed {seed}. Het doel is {goal}."
    ),
}
