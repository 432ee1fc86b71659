"""Fuzzes one of our readers with atheris: python tests/fuzz.py TARGET [libFuzzer's options]

Anything but a StudevalError is a finding. Keep each as a test.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

# atheris never frees the result of a comparison, and those of the conditions are large arrays.
with atheris.instrument_imports(include=["studeval"], exclude=["studeval.ranges.conditions"]):
    from studeval import StudevalError, equity, evaluate, format_cards, history, parse_cards
    from studeval.history import replay  # noqa: F401 (loaded here, to be instrumented)

FIXTURES = Path(__file__).with_name("fixtures")
FORMS = FIXTURES.with_name("forms")
SCRATCH = tempfile.TemporaryDirectory()


def cards(data):
    text = data.decode(errors="surrogateescape")
    assert parse_cards(format_cards(text)) == parse_cards(text)
    assert evaluate(text) == evaluate(parse_cards(text))


def ranges(data):
    dead, *hands = data.decode(errors="surrogateescape").split("\n")
    result = equity(hands, dead, method="sample", samples=50, seed=1)
    assert abs(sum(player.equity for player in result.players) - 1) < 1e-9
    again = equity([p.reading for p in result.players], dead, method="sample", samples=1)
    assert [p.holdings for p in again.players] == [p.holdings for p in result.players]


def histories(name):
    def fuzz(data):
        path, copy = Path(SCRATCH.name, name), Path(SCRATCH.name, "copy.phh")
        path.write_bytes(data)
        for record in history.read(path, str):
            hand = record.replay()
            history.write_phh(hand, copy)
            try:
                (again,) = history.read(copy)
                assert again.replay().payoffs == hand.payoffs
            except StudevalError as error:
                raise AssertionError("we cannot read what we wrote") from error

    return fuzz


TARGETS = {
    "cards": (cards, [b"As 2d, 10h [K\xe2\x99\xa0] 9C"]),
    "ranges": (
        ranges,
        [
            b"4c K\n(As2s)3d\n(L[2,4-6]h)8:nopair!(AA)8@0.5, (JJ)9c\nx",
            b"\n{LL6:nopair, {(xx):pair, (xx):suited@2} 6!(AA)x} 7s Jd:4low:no4flush\nxxT:TT+ 4 9",
            b"\nTT-QQ / 5c 7s Kd 9h / 3c\n(JJ+)9 4 L x (x)@2",
        ],
    ),
    "phh": (
        histories("a.phhs"),
        [file.read_bytes() for file in (*FIXTURES.glob("*.phh*"), *FORMS.glob("*.phh"))],
    ),
    "pokerstars": (histories("a.txt"), (FIXTURES / "cash.txt").read_bytes().split(b"\n\n\n")),
    "acr": (histories("a.txt"), [(FORMS / "acr.txt").read_bytes()]),
}

if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv[1]]
    corpus = Path("build", "fuzz", sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)

    def one_input(data):
        with suppress(StudevalError):
            target(data)

    options = [f"-artifact_prefix={corpus}-", "-timeout=20", "-verbosity=0", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(corpus), *options, *sys.argv[2:]], one_input)
    atheris.Fuzz()
