"""Keeps the credentials in a URL out of messages and files."""

import re
from urllib.parse import unquote


def redact(text: str, url: str = "") -> str:
    """`text` without any URL's user, password or query, nor those of `url` wherever they stand."""
    if found := re.match(r"(?:\w+:/+)?(.+)@", url, re.DOTALL):
        text = text.replace(found[0], found[0][: found.start(1)])
        # git also quotes the parts decoded, and cuts a password at a slash.
        for secret in re.split(r"[:/@]", f"{found[1]}:{unquote(found[1])}"):
            if len(secret) > len("git"):
                text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
    text = re.sub(r"(?<=://)[^\s/]*@", "", text)
    return re.sub(r"(://[^\s?]*)\?[^\s'\"]*", r"\1", text)
