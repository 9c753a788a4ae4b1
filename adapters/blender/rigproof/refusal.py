class Refusal(Exception):
    """Why something cannot be done, in words for the artist. Nothing has changed."""
