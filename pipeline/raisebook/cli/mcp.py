from argparse import ArgumentParser, Namespace

from raisebook.cli.options import add_dataset
from raisebook.errors import EXIT_DONE


def configure(parser: ArgumentParser) -> None:
    add_dataset(parser)


def run(args: Namespace) -> int:
    from raisebook.serve.tools import create_tools
    from raisebook.serve.watch import Watcher

    create_tools(Watcher(args.dataset, args.out, args.repo)).run()
    return EXIT_DONE
