"""What the puzzle says, in Dutch."""

from games.sliding.reachability import REASONS

DUTCH = {
    "The goal is {goal}.": "Het doel is {goal}.",
    "The labels go to the vertices in order: {places}.": (
        "De labels gaan op volgorde naar de knopen: {places}."
    ),
    "This board can reach only the goal with the blank last: try --goal blank-last.": (
        "Dit bord kan alleen het doel met het lege vak achteraan halen: probeer --goal blank-last."
    ),
    "This board looks nearer to the goal with the blank last: try --goal blank-last.": (
        "Dit bord lijkt dichter bij het doel met het lege vak achteraan: probeer --goal blank-last."
    ),
    "U, D, L and R say which way the tile goes": "U, D, L en R zeggen welke kant de tegel op gaat",
    "U, D, L and R say which way the blank goes": (
        "U, D, L en R zeggen welke kant het lege vak op gaat"
    ),
    "labellings": "opstellingen",
    " on the vertices {vertices}": " op de knopen {vertices}",
    REASONS["cycle"]: (
        "de tegels{where} liggen op een cykel en houden hun volgorde, en het doel heeft een andere"
    ),
    REASONS["bipartite"]: (
        "de pariteit klopt niet: met het lege vak thuis zijn de tegels{where} een oneven aantal "
        "verwisselingen van het doel, en op een rooster of een andere bipartiete graaf geven "
        "zetten alleen een even aantal"
    ),
    REASONS["theta"]: (
        "de tegels{where} liggen op de uitzonderingsgraaf van Wilson, een zeshoek met een knoop "
        "dwars erdoor, waar zetten maar 120 van de 720 volgordes geven, en deze niet"
    ),
    REASONS["cut vertex"]: (
        "tegel {tile} kan niet op knoop {place} liggen terwijl het lege vak thuis is, want tegels "
        "kunnen elkaar in een snijknoop niet inhalen"
    ),
}
