"""The column names and cell values that need no explaining."""

import re
import unicodedata
from functools import lru_cache


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# As `key` spells them, and the likeliest first.
NAMES = {
    "game": _words("game gid group team groupidinsubsession gruppe groep groupe grupo spiel"),
    "round": _words("round period trial runde periode ronde ronda"),
    "player": _words(
        "player member seat idingroup subject participant participantcode student person name"
        " spieler speler joueur jugador"
    ),
    "condition": _words("condition treatment treat cond bedingung"),
    "strong": _words("strong isstrong strongplayer"),
    "session": _words("session sessioncode part supergame match class sitzung sessie"),
}
SURE_DECISIONS = _words("volunteer volunteered isvolunteer")
DECISIONS = SURE_DECISIONS + _words(
    "decision dec choice action move cooperate cooperated cooperation coop entscheidung wahl keuze"
)
RECOGNISED = frozenset(DECISIONS).union(*NAMES.values())
OUTCOMES = re.compile(
    r"payoffs?$|(total)?profit$|points$|earnings?$|total$|sum$|success$|(num|n)?volunteers$"
    r"|time(d?out|.*ok)?$|participate$|leavestage$|(last)?clientnumber$"
)
# In a column with such a name, 1 and "yes" may well mean holding back.
NEGATIVE_NAMES = re.compile(r"defect|freerid|shirk|abstain|keep|kept|holdback|not|^no|^pass")

YES = frozenset(_words("1 yes y true t ja j wahr waar oui vrai sí si"))
NO = frozenset(_words("0 no n false f nein nee falsch onwaar non faux"))
VOLUNTEERS = YES | frozenset(
    _words("c v volunteer volunteers volunteered cooperate cooperates cooperated cooperation coop")
)
DEFECTS = NO | {
    *_words("d defect defects defected defection"),
    *("hold back", "not volunteer", "don't volunteer", "do not volunteer"),
}
MISSING_WORDS = frozenset(["", *_words("- – — . ? na n/a #n/a nan null missing")])


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A column's name without its case, punctuation, oTree prefix or an ending such as "id"."""
    name = unicodedata.normalize("NFKC", name).casefold()
    name = re.sub(r"^(.*\.)?(player|group|subsession|config)\.|^participant\.(?!code)", "", name)
    bare = re.sub(r"[\W_]", "", name)
    stem = re.sub(r"(id|number|num|nr|no)$", "", bare)
    return stem if stem in RECOGNISED else bare
