"""Mandarin syllables: with tone marks, in rhyme classes, and in the voice's symbols.

A syllable is lower-case pinyin with `v` for ü, `r` for erhua, and a tone from 1 to 5.
"""

from functools import cache

from generation.language.base import Phones

_INITIALS = {
    "b": "p", "p": "pʰ", "d": "t", "t": "tʰ", "g": "k", "k": "kʰ", "h": "x", "j": "ʨ", "q": "ʨʰ",
    "x": "ɕ", "zh": "ꭧ", "ch": "ꭧʰ", "sh": "ʂ", "r": "ɻ", "z": "ʦ", "c": "ʦʰ",
}  # fmt: skip
# final: glide, nucleus, ending
_FINALS = {
    "a": ",a,", "ai": ",a,i", "an": ",a,n", "ang": ",a,ŋ", "ao": ",a,u", "e": ",ɤ,", "ei": ",e,i",
    "en": ",ə,n", "eng": ",ə,ŋ", "er": ",ɚ,", "i": ",i,", "ia": "j,a,", "ian": "j,ɛ,n",
    "iang": "j,a,ŋ", "iao": "j,a,u", "ie": "j,e,", "in": ",i,n", "ing": ",i,ŋ", "iong": "j,ʊ,ŋ",
    "iou": "j,o,u", "o": "w,o,", "ong": ",ʊ,ŋ", "ou": ",o,u", "u": ",u,", "ua": "w,a,",
    "uai": "w,a,i", "uan": "w,a,n", "uang": "w,a,ŋ", "uei": "w,e,i", "uen": "w,ə,n",
    "ueng": "w,ə,ŋ", "uo": "w,o,", "v": ",y,", "van": "ɥ,ɛ,n", "ve": "ɥ,e,", "vn": ",y,n",
    "-i": ",ɨ,",
}  # fmt: skip
RHYME_CLASSES = tuple("a ai an aŋ au e ei en eŋ i o ou u".split())
_TONE_MARKS = {"1": "→", "2": "↗", "3": "↓", "4": "↘", "5": ""}


@cache
def _split(sound: str) -> tuple[str, str, bool]:
    """Initial, final and erhua."""
    from pypinyin.contrib.tone_convert import to_finals, to_initials

    body = sound[:-1]
    erhua = body.endswith("r") and body != "er"
    body = body.removesuffix("r") if erhua else body
    initial, final = to_initials(body), to_finals(body)
    if final == "i" and initial in ("zh", "ch", "sh", "r", "z", "c", "s"):
        final = "-i"
    return initial, final if final in _FINALS else "en", erhua  # hums such as 嗯 have no final


@cache
def marked(syllable: str) -> str:
    from pypinyin.contrib.tone_convert import to_tone

    return str(to_tone(syllable.removesuffix("5"))).replace("v", "ü")


def rhyme_class(sound: str) -> str:
    """The thirteen traditional classes."""
    final = _split(sound)[1]
    _, nucleus, ending = _FINALS[final].split(",")
    if ending in ("n", "ŋ"):
        return ("a" if nucleus in "aɛ" else "e") + ending
    return {"ɤ": "o", "y": "i", "ɨ": "i", "ɚ": "i"}.get(nucleus, nucleus) + ending


def phones(sound: str) -> Phones:
    initial, final, erhua = _split(sound)
    glide, nucleus, ending = _FINALS[final].split(",")
    tone = _TONE_MARKS[sound[-1]]
    # Kokoro learnt the tone mark after a syllable's last vowel, and before its nasal.
    coda = ending + tone if ending in ("i", "u") else tone + ending
    if erhua:
        coda = tone + "ɻ"
    return Phones(_INITIALS.get(initial, initial) + glide, nucleus, coda)
