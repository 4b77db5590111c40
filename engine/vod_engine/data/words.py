"""The column names and cell values that need no explaining."""

import re
import unicodedata
from functools import lru_cache


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


SMALL_GROUPS = _words("pair dyad triad trio paar")
PERSONS = _words("subject participant participantcode student person name who")
# As `key` spells them, and the likeliest first.
NAMES = {
    "game": SMALL_GROUPS
    + _words("game gid group team groupidinsubsession gruppe groep groupe grupo spiel"),
    "round": _words("round period trial runde periode ronde ronda"),
    "player": _words("player member seat idingroup")
    + PERSONS
    + _words("spieler speler joueur jugador"),
    "condition": _words("condition treatment treat cond bedingung"),
    "strong": _words("strong isstrong strongplayer"),
    "session": _words("session sessioncode class sitzung sessie"),
    "part": _words("part supergame match"),
    "person": PERSONS,
    "partner": _words("partner opponent opp other coplayer counterpart partnercode"),
}
SURE_DECISIONS = _words("volunteer volunteered isvolunteer")
DECISIONS = SURE_DECISIONS + _words(
    "decision dec choice action move cooperate cooperated cooperation coop entscheidung wahl keuze"
)
RECOGNISED = frozenset(DECISIONS).union(*NAMES.values())
PAYOFFS = re.compile(
    r"^(?!.*(total|cumul|sum|gesamt))"
    r".*(pay|profit|points|earn|income|score|gewinn|punkte|auszahlung|punten|gain)"
)
OUTCOMES = re.compile(
    r"payoffs?$|(total)?profit$|points$|earnings?$|total$|sum$|success$|outcome$|result$"
    r"|(num|n)?volunteers$|time(d?out|.*ok)?$|participate$|leavestage$|(last)?clientnumber$"
)
# A column about one's partner, such as other_choice or choice_partner.
PARTNERS = re.compile(r"(^|(?<=...))(partner|other(?!s)|opponent|coplayer|counterpart)|^opp|opp$")
_WHO = "|".join(NAMES["player"] + NAMES["partner"])
IDS = re.compile(rf"^(?=\D)({_WHO}|subj|[upo](?=.?id))?\d*(id|code)?\d*$")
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
SPOKEN = (VOLUNTEERS | DEFECTS) - YES - NO
"""Values that a flag or a count would not have."""
MISSING_WORDS = frozenset(["", *_words("- – — . ? na n/a #n/a nan null missing")])


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A column's name without its case, punctuation, oTree prefix, "own" or an ending like "id"."""
    name = unicodedata.normalize("NFKC", name).casefold()
    name = re.sub(r"^(.*\.)?(player|group|subsession|config)\.|^participant\.(?!code)", "", name)
    bare = re.sub(r"[\W_]", "", name)
    stem = re.sub(r"^(own|my)|(id|number|num|nr|no)$", "", bare)
    return stem if stem in RECOGNISED else bare


def numbered(name: str) -> tuple[str, int | None]:
    """A name with # for its last number, and that number."""
    found = re.fullmatch(r"(.*?)([0-9]{1,9})([^0-9]*)", name[:100].casefold())
    return (f"{found[1]}#{found[3]}", int(found[2])) if found else (name.casefold(), None)
