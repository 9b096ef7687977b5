"""Common English words whose sound depends on their use, and CMUdict's odd first readings."""

from generation.language.arpabet import Reading, lookup, syllable_count

# word: (as a verb, otherwise, whether it is a verb when the word before it gives no sign)
_BY_USE = {
    "close": ("K L OW1 Z", "K L OW1 S", False),
    "desert": ("D IH0 Z ER1 T", "D EH1 Z ER0 T", False),
    "excuse": ("IH0 K S K Y UW1 Z", "IH0 K S K Y UW1 S", True),
    "live": ("L IH1 V", "L AY1 V", True),
    "lives": ("L IH1 V Z", "L AY1 V Z", True),
    "object": ("AH0 B JH EH1 K T", "AA1 B JH EH0 K T", False),
    "present": ("P R IY0 Z EH1 N T", "P R EH1 Z AH0 N T", False),
    "project": ("P R AH0 JH EH1 K T", "P R AA1 JH EH0 K T", False),
    "record": ("R IH0 K AO1 R D", "R EH1 K ER0 D", False),
    "separate": ("S EH1 P ER0 EY2 T", "S EH1 P ER0 IH0 T", False),
    "tear": ("T EH1 R", "T IH1 R", False),
    "tears": ("T EH1 R Z", "T IH1 R Z", False),
    "use": ("Y UW1 Z", "Y UW1 S", True),
    "wind": ("W AY1 N D", "W IH1 N D", False),
    "bow": ("B AW1", "B OW1", False),
}
_USUAL = {
    "read": "R IY1 D",
    "lead": "L IY1 D",
    "wound": "W UW1 N D",
    "winds": "W IH1 N D Z",
    "does": "D AH1 Z",
    "perfect": "P ER1 F IH0 K T",
    "subject": "S AH1 B JH IH0 K T",
    "subjects": "S AH1 B JH IH0 K T S",
    "records": "R EH1 K ER0 D Z",
    "every": "EH1 V R IY0",
    "our": "AW1 R",
    "ours": "AW1 R Z",
    "us": "AH1 S",
    "am": "AE1 M",
    "and": "AE1 N D",
    "favorite": "F EY1 V R AH0 T",
    "different": "D IH1 F R AH0 N T",
    "camera": "K AE1 M R AH0",
}
_BEFORE_VERB = frozenset(
    "i you we they he she it to can can't will won't must should don't let's please".split()
)
_BEFORE_NOUN = frozenset("a an the my your his her its our their no of".split())


def in_context(word: str, previous: str | None) -> list[Reading]:
    """The likeliest reading after `previous`, then the ones that drop a syllable."""
    listed = lookup(word)
    if word in _BY_USE:
        verb, other, is_verb = _BY_USE[word]
        if previous in _BEFORE_VERB or (previous is None and word in ("close", "record")):
            is_verb = True
        elif previous in _BEFORE_NOUN:
            is_verb = False
        return [tuple((verb if is_verb else other).split())]
    if word == "read" and previous in ("have", "has", "had", "he", "she", "i've", "we've"):
        return [("R", "EH1", "D")]
    readings = [tuple(_USUAL[word].split())] if word in _USUAL else []
    for reading in listed:
        if syllable_count(reading) > 0 and (
            not readings or syllable_count(reading) < syllable_count(readings[-1])
        ):
            readings.append(reading)
    return readings
