"""Makes the shogi part of the extension module importable, so that it can have its own stubs."""

from kifune._native import shogi

globals().update({name: getattr(shogi, name) for name in shogi.__all__})
