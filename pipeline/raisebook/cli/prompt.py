import argparse
import json

from raisebook.cli.options import add_source, add_version, origin_of
from raisebook.document.settings import DEFAULT_MODEL
from raisebook.errors import EXIT_DONE, RaisebookError
from raisebook.source.origin import Origin


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="a record's id; several share one request")
    add_version(parser)
    add_source(parser)
    parser.add_argument(
        "--model", default=DEFAULT_MODEL, metavar="NAME", help="the model to name in the JSON"
    )
    parser.add_argument("--json", action="store_true", help="print the request's body as it would be sent")
    parser.epilog = "With no --sha or --release, the version is that of the latest dataset. Nothing is sent."


def run(args: argparse.Namespace) -> int:
    from raisebook.build import BuildRequest, open_writers
    from raisebook.document.model.answer import LABELS
    from raisebook.document.model.answer_cache import Question
    from raisebook.document.model.prompt import Prompter

    ids = list(dict.fromkeys(word.strip().lower() for word in args.ids))
    if len(ids) > len(LABELS):
        raise RaisebookError(f"a request holds at most {len(LABELS)} records")
    origin, ref, release = _version(args)
    with open_writers(BuildRequest(origin, args.out, ref, release)) as writers:
        by_id = {finding.id: finding for finding in writers.findings.errors}
        if unknown := [word for word in ids if word not in by_id]:
            raise RaisebookError(
                f"{origin.repo} at {writers.version.label} has no record {unknown[0]!r}. "
                "Try `raisebook lookup`."
            )
        request = Prompter(writers, args.model).request([Question(by_id[word]) for word in ids])
    if args.json:
        print(json.dumps(request.body, indent=2))
    else:
        print(f"--- system ---\n{request.system}\n--- user ---\n{request.evidence}", end="")
    return EXIT_DONE


def _version(args: argparse.Namespace) -> tuple[Origin, str | None, str | None]:
    from raisebook.build import request_for
    from raisebook.dataset.locate import latest_folder
    from raisebook.dataset.read import Dataset
    from raisebook.publish.build_settings import overridden

    origin = origin_of(args)
    if args.sha or args.release or not (latest := latest_folder(args.out, origin.repo)):
        return origin, args.sha, args.release
    built = request_for(Dataset(latest))
    return overridden(built.origin, origin), built.ref, built.release
