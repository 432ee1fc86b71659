"""The text format of PokerStars, in English."""

import re

from ...games import ROWS
from .site import Site
from .site_hand import MONEY

# The first line of a file that the site saves beside the hands, and that holds none.
TOURNAMENT_SUMMARY = re.compile(r"[> ]*PokerStars [\w ]{0,30}Tournament #[0-9]+,", re.IGNORECASE)

FORMAT = Site(
    venue="PokerStars",
    header=r"PokerStars [\w ]{1,30}#(?P<id>[0-9]{1,20}):(?: *\{[^{}]*\})?",
    games={row.pokerstars: row.name for row in ROWS if row.pokerstars},
    seat=rf"\((?P<stack>{MONEY}) in chips(?:,[^()]*)?\)",
    after_name=":",
).format()
