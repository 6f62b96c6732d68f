"""Reports for people to read.

`content` says what is in one, `readers` makes that a `document` for one reader, and `pdf`, `word`
and `xhtml` lay the document out. `case_note` and `fhir` are for a patient's health record.
"""
