"""Checks an installed wheel with nothing but its own dependencies: python -I tests/smoke.py"""

import subprocess
import sys
import tempfile
from pathlib import Path

import studeval

assert "site-packages" in studeval.__file__
assert {file.name for file in Path(studeval.get_include()).iterdir()} == {
    "studeval.c",
    "studeval.h",
}
assert Path(studeval.__file__).with_name("py.typed").exists()

steel_wheel = studeval.parse_cards("Ac 2c 3c 4c 5c Kd Kh")
assert studeval.evaluate(steel_wheel) == (7453, 6175)
for kernel in studeval.kernels():
    high, low = studeval.evaluate_many([steel_wheel] * 2000, kernel=kernel)
    assert (set(high), set(low)) == ({7453}, {6175})

hands = ["As2s3d7c", "KhKd9c4h"]
assert round(studeval.equity(hands).players[0].equity, 9) == 0.520536417
assert abs(studeval.equity(hands, method="sample", seed=1).players[0].equity - 0.5205) < 0.003

hand = studeval.Hand(studeval.Rules(), [50, 50, 50], seed=1)
while not hand.is_over:
    hand.act(hand.legal_actions()[-1])
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "hand.phh")
    studeval.history.write_phh(hand, path)
    told = subprocess.check_output([sys.executable, "-I", "-m", "studeval", "replay", path])
    assert b"agrees with the record" in told

print(f"studeval {studeval.__version__} works, on the {studeval.kernels()[0]} kernel")
