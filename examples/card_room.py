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
        self.seated, self.changes = [], []

    def change(self, call, *arguments):
        """Makes a call of the table such as sit or leave, and notes it for `restore`."""
        result = getattr(self.table, call)(*arguments)
        self.changes.append([call, *arguments])
        if self.table.hand:
            self.store()
        return result

    def deal(self):
        for name in [name for name, chips in self.table.stacks.items() if not chips]:
            self.table.leave(name)
        self.seated, self.changes = self.table.players, []
        self.table.deal()
        self.publish()

    def store(self):
        with history.Writer(self.folder / "now.phh") as writer:
            writer.write(self.table.hand, _room=json.dumps([self.seated, self.changes]))

    def restore(self):
        """Seats everybody as at the deal, takes up the hand, and repeats the changes since."""
        (record,) = history.read(self.folder / "now.phh")
        self.seated, self.changes = json.loads(record.details["_room"])
        for name, seat, chips, is_sitting_out in self.seated:
            self.table.sit(name, chips, seat)
            if is_sitting_out:
                self.table.sit_out(name)
        self.table.resume(record.resume())
        for call, *arguments in self.changes:
            getattr(self.table, call)(*arguments)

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
        self.change("sit_out", hand.players[hand.actor])
        hand.act(next(action for action in hand.legal_actions() if action != Action.BET_RAISE))
        self.publish()

    def publish(self):
        hand = self.table.hand
        self.store()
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
        room.change("sit", name, 200)
    room.deal()
    room.on_message(room.table.hand.players[room.table.hand.actor], "BET_RAISE")
    room.change("sit", "Di", 200)  # she watches until the next deal
    slow = room.table.hand.players[room.table.hand.actor]
    room.on_timeout()
    print(f"{slow} times out, and leaves with {room.change('leave', slow)} chips")

    room = Room(folder, room.send)  # the server is restarted
    room.restore()
    while not room.table.hand.is_over:
        room.on_message(next(name for name, seen in inboxes.items() if seen["legal"]), "CHECK_CALL")
    print(f"Di saw {inboxes['Di']['known_cards']}, and the stacks are {room.table.stacks}")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
