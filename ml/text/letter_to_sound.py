"""A pronunciation by spelling rules, for words that the dictionary lacks."""

import re

_V = "[aeiouy]"
_C = "[^aeiouy]"
_MAGIC_E = f"(?={_C}e[sd]?$)"

# The first rule that matches at a position wins, so longer and rarer spellings come first.
_RULES = [
    ("^kn", "N"), ("^wr", "R"), ("^ps(?=[aeiouy])", "S"), ("^x", "Z"), ("mb$", "M"),
    ("[ts]ion", "SH AH N"), ("[ct]ious", "SH AH S"), ("[ct]ial", "SH AH L"), ("ture", "CH ER"),
    ("ous$", "AH S"), ("ism$", "IH Z AH M"), ("ing(?=s?$)", "IH NG"), ("[gq]ue$", "K"),
    (f"(?<={_C})(?<!l)le(?=[sd]?$)", "AH L"), ("(?<=[td])ed$", "IH D"),
    ("(?:(?<=[scxzg])|(?<=[cs]h))es$", "IH Z"),
    ("tch", "CH"), ("sch", "S K"), ("ch", "CH"), ("sh", "SH"), ("th", "TH"), ("ph", "F"),
    ("wh", "W"), ("ck", "K"), ("ng", "NG"), ("qu", "K W"), ("dg", "JH"),
    ("eigh", "EY"), ("igh", "AY"), ("[ao]ugh", "AO"), ("gh", "G"), ("eau", "OW"),
    ("[ae][iy]", "EY"), ("e[ea]", "IY"), ("ie", "IY"), ("o[ae]", "OW"), ("oo", "UW"),
    ("o[iy]", "OY"), ("ou", "AW"), ("ow", "OW"), ("a[uw]", "AO"), ("e[uw]|u[ei]", "UW"),
    (f"ar(?!{_V}|r)", "AA R"), (f"or(?!{_V})", "AO R"), (f"[eiu]r(?!{_V})", "ER"),
    (f"a{_MAGIC_E}", "EY"), (f"e{_MAGIC_E}", "IY"), (f"[iy]{_MAGIC_E}", "AY"),
    (f"o{_MAGIC_E}", "OW"), (f"u{_MAGIC_E}", "UW"),
    (f"y(?={_V})", "Y"), ("[yi]$|i(?=[ao])", "IY"), ("o$", "OW"), ("a$", "AH"),
    ("a", "AE"), ("e", "EH"), ("[iy]", "IH"), ("o", "AA"), ("u", "AH"),
    ("c(?=[eiy])", "S"), ("cc?|kk?|q", "K"), ("g(?=e$)|j", "JH"), ("x", "K S"),
    (f"(?<={_V})h(?!{_V})", ""), ("h", "HH"),
    *((f"{letter}+", letter.upper()) for letter in "bdfglmnprstvwz"),
]  # fmt: skip
_SPELLING = re.compile("|".join(f"({pattern})" for pattern, _ in _RULES))
_SILENT_E = re.compile(f"{_V}{_C}+(e)[sd]?$")


def sound_out(letters: str) -> tuple[str, ...]:
    """ARPAbet phones for lower-case letters. Anything but a to z is passed over."""
    silent = _SILENT_E.search(letters[-12:])
    silent_at = len(letters) - len(silent.string) + silent.start(1) if silent else None
    phones: list[str] = []
    for match in _SPELLING.finditer(letters):
        if match.group() == "e" and match.start() == silent_at:
            continue
        phones += _RULES[(match.lastindex or 1) - 1][1].split()
    return tuple(phones)
