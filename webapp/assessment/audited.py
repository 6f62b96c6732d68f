from webapp.audit.rules import change, page

URLS = {
    "sign_off": page("a sample, to sign it", "a sample, by signing it"),
    "write_assessment": page("an assessment"),
    "sign_assessment": page("an assessment, to sign it", "an assessment, by signing it"),
    "worksheet": page("an SSI-4 worksheet"),
    "letterhead": change("the clinic's letterhead"),
    "letterhead_logo": page("the clinic's logo"),
}
