"""Whether a change to a cell is one of form alone, and so keeps what the cell says."""

from cellsift.profile.meaning.changes import change_of_form, keeps_meaning
from cellsift.profile.meaning.form import ChangeOfForm

__all__ = ["ChangeOfForm", "change_of_form", "keeps_meaning"]
