"""`Player`: somebody who is seated at a table."""

from typing import NamedTuple

from .._util.field_docs import with_field_docs


@with_field_docs
class Player(NamedTuple):
    """Somebody seated at a `Table`.

    - `name`: the player's name.
    - `seat`: their place at the table, and in each of its hands.
    - `stack`: their chips as of the last finished hand, with any that they have added since.
    - `sitting_out`: whether they are left out of new hands.
    """

    name: str
    seat: int
    stack: int
    sitting_out: bool = False
