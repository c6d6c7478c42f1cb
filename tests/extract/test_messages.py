from dataclasses import replace

import pytest

from raisebook.profiles import profile_for
from tests.extract.catalogue import fits, function, gathered, messages, only

ONE_FUNCTION = {
    "adjacent literals": ("""raise E("one " 'two\\n' r"\\d")""", ["one two\n\\d"]),
    "f-string as written": (
        'raise E(f"{a=} {b!r:>{c}} {{x}} {a.shape[0]}")',
        ["{a=} {b!r:>{c}} {x} {a.shape[0]}"],
    ),
    "percent": ('raise E("got %s and %5.2f%%" % (a, b))', ["got {a} and {b}%"]),
    "percent by name": ('raise E("got %(n)s" % {"n": a})', ["got {a}"]),
    "percent over a tuple variable": ('raise E("got %s, %s" % a)', ["got {a[0]}, {a[1]}"]),
    "format": ('raise E("{1} {0!r} {k.size}".format(a, b, k=c))', ["{b} {a!r} {c.size}"]),
    "bound format": (
        'say = "Output {} is wrong".format\nraise E(say(f"of {a}"))',
        ["Output of {a} is wrong"],
    ),
    "a sum is one value": ('say = "Got {} rows".format\nraise E(say(len(a) + 1))', ["Got {len(a) + 1} rows"]),
    "concatenation": ('raise E("got " + str(a) + "!")', ["got {str(a)}!"]),
    "the latest assignment": ('m = "old"\nm = "new {}"\nraise E(m.format(a))', ["new {a}"]),
    "appended if": ('m = "base"\nif a:\n    m += " more"\nraise E(m)', ["base", "base more"]),
    "one text a branch": (
        'if a:\n    m = "first"\nelif b:\n    m = "second"\nelse:\n    return\nraise E(m)',
        ["first", "second"],
    ),
    "one condition taken one way": (
        'raise E(("in" if a else "out") + " of " + ("here" if a else "there"))',
        ["in of here", "out of there"],
    ),
    "a short choice stays a value": (
        'k = "row" if a else "column"\nraise E(f"No such {k} here")',
        ["No such {k} here"],
    ),
    "joined list": (
        'p = ["one"]\np.append(f"two {a}")\nif b:\n    p += ["three"]\nraise E("; ".join(p))',
        ["one; two {a}", "one; two {a}; three"],
    ),
    "a list that a callee may fill": (
        'p = ["Problems were found:"]\na(p)\nraise E("".join(p))',
        ["Problems were found:{p}"],
    ),
    "text from a loop": (
        'p = []\nfor i in a:\n    p.append(f"item {i} is out of range")\nraise E(", ".join(p))',
        ["item {i} is out of range{p}"],
    ),
    "made earlier": ('error = E("made first")\nif a:\n    raise error.with_traceback(b)', ["made first"]),
    "walrus": ('if m := ("too big" if a else None):\n    raise E(m)', ["too big"]),
    "stripped and cut": ('raise E("  padded;; \\n".strip()[:-2])', ["padded"]),
    "reassigned in a loop": ('m = "first"\nfor i in a:\n    if i:\n        raise E(m)\n    m = b', ["{m}"]),
    "assigned by an inner function": (
        'm = "first"\ndef g():\n    nonlocal m\n    m = a\ng()\nraise E(m)',
        ["{m}"],
    ),
    "read by an inner function": (
        'm = "one"\nif a:\n    m += " two"\ndef g():\n    raise E(m)',
        ["one", "one two"],
    ),
    "changed after an inner function": ('m = "one"\ndef g():\n    raise E(m)\nm = "two"', ["{m}"]),
    "translated": ('raise E(_("bad value %s") % a)', ["bad value {a}"]),
    "singular or plural": ('raise E(ngettext("one row", "some rows", a))', ["one row", "some rows"]),
    "stopped anywhere in a try": (
        's = "it had not begun"\ntry:\n  s = "it was reading"\n  a()\n  s = "it was closing"\nexcept:\n'
        "  raise E(s)",
        ["it had not begun", "it was closing", "it was reading"],
    ),
    "a condition and its opposite": (
        'm = "x"\nif a:\n  m += "y"\nif not a:\n  m += "z"\nraise E(m)',
        ["xy", "xz"],
    ),
    "a list that is rearranged": (
        'p = ["one", "two"]\np.insert(0, a)\nraise E(" ".join(p))',
        ['{" ".join(p)}'],
    ),
    "no message": ("raise NotImplementedError", ["NotImplementedError raised in f"]),
    "assert with text": ('assert a, f"needs {a}"\nassert b, b\nassert c', ["needs {a}"]),
}


