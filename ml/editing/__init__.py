"""A clinician's corrections: a log of edits on stable ids, played over a draft that never changes.

`edits` says what an edit is, `transcript` plays a log, and `resolve` makes that an analysis.
`editor` adds to a log, and keeps its events in step with its words.
"""
