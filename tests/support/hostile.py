"""The pieces that each parser gives a meaning to, and seeded ways of jumbling them."""

from pbp.mail.reading.notice_markers import END_MARKER, TOP_MARKER
from pbp.rules.verbs.catalogue import VERBS

ODD = [
    *" \t\n\r\0\x1b\x85\xa0\u200b\u2028\u202e\ufeff\u0301\ud800\\'\"aİßſǅ²٣９字🎲",
    *("\n\n", "\r\n", "0", "1", "-1", "9" * 30, "9" * 4400),
]
DICE = [
    *"d()+-*/x!%<>=≥×÷−. ",
    *("1d6", "d20", "4d6", "2d", "dF", "d%", "d0", "d1", "1000d1000000", "3x", "kh", "kl3", "dl1"),
    *("r<", "ro<2", ">=", ">=4", " adv", " dis", "/0", "+1", "*1000000", "1d6+", "(1d6)"),
]
POST = [
    *"/／`~>[]:,_",
    *("```", "\n```\n", "\n~~~", "` `` ", "\n> ", "[[", "]]", "[[1d6]]", "[[d", "\n/", "\n/ "),
    *("\n/gambel ", " /whisper", "\n/roll [[", "\n/roll1"),
    *(
        "\n*/fact ",
        "\n**/then ",
        "*",
        "\n!roll ",
        "[roll]",
        "[/roll]",
        "[quote]",
        "[/quote]",
        "[private",
        "[private=Mira]",
        "[/private]",
    ),
    *(f"\n/{verb} " for verb in VERBS),
]
PROSE = [
    *"*_|`~>#[]()\\-",
    *("||", "||a ", " >!", "!<", "[spoiler]", "[/spoiler]", "[spoiler=", "a*b ", "**", "^_^", "~~"),
    *("\n- a.", "\n1. a", "\n3. a", "\n> ", "\n|a|b|\n|-|-|", "\n|a|", "[a](", "https://a.test/"),
    *("[b]", "[/b]", "[code]", "[/code]", "[quote=a]", "[/quote]", "[list]", "[*]", "[/list]"),
    *(
        "[table]",
        "[tr][td]",
        "[/td][/tr]",
        "[/table]",
        "[color=red]",
        "[/color]",
        "[url]",
        "[/url]",
    ),
]
TOML = [
    *"[]{}=.,#_",
    *('"""', "'''", "[[", "]]", "a.", "a=", "{a=", "a=1\n", "[a]\n", "[[a]]\n", " = True", "\\u"),
    *("\n[duel]\n", "\n[pool]\n", "\n[wheel]\n", "\n[[fighter]]\n", "\n[[post]]\n", "\n[sides]\n"),
]
TOML_VALUES = [
    *('""', '" "', '"GM"', '"\\u0000"', '"\\u200b"', '"-"', '"a b"', '"../x"', '"1d"', '"99:99"'),
    *("0", "-1", "1", "999999999999", "0x" + "f" * 4400, "1e400", "nan", "1.5", "true"),
    *("[]", "[[]]", "[0, 0]", "[1, -1]", '[""]', '[["", 0]]', "[{}]", "{}", '{"" = 1}'),
    *("2027-01-04", "12:00:00", "0001-01-01T00:00:00Z"),
]
REPLY = [
    *"<>@:-_=*|,([",
    *(
        TOP_MARKER,
        END_MARKER,
        f"\n{TOP_MARKER}\n",
        f"\n> {TOP_MARKER}\n",
        f"\n{END_MARKER}\n",
        "\n> ",
        "\n>",
    ),
    *("\nOn ", " wrote:\n", "\nOn 4 Jan 2027, at 12:00, Ada <ada@home.test> wrote:\n", "12:00 "),
    *("\nFrom: ", "\nFrom: Ada <ada@home.test>\nSent: Monday\nTo: b@c.test\nSubject: x\n", "a@b."),
    *("\n-----Original Message-----\n", "\n---------- Forwarded message ---------\n", "\n-- \n"),
    *("\nSent from my phone\n", "\n/fact x\n", "\n/whisper GM\n", "[[1d6]]", "http://", "a \n"),
]
HTML = [
    *("<", ">", "</", "<a ", '<a href="', "<!--", "-->", "<![", "<!", "<?", "&", "&#", "&#x", ";"),
    *("&#xd800;", "&#0;", "<br>", "<p>", "</p>", "<div>", "</div>", "<b>", "</b>", "<i>x", "<pre>"),
    *("<blockquote>", "</blockquote>", "<ul><li>", '<ol start="', "<li>", "<table><tr><td>", '">'),
    *("<style>", "<hr>", "<img alt=", '<div class="gmail_quote">', '<p style="display:none">'),
]
HEADER = [
    *"()<>@,;:=[]*%",
    *("\n ", "a@b.test,", "<a@b>", "=?utf-8?q?", "=?utf-8?b?", "=?x?q?a?= ", "=?utf-7?q?+2AA-?="),
    *("?=", "=FF", "multipart/mixed", "text/html", "; boundary=", "; boundary*=", "; charset="),
    *("; charset*0*=", "utf-16", "idna''", "base64", "x-uuencode", "message/rfc822"),
]
HEADER_NAMES = [
    *("From", "To", "Subject", "Message-ID", "References", "Return-Path", "Auto-Submitted"),
    *("Content-Type", "Content-Transfer-Encoding", "Content-Disposition", "X-Failed-Recipients"),
]
MIME = [
    *("\n--b\n", "\n--b--\n", "\n--b\n\nx", "\n--b\nContent-Type: text/html\n\n<p>x"),
    "\n--b\nContent-Type: multipart/alternative; boundary=b\n\n",
    "\n--b\nContent-Type: message/rfc822\n\nMessage-ID: <a@b>\n",
    "\n--b\nContent-Type: message/delivery-status\n\n",
    "\n--b\nContent-Transfer-Encoding: base64\n\n",
    "\nFinal-Recipient: rfc822; a@b.test\nAction: failed\nStatus: 5.1.1\n\n",
]
MAIL_HEADS = {
    "plain": "From: ada@home.test\n\n",
    "flowed": "From: ada@home.test\nContent-Type: text/plain; format=flowed; delsp=yes\n\n",
    "html": "From: ada@home.test\nContent-Type: text/html\n\n",
    "multipart": "From: ada@home.test\nContent-Type: multipart/mixed; boundary=b\n\n",
    "bounce": "From: MAILER-DAEMON@home.test\nContent-Type: multipart/report; boundary=b\n\n",
}
NOTICE = f"{TOP_MARKER}\nRuel wrote:\n/fact x\nIt is your move.\n{END_MARKER}"


def jumble(random, pieces, most=12):
    """Mostly the parser's own pieces, since noise alone is refused at the first character."""
    count = random.randint(1, most)
    return "".join(random.choice(pieces if random.random() < 0.8 else ODD) for _ in range(count))


def as_bytes(text):
    """A lone surrogate becomes bytes that are not UTF-8."""
    return text.encode(errors="surrogatepass")
