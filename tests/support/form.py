"""The composer, used as a browser with no script would use it."""


class Form:
    """Taps and types by the words on the page, and sends every field, hidden or not."""

    def __init__(self, page):
        self.page = page
        self.mover = self.move = page.soup.select_one("#moves .mover")

    def of(self, name):
        self.mover = self.page.soup.find("legend", string=name).parent
        return self

    def choose(self, title):
        self.move = self._tap(self.mover, title).parent
        return self

    def add(self, title):
        """Ticks one of the extras, opening them first if need be."""
        if not self.page.soup.find(id="extras"):
            self.page = self.page.submit("Dice, whispers and more")
            self.mover = self.page.soup.select_one("#moves .mover")
        picks = self.page.soup.select("#extras .pick")
        self.move = next(each for each in picks if each.text == title).parent
        self._tap(self.move, title)
        return self

    def tap(self, *labels):
        for label in labels:
            self._tap(self.move, label)
        return self

    def type(self, label, words):
        self._labelled(self.move, label).textarea.string = words
        return self

    def ticked(self):
        return [each.parent.text for each in self.move.select(".questions [checked]")]

    def autosave(self, text=""):
        sent = self.page.form("text")[1] | {"text": text, "writer": "a-page"}
        return self.page.visitor.client.post("/threads/1/draft/typed", data=sent).json

    def post(self, text=""):
        return self.page.submit("text", text=text)

    def _labelled(self, within, words):
        return next(each for each in within("label") if each.span.text.startswith(words))

    def _tap(self, within, words):
        label = self._labelled(within, words)
        was_on = label.input.has_attr("checked")
        for each in self.page.soup("input", attrs={"name": label.input["name"]}):
            del each["checked"]
        if not was_on or label.input["type"] == "radio":
            label.input["checked"] = ""
        return label


def form_of(person):
    return Form(person.get("/threads/1"))


def played(person):
    return [line for line in person.posts()[-1]["text"].split("\n") if line]
