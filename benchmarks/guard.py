"""The processor time of `cellsift check` beside that of `cellsift scan`.

python -m benchmarks.guard ACCEPTED NEW
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def seconds(*arguments: str | Path) -> float:
    before = os.times()
    done = subprocess.run([sys.executable, "-m", "cellsift", *arguments], capture_output=True)
    after = os.times()
    if done.returncode > 1:
        sys.exit(done.stderr.decode())
    return sum(after[2:4]) - sum(before[2:4])


def main(accepted: str, new: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.cellsift")
        print(f"fit    {seconds('fit', accepted, '-o', model):.1f} s", flush=True)
        print(f"check  {seconds('check', new, '--model', model):.1f} s", flush=True)
        print(f"scan   {seconds('scan', new):.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
