"""The text that an exception's own class, or an Enum, makes. Python runs each case to say what is right."""

import re
import textwrap

import pytest

from tests.extract.catalogue import gathered, only

FORWARDS = """
class Failure(Exception):
    def __init__(self, *args, status=1, **kwargs):
        self.status = status
        super().__init__(*args, **kwargs)
"""
PREFIXES = """
class Base(Exception):
    def __init__(self, stage, text, *, unit="m"):
        super().__init__(f"[{stage}] {text} ({unit})")
class Failure(Base):
    def __init__(self, *args, **kwargs):
        super().__init__("load", *args, **kwargs)
"""
THROUGH_METHODS = """
class Numbered:
    number = None
    def __init__(self, *args, **options):
        number = options.pop("number", None)
        if number is not None:
            self.number = number
        super().__init__(*args, **options)
class Failure(Numbered, Exception):
    def _body(self):
        if len(self.args) != 1:
            return str(self.args)
        first = self.args[0]
        return first.decode() if isinstance(first, bytes) else str(first)
    def __str__(self):
        body = self._body()
        if self.number:
            body = "%s, see the manual under %s" % (body, self.number)
        return body
class Known(Failure):
    number = "K7"
"""
MIXIN = """
class Keeps:
    def __init__(self, text, topic=None):
        self.text = text
        self.topic = topic
class Shows(Keeps):
    @property
    def footer(self):
        return "" if self.topic is None else f" [{self.topic}]"
    def __str__(self):
        return self.text + self.footer
class Failure(Shows, TypeError): ...
class Later(Failure):
    def __init__(self, text):
        super().__init__(text)
        self.topic = "late"
        self.text = self.text + "!"
        self.text += "?"
"""
SUPER = """
class Base(Exception):
    def __str__(self):
        return "base: " + super().__str__()
class Failure(Base):
    def __str__(self):
        return Base.__str__(self) + " (again)"
"""
LINKS = """
class Failure(Exception):
    def __init__(self, text):
        page = "https://kit.example/errors"
        if page not in text:
            text = f"{text} <{page}#{self.__class__.__name__}>"
        super().__init__(text)
"""


def run(definitions, raised):
    source = f"{textwrap.dedent(definitions)}\ndef f(n):\n    if n:\n        raise {raised}\n"
    namespace = {}
    exec(source, namespace)
    with pytest.raises(Exception) as caught:
        namespace["f"](17)
    return source, str(caught.value)


@pytest.mark.parametrize(
    ("classes", "raised"),
    [
        (FORWARDS, "Failure(f'no room for {n}', status=2)"),
        (PREFIXES, "Failure(f'no room for {n}')"),
        (PREFIXES, "Failure(unit='km', text=f'no room for {n}')"),
        (THROUGH_METHODS, "Failure('no room for %d' % n)"),
        (THROUGH_METHODS, "Failure(f'bad {n}', number='A1')"),
        (THROUGH_METHODS, "Known('no room at all')"),
        (MIXIN, "Failure(f'no room for {n}')"),
        (MIXIN, "Failure(f'no room for {n}', topic='space')"),
        (MIXIN, "Later(f'no room for {n}')"),
        (SUPER, "Failure(f'no room for {n}')"),
        (LINKS, "Failure(f'no room for {n}')"),
    ],
    ids=lambda text: text if "\n" not in text else "",
)
def test_one_record_says_what_python_prints(classes, raised):
    source, printed = run(classes, raised)
    error = only(source)
    assert error.message == printed.replace("17", "{n}")
    assert error.evidence["sites"][0]["guards"] == ["n"]


def test_an_undecided_test_in_the_class_is_no_condition_of_the_raise():
    classes = """
    class Failure(Exception):
        def __init__(self, text, size):
            if size > 100:
                text += ", which is far too many"
            super().__init__(text)
    """
    source, _ = run(classes, "Failure('the rows do not fit' if n < 5 else 'the columns do not fit', n)")
    found = {error.message: error.evidence["sites"][0]["guards"] for error in gathered(source).errors}
    assert len(found) == 4
    assert found["the rows do not fit, which is far too many"] == ["n", "n < 5"]


def test_the_given_text_stands_in_for_a_str_that_cannot_be_followed():
    classes = """
    class Failure(Exception):
        def __init__(self, text, values):
            self.lines = [text % values]
        def __str__(self):
            return repr(self.lines)
    """
    source, printed = run(classes, "Failure('there is no room for %(count)d rows', {'count': n})")
    assert only(source).message == "there is no room for {count} rows"
    assert re.search(only(source).pattern, printed)


USES = ["f'in {M}'", "f'in {M!r}'", "f'in {M!s}'", "f'in {M.name}'", "f'in {M.value}'", "M"]
USES += ["'in %s' % M", "'in %r' % M", "'in {!r}'.format(M)", "'in ' + str(M)", "'in ' + repr(M)"]


@pytest.mark.parametrize(
    ("bases", "body"),
    [
        ("enum.Enum", "FAST = 'fast'"),
        ("str, enum.Enum", "FAST = 'fast'"),
        ("str, enum.Enum", "QUICK = 'fast'\n    FAST = 'fast'"),
        ("enum.StrEnum", "FAST = 'fast'"),
        ("enum.StrEnum", "FAST = enum.auto()"),
        ("enum.IntEnum", "FAST = 3"),
        ("int, enum.Enum", "FAST = 3"),
        ("enum.Flag", "FAST = 4"),
    ],
)
def test_enum_members_are_spelled_as_python_prints_them(bases, body):
    for use in USES + ["'in ' + M", "', '.join(['a', M])"] * ("str" in bases.lower()):
        classes = f"import enum\nclass Mode({bases}):\n    {body}"
        source, printed = run(classes, f"ValueError({use.replace('M', 'Mode.FAST')})")
        assert only(source).message == printed, use


@pytest.mark.parametrize(
    "body",
    ["FAST = 'fast'\n    def __str__(self): return self.value.upper()", "SLOW = 'slow'\n    FAST = SLOW"],
)
def test_a_member_that_prints_in_its_own_way_is_a_placeholder(body):
    source, _ = run(f"import enum\nclass Mode(str, enum.Enum):\n    {body}", "ValueError(f'in {Mode.FAST}')")
    assert only(source).message == "in {Mode.FAST}"


def test_an_attribute_that_starts_as_a_member_is_not_taken_for_it():
    source = """
    import enum
    class Mode(enum.Enum):
        FAST = 1
    class Job:
        mode = Mode.FAST
        def run(self):
            raise ValueError(f"cannot run in {self.mode!r} or {Job.mode}")
    """
    assert only(source).message == "cannot run in {self.mode!r} or {Job.mode}"


def test_a_parameter_that_the_constructor_replaces_does_not_decide_its_later_tests():
    classes = """
    class Failure(Exception):
        def __init__(self, hint=None):
            if hint is None:
                hint = "try a smaller grid"
            if hint:
                super().__init__("there is no room: " + hint)
    """
    source, printed = run(classes, "Failure()")
    assert only(source).message == printed