@pytest.mark.parametrize(("body", "expected"), ONE_FUNCTION.values(), ids=ONE_FUNCTION)
def test_templates_within_a_function(body, expected):
    assert messages(function(body.replace("E(", "ValueError("))) == expected


@pytest.mark.parametrize(
    ("body", "pattern"),
    [
        ('raise ValueError(f"a-b (c) [{a}] 1+1? #x")', r"a-b \(c\) \[(.+?)\] 1\+1\? #x"),
        ('s = "s" if a else ""\nraise ValueError(f"Bad operand{s} given")', "Bad operand(.*?) given"),
        ("""raise ValueError(f"Unknown names: {', '.join(a)}")""", "Unknown names: (.*?)"),
        ('at = a and f" at {a}"\nraise ValueError(f"Bad operand given{at}")', "Bad operand given(.*?)"),
        ('def g(s):\n    raise ValueError(f"Bad block{s} size")\ng("")', "Bad block(.*?) size"),
        ("raise ValueError()", "^$"),
    ],
)
def test_patterns(body, pattern):
    assert only(function(body)).pattern == pattern


def test_constants_and_factories_in_other_files():
    error = only(
        {
            "lib/words.py": 'HINT = "Try a smaller one."\n',
            "lib/make.py": """
                from .words import HINT
                def too_big(what, size, detail=None):
                    text = f"{what} of size {size} is too big. " + HINT
                    if detail:
                        text += detail
                    return OverflowError(text)
            """,
            "lib/core.py": 'import lib.make as m\ndef f(x):\n    raise m.too_big("grid", size=len(x))\n',
        }
    )
    assert error.message == "grid of size {len(x)} is too big. Try a smaller one."
    assert (error.error_class, error.path, error.line) == ("OverflowError", "lib/core.py", 3)


def test_constructors_compose_the_text_and_aliases_resolve():
    error = only(
        {
            "lib/errors.py": '''
                class _Linked:
                    page = "https://lib.example/errors"
                    def __init__(self, message):
                        super().__init__(f"{message}\\nSee {self.page}#{type(self).__name__}")
                class Base(_Linked, TypeError): ...
                class Frozen(Base):
                    """A frozen grid was changed."""
                    def __init__(self, grid):
                        Base.__init__(self, f"Cannot change {grid.name}")
            ''',
            "lib/core.py": "from lib.errors import Frozen as Cold\ndef f(g):\n    raise Cold(g)\n",
        }
    )
    assert error.message == "Cannot change {grid.name}\nSee https://lib.example/errors#Frozen"
    assert error.evidence["classPath"] == "lib.errors.Frozen"
    assert error.evidence["classBases"] == ["Base", "_Linked", "TypeError", "Exception", "BaseException"]
    assert error.evidence["upstream"]["classDoc"] == "A frozen grid was changed."
    assert error.evidence["upstream"]["links"] == ["https://lib.example/errors#Frozen"]


def test_a_class_that_prints_itself():
    source = """
        class Clash(Exception):
            def __init__(self, left, right):
                self.left = left
            def __str__(self):
                return f"{self.left} is taken"
        def f(name):
            raise Clash(name, right=1)
    """
    assert messages(source) == ["{self.left} is taken"]


PROGRAMS = {
    "factory": "class Gone(Exception): ...\ndef make(x): return Gone(f'it lacks {x}')\n"
    "def f(): raise make(id(f))",
    "class method": "class A(Exception):\n @classmethod\n def of(cls, x): return cls(f'bad one {x}')\n"
    "class B(A): ...\ndef f(): raise B.of(id(f))",
    "args set": "class A(Exception):\n def __init__(self, m): self.args = (f'note: {m}',)\n"
    "def f(): raise A('bad')",
    "post init": "import dataclasses\n@dataclasses.dataclass\nclass A(Exception):\n key: str\n"
    " def __post_init__(self): super().__init__(f'no key {self.key}')\ndef f(): raise A('a b')",
    "printed by its base": "class A(Exception):\n def __str__(self): return 'note: ' + super().__str__()\n"
    "def f(): raise A('bad')",
    "printed from args": "class A(Exception):\n def __str__(self): return f'note: {self.args[0]}'\n"
    "def f(): raise A('bad')",
    "hidden mixin": "class M:\n def __str__(self): return 'not this'\nclass A(ValueError, M): ...\n"
    "def f(): raise A('bad')",
    "errno": "def f(): raise FileNotFoundError(2, 'no such grid')",
    "a single word": "def check(m): raise ValueError(m)\ndef f(): check('overflow')\n"
    "def g(): check('two words')",
    "defined twice": "if True:\n def why(): return 'the first'\nelse:\n def why(): return 'the second'\n"
    "def f(): raise ValueError(why())",
    "assigned from outside": "class C: mode = 'strict'\nC.mode = 'lax'\n"
    "def f(): raise ValueError(f'bad in {C.mode}')",
}


