"""The project's own sample histories, and ways to read an edited one."""

from studeval import HistoryError, history
from support import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
FORMS = ROOT / "tests" / "forms"
CASH = (FIXTURES / "cash.txt").read_text(encoding="utf-8")
RAZZ = (FIXTURES / "razz.phh").read_text(encoding="utf-8")


def edited(text, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def razz(number):
    return edited(RAZZ, "hand = 7", f"hand = {number}")


def replay_all(path, **options):
    """Each good hand's (record, hand), and each error."""
    good, errors = [], []
    for record in history.read(path, errors.append, **options):
        try:
            good.append((record, record.replay()))
        except HistoryError as error:
            errors.append(error)
    return good, errors


def replay_text(folder, text, name="hands.txt", **options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return replay_all(folder / name, **options)


def nets(record, hand):
    return [f"{record.money(chips):f}" for chips in hand.payoffs]
