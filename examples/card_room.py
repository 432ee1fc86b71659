"""The core of a card room's server, with the network left out.

The table lives in SQLite. Each change is stored before anybody is told of it, so the server can be
killed at any moment. The database holds every card, so keep it private.
"""

import json
import sqlite3
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from studeval import Action, IllegalActionError, Rules, Table


class Room:
    def __init__(self, path, rules, send):
        """Opens the room that is stored at `path`, or else starts one with these rules."""
        self.db, self.send = sqlite3.connect(path), send
        with self.db:
            self.db.execute("CREATE TABLE IF NOT EXISTS room (id INTEGER PRIMARY KEY, snapshot)")
            self.db.execute("CREATE TABLE IF NOT EXISTS hands (id INTEGER PRIMARY KEY, view)")
            empty = json.dumps(Table(rules).snapshot())
            self.db.execute("INSERT OR IGNORE INTO room VALUES (1, ?)", [empty])

    def close(self):
        self.db.close()

    def load(self):
        (snapshot,) = self.db.execute("SELECT snapshot FROM room").fetchone()
        return Table.restore(json.loads(snapshot))

    @contextmanager
    def change(self):
        """Yields the table. If the block succeeds, it is stored and then sent to the players."""
        table = self.load()
        last = table.hand
        logged = last if last and last.is_over else None
        yield table
        with self.db:  # one transaction, so that the log and the stacks always agree
            self.db.execute("UPDATE room SET snapshot = ?", [json.dumps(table.snapshot())])
            for hand in dict.fromkeys([last, table.hand]):  # a change may end one and deal the next
                if hand and hand.is_over and hand is not logged:
                    view = json.dumps(hand.view(None).to_dict())
                    self.db.execute("INSERT INTO hands (view) VALUES (?)", [view])
        for player in table.players:
            self.send(player.name, json.dumps(table.to_dict(player.name)))

    def on_message(self, name, action):
        try:
            with self.change() as table:
                table.act(name, Action.__members__.get(str(action)))
        except IllegalActionError:
            self.send(name, json.dumps({"error": "you cannot do that now"}))

    def on_timeout(self, name):
        """Moves for a player who has not answered, and leaves them out of later hands."""
        with suppress(IllegalActionError), self.change() as table:  # they may have just moved
            table.act(name, table.hand.default_action)
            table.sit_out(name)


def main(path):
    inboxes = {}  # the last message that each client got

    def send(name, text):
        inboxes[name] = json.loads(text)

    def actor():
        return next((name for name, seen in inboxes.items() if seen["hand"]["legal"]), None)

    with closing(Room(path, Rules(), send)) as room:
        with room.change() as table:
            for name in "Ann", "Bo", "Cy":
                table.sit(name, 200)
            table.deal()
            table.sit("Di", 200)  # she watches until the next deal
        room.on_timeout(actor())
    with closing(Room(path, Rules(), send)) as room:  # the server is restarted
        while actor():
            room.on_message(actor(), "CHECK_CALL")
        print(f"Di saw {inboxes['Di']['hand']['known_cards']}, and it ends {room.load().stacks}")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder, "room.db"))
