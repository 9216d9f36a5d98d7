"""Print the oldest versions that pyproject.toml allows, for the base install and the tests."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["dev"]:
    print(requirement.replace(">=", "=="))
