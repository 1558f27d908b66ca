"""Opening an EPUB as an e-reader would."""

from io import BytesIO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from bs4 import BeautifulSoup


class Book:
    def __init__(self, response):
        assert response.status_code == 200, response.text
        self.data = response.data
        with ZipFile(BytesIO(self.data)) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        package = fromstring(self.files["book/package.opf"])
        listed = {each.get("id"): each.get("href") for each in package.findall(".//{*}item")}
        self.spine = [listed[each.get("idref")] for each in package.findall(".//{*}itemref")]
        for name in (*self.spine, "contents.ncx"):
            fromstring(self.files[f"book/{name}"])

    def page(self, *names):
        bodies = (self.files[f"book/{name}"].decode().partition("<body>")[2] for name in names)
        return BeautifulSoup("".join(bodies), "html.parser")

    @property
    def story(self):
        return self.page(*(name for name in self.spine if name.startswith("story")))

    @property
    def everything(self):
        return b"\n".join(self.files.values()).decode(errors="replace")


def book_of(person, query=""):
    """As the form gives it."""
    return Book(person.client.get(f"/games/1/book.epub?{query}"))


def words(soup, selector):
    return [" ".join(each.text.split()) for each in soup.select(selector)]
