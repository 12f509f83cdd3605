"""The Dutch for all that the command, the drawings and the page say, by its English template."""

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
    "The board seems to be symmetric. If you know that it is, paste this into the class:": (
        "Het bord lijkt symmetrisch. Als je weet dat dat zo is, plak dit dan in de klasse:"
    ),
    "The Grundy value is {value}.": "De Grundy-waarde is {value}.",
    "Not solved.": "Niet opgelost.",
    "Not solved. The expected cost is {bounds}.": (
        "Niet opgelost. De verwachte kosten zijn {bounds}."
    ),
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
    # Routes, conditions and invariants
    "no reachable state meets the condition": (
        "geen enkele bereikbare stand voldoet aan de voorwaarde"
    ),
    "The start meets the condition already: 0 moves.": (
        "Het begin voldoet al aan de voorwaarde: 0 zetten."
    ),
    "The search went through {states}.": "Het zoeken ging door {states}.",
    "The solution is unique, apart from the order of independent moves.": (
        "De oplossing is uniek, op de volgorde van onafhankelijke zetten na."
    ),
    "There are {count} solutions that differ in more than the order of independent moves.": (
        "Er zijn {count} oplossingen die in meer verschillen dan de volgorde van losse zetten."
    ),
    "The solution is not unique.": "De oplossing is niet uniek.",
    "the routes begin in more than {count} different ways, too many to compare": (
        "de routes beginnen op meer dan {count} manieren, te veel om te vergelijken"
    ),
    "Routes are listed in Python, since the moves have costs.": (
        "De routes worden in Python opgesomd, omdat de zetten kosten hebben."
    ),
    "The least cost by each first move, that move included:": (
        "De laagste kosten na elke eerste zet, die zet meegeteld:"
    ),
    "A row of CSV has no room for `boards` or `list_routes`; --json has.": (
        "Een CSV-regel heeft geen plaats voor `boards` of `list_routes`; --json wel."
    ),
    "Matches among them: {count}.": "Treffers daaronder: {count}.",
    "Dead ends among them: {count}.": "Doodlopende toestanden daaronder: {count}.",
    "distance": "afstand",
    "From a red state, no goal can be reached.": "Vanuit een rode stand is geen doel bereikbaar.",
    "The condition is tested in Python, since it does not compile with the rules, in {cause}.": (
        "De voorwaarde wordt in Python getest, want met de regels compileert ze niet, in {cause}."
    ),
    "States are looked up in Python, since they were stored in another form.": (
        "Toestanden worden in Python opgezocht, omdat ze in een andere vorm zijn opgeslagen."
    ),
    "{count} states of {path} are left out, as they cannot be reached from this start.": (
        "{count} toestanden van {path} ontbreken, omdat ze vanaf dit begin onbereikbaar zijn."
    ),
    "The invariant holds in all {states}.": "De invariant geldt in alle {states}.",
    "The invariant holds in {states}, which is not all of them.": (
        "De invariant geldt in {states}, maar dat zijn ze niet allemaal."
    ),
    "{name} is false": "{name} is onwaar",
    "{name} gives None, which counts as false": "{name} geeft None, wat als onwaar telt",
    "the invariant": "de invariant",
    "the invariant is false after {count} more moves": (
        "de invariant is onwaar na nog {count} zetten"
    ),
    "states that are {count} or more moves from the start": (
        "toestanden op {count} of meer zetten van het begin"
    ),
    "the way to the nearest state that breaks it, {count} moves from the start": (
        "de weg naar de dichtstbijzijnde stand die haar schendt, {count} zetten van het begin"
    ),
    "1 fault:": "1 fout:",
    "{count} faults:": "{count} fouten:",
    'After "{moves}": {fault}.': 'Na "{moves}": {fault}.',
    "At the start: {fault}.": "Aan het begin: {fault}.",
    "No faults in all {states}.": "Geen fouten in alle {states}.",
    "No faults in {states}, which is not all of them.": (
        "Geen fouten in {states}, maar dat zijn ze niet allemaal."
    ),
    "Not checked: {what}.": "Niet gecontroleerd: {what}.",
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
    "This assumes that the game's promises hold: {promises}.": (
        "Dit neemt aan dat de beloften van het spel kloppen: {promises}."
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
    # Counts of states
    "about {number}": "ongeveer {number}",
    "Depth {depth}": "Diepte {depth}",
    "states": "toestanden",
    "{states} of the {total} {noun}": "{states} van de {total} {noun}",
    "All {total} {noun}": "Alle {total} {noun}",
    "{states}; the farthest is {depth} from the start.": (
        "{states}; de verste ligt {depth} van het begin."
    ),
    "{states} within {depth} of the start; there may be more beyond.": (
        "{states} binnen {depth} van het begin; verderop kunnen er meer zijn."
    ),
    "No layer was finished.": "Geen enkele laag is af.",
    "The farthest:": "De verste:",
    "{shown} of the {count} farthest:": "{shown} van de {count} verste:",
    "1 component": "1 component",
    "{count} components": "{count} componenten",
    "{parts} of {each}, for {total} {noun} in all.": "{parts} van {each}, samen {total} {noun}.",
    "Run the same command again{change} to go on from here.": (
        "Geef dezelfde opdracht opnieuw{change} om hier verder te gaan."
    ),
    ", with more --memory,": ", met meer --memory,",
    "With --workdir DIR, the layers are kept on disk.": (
        "Met --workdir DIR staan de lagen op schijf."
    ),
    "going through {count} states would never end; see the nearest with `max_depth`": (
        "{count} toestanden doorlopen zou nooit eindigen; bekijk de eerste lagen met `max_depth`"
    ),
    (
        "There are too many states to go through them all. If no goal can be reached, only a time "
        "limit or Ctrl-C will end this search."
    ): (
        "Er zijn te veel toestanden om ze allemaal af te gaan. Als er geen doel te bereiken is, "
        "stopt alleen een tijdslimiet of Ctrl-C deze zoektocht."
    ),
    "Compiling an engine for these rules; later runs load it from the cache.": (
        "Voor deze regels wordt een zoeker gecompileerd; voortaan komt die uit de cache."
    ),
    # Comparisons
    "{form} gives {value}": "{form} geeft {value}",
    "The values DISAGREE on {where}: {values}.": "De waarden VERSCHILLEN bij {where}: {values}.",
    "The values agree (1 position).": "De waarden komen overeen (1 stand).",
    "The values agree ({count} positions).": "De waarden komen overeen ({count} standen).",
    "With {sizes}, {finding}.": "Met {sizes}: {finding}.",
    "the {form} form is {lead} times as fast on {where}": (
        "de vorm {form} is {lead} keer zo snel bij {where}"
    ),
    "there was time for too few runs": "er was tijd voor te weinig metingen",
    "no form is clearly faster": "geen vorm is duidelijk sneller",
    "The crossover lies between {low} and {high} {unit}.": (
        "Het omslagpunt ligt tussen {low} en {high} {unit}."
    ),
    "{low} to {high}": "{low} tot {high}",
    "every position": "elke stand",
    "The {form} form is {lead} times as fast on {where}.": (
        "De vorm {form} is {lead} keer zo snel bij {where}."
    ),
    "The {form} form is nowhere clearly faster.": "De vorm {form} is nergens duidelijk sneller.",
    "The difference is within the spread on {where}.": (
        "Het verschil valt binnen de spreiding bij {where}."
    ),
    "Fewer than {count} runs are too few to tell on {where}.": (
        "Minder dan {count} metingen zijn te weinig voor een oordeel bij {where}."
    ),
    "Not timed: {name}: {cause}.": "Niet gemeten: {name}: {cause}.",
    "too large for brute force within --seconds {limit}": (
        "te groot voor brute kracht binnen --seconds {limit}"
    ),
    "No engine found the answer in time.": "Geen zoeker vond het antwoord op tijd.",
    "The answers DISAGREE.": "De antwoorden VERSCHILLEN.",
    "The answers agree. Fewest visits: {sparing}. Least time: {quickest}.": (
        "De antwoorden komen overeen. Minste bezoeken: {sparing}. Minste tijd: {quickest}."
    ),
    " with ": " met ",
    " or ": " of ",
    "position": "stand",
    "vertices": "knopen",
    "edges": "takken",
    "runs": "metingen",
    "spread": "spreiding",
    "faster": "sneller",
    "within spread": "binnen de spreiding",
    "too few runs": "te weinig metingen",
    "engine": "zoeker",
    "cost": "prijs",
    "none": "geen",
    "visits": "bezoeken",
    "time (ms)": "tijd (ms)",
    "over {count}": "meer dan {count}",
    "stopped ({limit})": "gestopt ({limit})",
    "time": "tijd",
    "memory": "geheugen",
    "time relative to {form} (left is faster)": "tijd ten opzichte van {form} (links is sneller)",
    "Brute force: median time, with the fastest and the slowest run": (
        "Brute kracht: de mediaan van de tijd, met de snelste en de traagste meting"
    ),
    # Why there is no answer, and other remarks on standard error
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
    # Drawings
    "value {value}": "waarde {value}",
    "worth {value}": "levert {value}",
    "{cost} to go": "nog {cost}",
    "start": "begin",
    "goal": "doel",
    "again": "nog eens",
    "costs {cost}": "kost {cost}",
    "or {move}": "of {move}",
    "or {count} like it": "of {count} zulke",
    "{player} to move": "{player} aan zet",
    "{first} or {second}": "{first} of {second}",
    "chance": "toeval",
    "Component {number}": "Component {number}",
    "a best line": "een beste variant",
    "a shortest route": "een kortste route",
    "a cheapest route": "een goedkoopste route",
    "other optimal move": "andere optimale zet",
    "worse move": "slechtere zet",
    "move": "zet",
    "not searched": "niet doorzocht",
    "Value: the mover's future points minus the other's, with best play.": (
        "Waarde: de komende punten van wie aan zet is min die van de ander, bij het beste spel."
    ),
    "Worth: the value of a first move to its player.": (
        "Levert: de waarde van een eerste zet voor wie hem doet."
    ),
    "A number such as +1 on an arrow is what the move scores.": (
        "Een getal als +1 bij een pijl is wat de zet scoort."
    ),
    "The turn passes unless it says “again”.": "De beurt gaat over, tenzij er “nog eens” staat.",
    "An optimal move also hurries a win, or delays a loss.": (
        "Een optimale zet wint ook zo snel, of verliest zo traag mogelijk."
    ),
    "States that are the same up to symmetry are drawn once.": (
        "Toestanden die op symmetrie na gelijk zijn, staan er één keer."
    ),
    "Dashed states are not expanded.": "Gestippelde toestanden zijn niet uitgewerkt.",
    "A line is a move and its reverse.": "Een lijn is een zet en zijn omgekeerde.",
    (
        "In a state with round corners chance moves, with the odds on the arrows, and values are "
        "averages."
    ): (
        "In een toestand met ronde hoeken beslist het toeval, met de kansen bij de pijlen, en "
        "waarden zijn gemiddelden."
    ),
    (
        "Only the moves that prove the value are drawn: for a player, one move at each turn, and "
        "every reply to it."
    ): (
        "Alleen de zetten die de waarde bewijzen zijn getekend: voor een speler één zet per "
        "beurt, en elk antwoord daarop."
    ),
    "States are numbered in the order searched.": "Toestanden zijn genummerd in de zoekvolgorde.",
    "α and β are the window of a state's first visit.": (
        "α en β zijn het venster bij het eerste bezoek aan een toestand."
    ),
    "g is the cost so far, h the estimate of the rest, and f their sum.": (
        "g is de prijs tot nu toe, h de schatting van de rest, en f hun som."
    ),
    # The page: its controls
    "Components": "Componenten",
    "{name}, with a goal": "{name}, met een doel",
    "1 state": "1 toestand",
    "{count} states": "{count} toestanden",
    "Find a position or move": "Zoek een stand of zet",
    "No such position or move on this page.": "Die stand of zet staat niet op deze pagina.",
    "Play {moves}": "Speel {moves}",
    "Map": "Kaart",
    "Copy link": "Kopieer link",
    "Copied": "Gekopieerd",
    "Copy the address bar": "Kopieer de adresbalk",
    "Goal": "Doel",
    "Start": "Begin",
    "Undo": "Terug",
    "Hint": "Hint",
    "Best move": "Beste zet",
    "Best so far": "Beste tot nu",
    "Go on": "Ga door",
    "Values": "Waarden",
    "You play": "Je speelt",
    "both sides": "beide kanten",
    "you": "jij",
    "computer": "computer",
    "Moves": "Zetten",
    "Moves so far": "Zetten tot nu toe",
    "The arrow keys move on the board.": "De pijltoetsen schuiven op het bord.",
    "↑ ↓ and Enter choose a move.": "↑ ↓ en Enter kiezen een zet.",
    "U undo, ? hint, N next, V values, M map, / find.": (
        "U terug, ? hint, N volgende, V waarden, M kaart, / zoek."
    ),
    "For the player to move:": "Voor wie aan zet is:",
    "To a goal:": "Tot een doel:",
    "near": "dichtbij",
    "far": "ver",
    "Zoom out": "Uitzoomen",
    "Zoom in": "Inzoomen",
    "Whole map": "Hele kaart",
    "Here": "Hier",
    "The solver does not answer.": "De oplosser antwoordt niet.",
    "Start it again with {options}, and this game goes on.": (
        "Start hem opnieuw met {options}, dan gaat dit spel verder."
    ),
    # The page: how things stand
    "Chance moves, in {player}'s turn.": "Het toeval beslist, in de beurt van {player}.",
    "No move is left.": "Er is geen zet meer.",
    "Cost: {cost}.": "Prijs: {cost}.",
    "Thinking…": "Aan het denken…",
    "There is no hint here.": "Hier is geen hint.",
    "With best play from here.": "Bij het beste spel vanaf hier.",
    "Counted from here.": "Vanaf hier geteld.",
    "This is a goal.": "Dit is een doel.",
    "That is the cheapest route.": "Dat is de goedkoopste route.",
    "This page cannot hold every board, so it goes on from one that plays the same.": (
        "Niet elk bord past op deze pagina, dus het gaat verder op een bord dat hetzelfde speelt."
    ),
    "This position has occurred before, after {moves}.": (
        "Deze stand is eerder voorgekomen, na {moves}."
    ),
    "This position has occurred before, at the start.": (
        "Deze stand is eerder voorgekomen, aan het begin."
    ),
    "Its moves are not in this drawing ({note}).": (
        "De zetten staan niet in deze tekening ({note})."
    ),
    "Its moves are not in this drawing.": "De zetten staan niet in deze tekening.",
    # The page: what a move is worth
    "wins": "wint",
    "loses": "verliest",
    "draw": "remise",
    "{player} wins": "{player} wint",
    "{player} wins by {margin}": "{player} wint met {margin}",
    "{player} wins {chance}": "{player} wint {chance}",
    "{player} {margin} on average": "{player} gemiddeld {margin}",
    "{cost} to go on average": "gemiddeld nog {cost}",
    "dead end": "loopt dood",
    "not proved": "niet bewezen",
    "odds {odds}": "kans {odds}",
    "scores {points}": "scoort {points}",
    "★ best": "★ beste",
    "? best so far": "? beste tot nu toe",
    "○ slower": "○ trager",
    "○ loses sooner": "○ verliest eerder",
    "✗ worse": "✗ slechter",
    "✗ gives away {loss}": "✗ geeft {loss} weg",
    "✗ {loss} more": "✗ {loss} meer",
    "turns {old} into {new}": "verandert {old} in {new}",
    "a win": "winst",
    "a draw": "remise",
    "a loss": "verlies",
    "lowers the chance to win from {old} to {new}": "verlaagt de winstkans van {old} naar {new}",
    "Review": "Nabespreking",
    "Choose a mistake to see its position.": "Kies een fout om de stand te zien.",
    "Still to judge: {moves}.": "Nog te beoordelen: {moves}.",
    "Not proved right or wrong: {moves}.": "Niet bewezen goed of fout: {moves}.",
    "No move gave anything away.": "Geen enkele zet gaf iets weg.",
    # The page: the steps of a search
    "Previous": "Vorige",
    "Next": "Volgende",
    "Step {number} of {count}": "Stap {number} van {count}",
    "Symbols": "Symbolen",
    "searched, in this order": "doorzocht, in deze volgorde",
    "← → step, Home first, End last. A click on the map goes to that state.": (
        "← → stap, Home eerste, End laatste. Een klik op de kaart gaat naar die toestand."
    ),
    "The search starts here.": "Hier begint het zoeken.",
    "Down by {move}.": "Omlaag met {move}.",
    "For {player}, only values between {α} and {β} matter.": (
        "Voor {player} tellen alleen waarden tussen {α} en {β}."
    ),
    "The game is over, so the rules give the value.": (
        "Het spel is uit, dus de regels geven de waarde."
    ),
    "The table, or the game's bounds, answer without a search.": (
        "De tabel, of de grenzen van het spel, geven het antwoord zonder zoeken."
    ),
    "Working back from the end settles this value.": (
        "Terugrekenen vanaf het einde legt deze waarde vast."
    ),
    "Back up: {move} is worth {worth} to {player}.": (
        "Terug omhoog: {move} levert {player} {worth} op."
    ),
    "That is its points and the value below: {sum}.": (
        "Dat zijn de punten van de zet en de waarde eronder: {sum}."
    ),
    "So α rises to {α}.": "Dus stijgt α naar {α}.",
    "That was the last move, so the best one gives the value.": (
        "Dat was de laatste zet, dus de beste geeft de waarde."
    ),
    "{reason}, so this cuts off {moves}.": "{reason}, dus dit snoeit {moves} weg.",
    "cut off": "gesnoeid",
    "best so far": "beste tot nu toe",
    "The mover's future points minus the other's, with best play.": (
        "De komende punten van wie aan zet is min die van de ander, bij het beste spel."
    ),
    "What the mover can get already, here or by an earlier choice.": (
        "Wat wie aan zet is al kan halen, hier of met een eerdere keuze."
    ),
    "What the other can hold the mover to, by an earlier choice.": (
        "Het meeste dat de ander hoeft toe te staan, dankzij een eerdere keuze."
    ),
    "A cut: a move reaches β, so the other will avoid this position.": (
        "Snoeien: een zet haalt β, dus de ander zal deze stand vermijden."
    ),
    "Outside the window from α to β, only a bound is worked out.": (
        "Buiten het venster van α tot β wordt alleen een grens berekend."
    ),
    "When the turn passes, α and β swap and change sign, as values do.": (
        "Als de beurt overgaat, wisselen α en β van plaats en, net als waarden, van teken."
    ),
    "Expanding this state adds {states} to the frontier.": (
        "Deze toestand uitwerken voegt {states} toe aan de grens."
    ),
    "Next is #{node}: its {name} = {least} is the least.": (
        "Hierna komt #{node}: zijn {name} = {least} is het kleinst."
    ),
    "Of equals, the one that has waited longest goes first.": (
        "Bij gelijke stand gaat voor wie het langst wacht."
    ),
    "Of equals, the greatest g goes first, as the nearest to a goal.": (
        "Bij gelijke stand gaat de grootste g voor, want die is het dichtst bij een doel."
    ),
    "One of them is a goal, so the search need not go on.": (
        "Een ervan is een doel, dus verder zoeken hoeft niet."
    ),
    "This is a goal, at a cost of {cost}: done.": (
        "Dit is een doel, voor de prijs van {cost}: klaar."
    ),
    "This step searches back from the goal.": "Deze stap zoekt terug vanaf het doel.",
    "The side with the smaller frontier goes next, with its least g.": (
        "De kant met de kleinste grens gaat verder, met zijn kleinste g."
    ),
    "f = {f} is within the bound of {bound}, so it goes deeper.": (
        "f = {f} blijft binnen de limiet van {bound}, dus het zoeken gaat dieper."
    ),
    "No goal lay within the bound, so it starts again with a higher one.": (
        "Binnen de limiet lag geen doel, dus het begint opnieuw met een hogere."
    ),
    "The frontier, in order: {count}": "De grens, op volgorde: {count}",
    "not added": "niet toegevoegd",
    "from the goal": "vanaf het doel",
    "bound": "limiet",
    "The cost of the cheapest way to a state that has been found so far.": (
        "De prijs van de goedkoopste weg naar een toestand die tot nu toe is gevonden."
    ),
    "The game's estimate of the rest, which must never be too high.": (
        "De schatting die het spel geeft van de rest; die mag nooit te hoog zijn."
    ),
    "g + h: no route that goes this way can cost less.": (
        "g + h: geen route die zo door de toestand loopt, kan minder kosten."
    ),
    "The states that are reached, but not yet expanded.": (
        "De toestanden die bereikt zijn, maar nog niet uitgewerkt."
    ),
    "The search turns back wherever f is more than this.": (
        "Het zoeken keert om waar f groter is dan dit."
    ),
}
