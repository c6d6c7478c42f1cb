"""Puts documented findings into the dataset's shapes."""

import hashlib
import re
from collections import Counter
from urllib.parse import quote

import msgspec

from raisebook import __version__
from raisebook.dataset.manifest import Description, Unread
from raisebook.dataset.record import Record
from raisebook.document.entry import Documented, Entry
from raisebook.evidence.finding import Findings
from raisebook.publish.names import assign_slugs, first_seen
from raisebook.source.snapshot import Snapshot
from raisebook.store.database import Store

_ENDS_A_URL_PATH = re.compile(r"[%#?\\\x00-\x1f]")


def records_of(
    store: Store, snapshot: Snapshot, entries: list[Entry], packed_slugs: dict[str, str]
) -> list[Record]:
    repo, sha = snapshot.repo, snapshot.sha
    slugs = assign_slugs(
        store, repo, {entry.finding.id: entry.finding.message for entry in entries}, packed_slugs
    )
    texts = {entry.finding.id: _text_digest(entry) for entry in entries if not entry.written_at}
    times = first_seen(store, list(texts.values()))
    return [
        _record(entry, repo, sha, slugs[entry.finding.id], entry.written_at or times[texts[entry.finding.id]])
        for entry in entries
    ]


def describe(snapshot: Snapshot, findings: Findings, documented: Documented, test_files: int) -> Description:
    sites = (site for finding in findings.errors for site in finding.evidence["sites"])
    writers = Counter(entry.authorship["provenance"] for entry in documented.entries)
    problems: list[Unread] = [
        {"filePath": problem.path, "lineNumber": problem.line, "reason": problem.reason}
        for problem in findings.problems
    ]
    return {
        "raisebookVersion": __version__,
        "repo": snapshot.repo,
        "commit": snapshot.sha,
        "committedAt": snapshot.committed_at,
        "commitRank": snapshot.commit_rank,
        "release": snapshot.release,
        "distribution": snapshot.origin.package,
        "sourceKind": snapshot.kind,
        "scope": snapshot.scope,
        "counts": {
            "files": len(snapshot.tree.code),
            "testFiles": test_files,
            "records": len(findings.errors),
            "sites": len({(site["filePath"], site["lineNumber"]) for site in sites}),
            "skipped": len(findings.skipped),
            "provenance": {"source": writers["source"], "model": writers["model"], "note": writers["note"]},
        },
        "problems": snapshot.unread + problems,
        "noteProblems": documented.note_problems,
        "modelUsage": documented.usage,
        "licence": snapshot.licence,
    }


def _text_digest(entry: Entry) -> str:
    return hashlib.sha256(msgspec.json.encode([entry.finding.id, entry.prose])).hexdigest()[:24]


def _record(entry: Entry, repo: str, sha: str, slug: str, written_at: str) -> Record:
    finding = entry.finding
    path = _ENDS_A_URL_PATH.sub(lambda found: quote(found[0]), finding.path)
    return {
        "id": finding.id,
        "repo": repo,
        "slug": slug,
        "errorCode": None,
        "errorMessage": finding.message,
        "messagePattern": finding.pattern,
        "errorType": finding.error_type,
        "errorClass": finding.error_class,
        "httpStatus": None,
        "severity": finding.severity,
        "filePath": finding.path,
        "lineNumber": finding.line,
        "sourceCode": finding.source,
        "sourceCodeStart": finding.source_start,
        "sourceCodeEnd": finding.source_end,
        "githubUrl": f"https://github.com/{repo}/blob/{sha}/{path}#L{finding.source_start}-L{finding.source_end}",
        **entry.prose,
        "tags": finding.tags,
        "backgroundTag": finding.family,
        "analyzedSha": sha,
        "analyzedAt": written_at,
        "schemaVersion": 2,
    }
