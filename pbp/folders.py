"""Where the templates, migrations, manual and deploy files are, in a checkout or a package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
MIGRATIONS = _ROOT / "migrations"
MANUAL = _ROOT / "docs"
DEPLOY = _ROOT / "deploy"
CONSTRAINTS = _ROOT / "constraints.txt"
DEMO_FIGHT = _PACKAGE / "demo" / "fight.toml"
DEMO_OPENING = _PACKAGE / "demo" / "opening.md"
DEMO_CAMPAIGN = _PACKAGE / "demo" / "campaign.toml"
DEMO_GUIDE = _PACKAGE / "demo" / "guide.toml"
RULES = _PACKAGE / "rules"
SYSTEM_FOLDERS = RULES / "systems"
STATIC = _PACKAGE / "web" / "static"
