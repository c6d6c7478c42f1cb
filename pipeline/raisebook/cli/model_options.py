"""The options of the commands that may ask a model."""

import argparse
import math
import os

from raisebook.document.settings import DEFAULT_MODEL, LARGEST_GROUP, ModelSettings
from raisebook.profiles import Profile


def add_model_options(parser: argparse.ArgumentParser) -> None:
    defaults = ModelSettings()
    add = parser.add_argument_group(
        "model", "OPENAI_API_KEY and OPENAI_BASE_URL name the service."
    ).add_argument
    add(
        "--model",
        metavar="NAME",
        help=f"`none` asks no model (default: {DEFAULT_MODEL} for JAX when a key is set, otherwise none)",
    )
    for flag, default, purpose in (
        ("--max-tokens", defaults.max_tokens, "the most tokens that one build may spend"),
        ("--concurrency", defaults.concurrency, "the most requests in flight"),
        ("--group", defaults.group, f"records in one request, at most {LARGEST_GROUP}"),
        ("--reply-tokens", defaults.reply_tokens, "room for one record's answer"),
    ):
        kind = _group if flag == "--group" else _count
        add(flag, type=kind, default=default, metavar="N", help=f"{purpose} (default: {default:,})")
    add(
        "--effort",
        choices=("none", "minimal", "low", "medium", "high", "xhigh", "max"),
        help="how much the model reasons (default: the model's own)",
    )
    add(
        "--timeout",
        type=_seconds,
        default=defaults.timeout,
        metavar="SECONDS",
        help=f"how long to wait for one reply (default: {defaults.timeout:g})",
    )
    add(
        "--limit",
        type=_count,
        metavar="N",
        help="ask only about the N errors that users are likeliest to meet",
    )
    add(
        "--only",
        action="append",
        default=[],
        metavar="GLOB",
        help="ask only about errors in these files or folders; may be repeated",
    )
    add("--batch", action="store_true", help="use the Batch API: cheaper, and may take a day")


def add_dry_run_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("estimate").add_argument
    add("--dry-run", action="store_true", help="report what asking the model would cost, and send nothing")
    add("--json", action="store_true", help="give the estimate as JSON")
    add(
        "--prices",
        type=_price,
        nargs=2,
        metavar=("INPUT", "OUTPUT"),
        help="what a million prompt tokens and a million reply tokens cost",
    )


def model_settings(args: argparse.Namespace, profile: Profile) -> ModelSettings:
    model = (args.model or "").strip()
    if not model and profile.documented_by_default and os.environ.get("OPENAI_API_KEY", "").strip():
        model = DEFAULT_MODEL
    return ModelSettings(
        rewrite=bool((args.model or "").strip()),
        model=None if model.lower() in ("", "none") else model,
        max_tokens=args.max_tokens,
        concurrency=args.concurrency,
        group=args.group,
        reply_tokens=args.reply_tokens,
        effort=args.effort,
        timeout=args.timeout,
        limit=args.limit,
        only=tuple(args.only),
        batch=args.batch,
    )


def _count(text: str) -> int:
    digits = text.strip().replace(",", "").replace("_", "")
    if not digits.isdecimal() or int(digits) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(digits)


def _group(text: str) -> int:
    if (size := _count(text)) > LARGEST_GROUP:
        raise argparse.ArgumentTypeError(f"a request holds at most {LARGEST_GROUP} records")
    return size


def _price(text: str) -> float:
    try:
        amount = float(text)
    except ValueError:
        amount = math.nan
    if not 0 <= amount < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not an amount such as 0.25")
    return amount


def _seconds(text: str) -> float:
    if not (seconds := _price(text)):
        raise argparse.ArgumentTypeError("must be above 0")
    return seconds
