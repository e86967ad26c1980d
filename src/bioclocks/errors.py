"""The errors a user can act on. Anything else that is raised is a bug."""

from collections.abc import Iterable
from difflib import get_close_matches


class BioclocksError(Exception):
    """A mistake in the input, told in one message that names the cause and the remedy."""


class TooThin(BioclocksError):
    """The data hold too little for an estimate."""


def did_you_mean(word: str, options: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no option is close."""
    spellings = {option.casefold(): option for option in options}
    close = get_close_matches(word.casefold(), spellings, n=1)
    return f" Did you mean '{spellings[close[0]]}'?" if close else ""
