"""The datasets on show, one for each repository, and the questions that every interface asks of them."""

from collections.abc import Iterable

from raisebook.errors import RaisebookError
from raisebook.serve.shapes import Entry, Found, Hit, Repos
from raisebook.serve.volume import Volume, page_path

MOST_MATCHES = 100


class NotFoundError(RaisebookError):
    """No such record or repository."""


class Shelf:
    def __init__(self, volumes: Iterable[Volume]) -> None:
        self.volumes = list(volumes)
        self.version = max(volume.version for volume in self.volumes)

    def volume(self, repo: str | None) -> Volume:
        """A repository's dataset. With only one on the shelf, it need not be named."""
        for volume in self.volumes:
            if volume.repo.lower() == repo.lower() if repo else len(self.volumes) == 1:
                return volume
        repos = ", ".join(volume.repo for volume in self.volumes)
        if repo:
            raise NotFoundError(f"there is no dataset of {repo}, only of {repos}")
        raise RaisebookError(f"name one of these as the repo: {repos}")

    def search(self, text: str, repo: str | None, limit: int, root_url: str = "/") -> Found:
        volumes = [self.volume(repo)] if repo else self.volumes
        answers = [volume.catalogue.lookup(text, limit) for volume in volumes]
        hits = [
            Hit(**match, url=root_url + page_path(match["repo"], match["slug"]))
            for answer in answers
            for match in answer["matches"]
        ]
        fullest = max(answers, key=lambda answer: (bool(answer["matches"]), bool(answer["removed"])))
        return Found(
            matches=sorted(hits, key=lambda hit: -hit["score"])[:limit],
            owner=fullest["owner"],
            removed=fullest["removed"],
            explanation=fullest["explanation"],
            datasetVersion=max(volume.version for volume in volumes),
        )

    def entry(self, record_id: str) -> Entry:
        for volume in self.volumes:
            if entry := volume.by_id.get(record_id):
                return entry
        raise NotFoundError(f"no error has the id {record_id}")

    def entry_at(self, repo: str | None, slug: str) -> Entry:
        volume = self.volume(repo)
        if entry := volume.by_slug.get(slug):
            return entry
        raise NotFoundError(f"no error of {volume.repo} has the slug {slug}")

    def repos(self) -> Repos:
        return Repos(repos=[volume.summary() for volume in self.volumes], datasetVersion=self.version)
