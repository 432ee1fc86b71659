"""The core of a card room's server, with the network left out.

Each player is sent only their own JSON. The hand is stored after every turn, so the room can be
restarted in the middle of it. That file holds every card, so keep it private.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from studeval import Action, IllegalActionError, Table, history


class Room:
    def __init__(self, folder, send):
        self.table, self.folder, self.send = Table(), folder, send

    def restore(self):
        """Takes up the stored hand, whose record says who was in it and with what chips."""
        (record,) = history.read(self.folder / "now.phh")
        for name, chips in zip(record.players, record.stacks, strict=True):
            self.table.sit(name, chips)
        self.table.resume(record.resume())

    def deal(self):
        self.table.deal()
        self.publish()

    def on_message(self, name, action):
        hand = self.table.hand
        try:
            hand.act(Action[action], seat=hand.players.index(name))
        except (KeyError, ValueError, IllegalActionError):
            self.send(name, json.dumps({"error": "you cannot do that now"}))
        else:
            self.publish()

    def on_timeout(self):
        """Folds or checks for the player whose turn it is, and leaves them out of later hands."""
        hand = self.table.hand
        self.table.sit_out(hand.players[hand.actor])
        hand.act(
            Action.BRING_IN if Action.BRING_IN in hand.legal_actions() else hand.legal_actions()[0]
        )
        self.publish()

    def publish(self):
        hand = self.table.hand
        history.write_phh(hand, self.folder / "now.phh")
        if hand.is_over:
            with history.Writer(self.folder / "played.phhs", append=True) as log:
                log.write(hand.view(None), table="Kitchen")
        for player in self.table.players:
            seat = hand.players.index(player.name) if player.name in hand.players else None
            self.send(player.name, json.dumps(hand.view(seat).to_dict()))


def main(folder):
    inboxes = {}  # the last message that each client got
    room = Room(folder, lambda name, text: inboxes.update({name: json.loads(text)}))
    for name in "Ann", "Bo", "Cy":
        room.table.sit(name, 200)
    room.deal()
    room.on_message(room.table.hand.players[room.table.hand.actor], "BET_RAISE")

    room = Room(folder, room.send)  # the server is restarted
    room.restore()
    room.table.sit("Di", 200)  # she watches until the next deal
    slow = room.table.hand.players[room.table.hand.actor]
    room.on_timeout()
    print(f"{slow} times out, and leaves with {room.table.leave(slow)} chips")
    while not room.table.hand.is_over:
        room.on_message(next(name for name, seen in inboxes.items() if seen["legal"]), "CHECK_CALL")
    print(f"Di saw {inboxes['Di']['known_cards']}, and the stacks are {room.table.stacks}")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
