"""The names under which the store knows its repositories."""

from raisebook.store.database import Store


def stored_name(store: Store, repo: str) -> str:
    """`acme/kit` for `Acme/Kit`, if anything is stored under that spelling and nothing under this one."""
    query = """
        SELECT repo FROM (SELECT repo FROM history_versions UNION SELECT repo FROM replies
                          UNION SELECT repo FROM batches)
        WHERE lower(repo) = lower($1) ORDER BY repo <> $1, repo
    """
    row = store.connection.execute(query, [repo]).fetchone()
    return row[0] if row else repo
