"""What CLAN's CHECK refuses and its FLUCALC counts, as read from TalkBank's source."""

import re
from collections import Counter

BULLET = re.compile(r" \x15(\d+)_(\d+)\x15$")
COMMENT = re.compile(r" \[% [^\[\]]*\]")


def check_errors(text, file_stem="sample"):
    """The numbers of CHECK's errors, among those that a written file could have."""
    lines = text.splitlines()
    headers = dict(line.partition(":\t")[::2] for line in lines if line.startswith("@"))
    roles = dict(entry.split() for entry in headers["@Participants"].split(", "))
    ids = [line.split("|") for line in lines if line.startswith("@ID:")]
    found = {
        143: any(len(fields) != 11 for fields in ids),
        142: {fields[2]: fields[7] for fields in ids} != roles,
        112: "\x15" in text and "@Media" not in headers,
        154: "@Media" in headers and "\x15" not in text,
        157: headers.get("@Media", f"{file_stem}, audio") != f"{file_stem}, audio",
        91: not all(line.strip() for line in lines),
    }
    errors = {number for number, is_wrong in found.items() if is_wrong}
    latest_start, last_ends = 0, Counter()
    for code, tier in re.findall(r"^\*(\w+):\t(.*)", text, re.MULTILINE):
        said = COMMENT.sub("", BULLET.sub("", tier))
        found = {
            18: code not in roles,
            21: not said.endswith(" ."),
            24: said.count("<") != said.count(">"),
            47: said != "0 ." and re.search(r"\d", said),
            51: re.search(r">(?! \[)", said),
            52: tier.startswith("["),
            65: re.search(r"'['_@]", said),
            117: any(word.count("↫") % 2 for word in said.split()),
            119: said.endswith("/] ."),
            151: re.search(r"↫(?:[ >]|$)", said),
            160: "< " in said or " >" in said,
            161: re.search(r"\S\[", tier),
        }
        if bullet := BULLET.search(tier):
            start, end = max(1, int(bullet[1])), int(bullet[2])
            found |= {
                82: end <= start,
                83: start < latest_start,
                133: last_ends[code] - start > 500,
            }
            latest_start, last_ends[code] = start, end
        errors |= {number for number, is_wrong in found.items() if is_wrong}
    return errors


def stutter_marks(text):
    """Prolongations, broken words, blocks and repeated sounds, which FLUCALC counts by sight."""
    said = COMMENT.sub("", " ".join(re.findall(r"^\*PAR:\t(.*)", text, re.MULTILINE)))
    return len(re.findall(r"[:^≠]|↫[^↫]*↫", said))
