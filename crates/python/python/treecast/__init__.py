"""Compiles decision trees and their ensembles to standalone Rust, C or SQL.

`convert` takes a fitted model of another library, `load` reads a file, and `train` learns from a
data frame. Each gives a `Model`.
"""

from treecast._convert import convert, load
from treecast._model import Model
from treecast._native import VERSION, Error, Note
from treecast._train import train

__all__ = ["Error", "Model", "Note", "convert", "load", "train"]
__version__ = VERSION
