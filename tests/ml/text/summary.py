def summary(analysis):
    """Each event as "kind word", with "xN" after it for more than one unit."""
    return [
        " ".join(
            [
                event.kind.removesuffix("_repetition"),
                "-" if event.word is None else analysis.words[event.word].text.lower(),
                *([f"x{event.units}"] if event.units > 1 else []),
            ]
        )
        for event in analysis.events
    ]
