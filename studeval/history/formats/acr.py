"""The text format of ACR and the other sites of the Winning Poker Network."""

import re

from ...games import ROWS
from .site import Site
from .site_hand import MONEY

OLDER_FORMAT = re.compile(r"[> ]*Game (?:started at|ID): *[0-9]", re.IGNORECASE)

FORMAT = Site(
    venue="ACR",
    header=r"(?:Game )?Hand #(?P<id>[0-9]{1,20}) - ",
    games={row.acr: row.name for row in ROWS if row.acr},
    seat=rf"\((?P<stack>{MONEY})\)",
    after_name="",
).format()
