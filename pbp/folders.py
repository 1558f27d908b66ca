"""Where the templates, migrations and manual are, in a checkout or an installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
MIGRATIONS = _ROOT / "migrations"
MANUAL = _ROOT / "docs"
PRESETS = _PACKAGE / "presets"
STATIC = _PACKAGE / "web" / "static"
