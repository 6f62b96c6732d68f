"""How recordings are named, for finding them in a folder. An upload is judged by its content."""

RECORDING_SUFFIXES = frozenset((
    ".3gp", ".aac", ".aif", ".aiff", ".amr", ".caf", ".flac", ".m4a", ".m4v", ".mkv", ".mov",
    ".mp3", ".mp4", ".oga", ".ogg", ".opus", ".wav", ".webm", ".wma", ".wmv",
    ".avi", ".m2ts", ".mka", ".mpeg", ".mpg", ".mts", ".vob",
))  # fmt: skip