@pytest.mark.parametrize("source", PROGRAMS.values(), ids=PROGRAMS)
def test_the_record_is_what_python_raises(source):
    namespace = {"__name__": __name__}
    exec(source, namespace)
    with pytest.raises(Exception) as raised:
        namespace["f"]()
    named = [error for error in gathered(source).errors if error.error_class == raised.typename]
    assert fits([error for error in named if error.pattern != "(.+?)"], str(raised.value))


def test_a_check_helper_gives_a_record_for_each_text():
    errors = gathered(
        {
            "lib/check.py": """
                def require(ok, text):
                    if not ok:
                        raise ValueError(text)
                def require_positive(n, text):
                    require(n > 0, text)
            """,
            "lib/core.py": """
                from lib.check import require, require_positive
                def f(rows, step):
                    require(rows == 2, f"Expected two rows, not {rows}")
                    require_positive(step, text="The step must be positive")
            """,
        }
    ).errors
    assert [(error.path, error.line, error.message) for error in errors] == [
        ("lib/core.py", 4, "Expected two rows, not {rows}"),
        ("lib/core.py", 5, "The step must be positive"),
    ]
    written, raised = errors[0].evidence["sites"]
    assert (written["trigger"], written["passesOn"]) == (["not (rows == 2)"], False)
    assert (raised["filePath"], raised["lineNumber"], raised["passesOn"]) == ("lib/check.py", 4, True)


def test_exceptions_that_a_generator_prepares():
    source = """
        def _faults(tree):
            if not tree:
                yield lambda name: ValueError(f"{name} has no leaves at all")
        def f(tree):
            fault, *_ = list(_faults(tree))
            raise fault("the input tree")
    """
    assert messages(source) == ["the input tree has no leaves at all"]


def test_a_reason_returned_beside_a_verdict():
    source = """
        def _check(n):
            if n < 0:
                return False, "the count is negative"
            return True, None
        def f(n):
            ok, reason = _check(n)
            if not ok:
                raise ValueError(reason)
    """
    assert messages(source) == ["the count is negative"]


def test_a_table_row_is_where_its_text_is_written():
    errors = gathered(
        'TEXTS = {\n"a": "Too few rows",\n"b": "Too many rows",\n}\nraise ValueError(TEXTS["b"])\n'
    ).errors
    assert [(error.message, error.line) for error in errors] == [("Too many rows", 3)]


def test_a_method_that_a_subclass_overrides_is_not_followed():
    source = """
        class A:
            def why(self): return "the first of two reasons"
            def f(self): raise ValueError(f"Refused because {self.why()}")
        class B(A):
            def why(self): return "the second of two reasons"
    """
    assert messages(source) == ["Refused because {self.why()}"]


def test_warnings():
    error = only(
        'from warnings import warn as say\ndef f(a):\n    say(f"{a} is slow", category=FutureWarning)\n'
    )
    assert (error.message, error.error_class, error.severity) == ("{a} is slow", "FutureWarning", "warning")


def test_logged_warnings():
    error = only(
        'import logging\nlog = logging.getLogger()\nlog.warning("No %s found", a)\nlog.info("A b")\n'
    )
    assert (error.message, error.error_class, error.error_type) == ("No {a} found", None, "console")


def test_deprecation_tables():
    profile = replace(
        profile_for("acme/lib"), deprecation_table="_old", deprecation_reader="lib.aging.reader"
    )
    files = {
        "lib/aging.py": """
            def reader(table):
                def read(name):
                    text, value = table[name]
                    raise AttributeError(text)
                return read
        """,
        "lib/core.py": '_old = {\n"gone": ("gone is gone", None),\n"aged": ("aged is old", len),\n}',
    }
    gone, aged = gathered(files, profile).errors
    assert (gone.line, gone.error_class, aged.error_class) == (2, "AttributeError", "DeprecationWarning")
    assert [site["filePath"] for site in gone.evidence["sites"]] == ["lib/core.py", "lib/aging.py"]


def test_one_record_covers_the_statements_with_one_message():
    error = only(function('if a:\n    raise ValueError("same")\nif b:\n    raise ValueError("same")'))
    assert [site["lineNumber"] for site in error.evidence["sites"]] == [3, 5]


def test_every_other_raise_is_skipped_with_its_reason():
    found = gathered(
        function("try:\n    a()\nexcept OSError as e:\n    if b:\n        raise\n    raise e\nraise c.last")
    )
    assert found.errors == []
    assert [(row["lineNumber"], row["reason"].split()[0]) for row in found.skipped] == [
        (6, "re-raises"),
        (7, "re-raises"),
        (8, "raises"),
    ]
