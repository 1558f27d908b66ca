"""Everything that one person can be shown, by any route."""

import re

from support.site import readable
from support.smtp import text_of


def addresses(site, method="GET", posts=(1, 2, 3)):
    """Every route that names something, filled in for each early post."""
    rules = [rule.rule for rule in site.app.url_map.iter_rules() if method in rule.methods]
    numbered = {
        rule.replace("<id:number>", str(n)) for rule in rules if "<id:" in rule for n in posts
    }
    return sorted(re.sub(r"<id:\w+>", "1", rule) for rule in numbered)


def all_seen_by(person, posts=(1, 2, 3), more=()):
    found = [f"{path}?q=planted+here&game=1" for path in ("/search", "/api/v1/search")]
    headers = {"Authorization": f"Bearer {person.token}"}
    pages = [
        readable(person.client.get(path, headers=headers, follow_redirects=True))
        for path in (
            "/",
            "/games",
            "/desk",
            "/api/v1/me",
            *found,
            "/games/1/book.html?secrets=yes&spoilers=open",
            *more,
            *addresses(person.site, posts=posts),
        )
    ]
    mail = [text_of(each) + each.get_body(("html",)).get_content() for each in person.mail()]
    return "\n".join(pages + mail)
