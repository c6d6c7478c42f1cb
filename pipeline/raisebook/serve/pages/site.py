"""Every page and asset for a shelf of datasets, each made when it is asked for."""

from collections.abc import Callable
from functools import partial

import msgspec

from raisebook.serve.pages.book import Book, Files
from raisebook.serve.pages.render import ASSETS, render
from raisebook.serve.shelf import Shelf

LOOKUP_SCRIPT = "assets/lookup.js"  # The one file in which the static site differs from the server.


class Site:
    def __init__(self, shelf: Shelf) -> None:
        self._books = [Book(volume) for volume in shelf.volumes]
        self._only_book = self._books[0] if len(self._books) == 1 else None
        self._files: Files = {"": partial(render, "front.html", "", book=self._only_book, books=self._books)}
        for book in self._books:
            self._files |= book.files()
        self._files |= {f"assets/{asset.name}": asset.read_bytes for asset in ASSETS.iterdir()}
        self._files["assets/titles.js"] = partial(_titles_script, self._books)

    def files(self) -> Files:
        files = dict(self._files)
        for book in self._books:
            files |= book.change_files()
        return files

    def find(self, path: str) -> Callable[[], bytes] | None:
        for book in self._books:
            if path.startswith(book.changes_path):
                return book.change_files().get(path)
        return self._files.get(path)

    def missing(self, path: str) -> bytes:
        return render("missing.html", path, book=self._only_book)


def _titles_script(books: list[Book]) -> bytes:
    titles = [title for book in books for title in book.titles()]
    return b"globalThis.raisebookTitles = %b;\n" % msgspec.json.encode(titles)


def is_page(path: str) -> bool:
    return not path or path.endswith("/")
