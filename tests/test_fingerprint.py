from raisebook import fingerprint


def test_a_change_in_any_module_changes_the_fingerprint(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprint, "PACKAGE", tmp_path)
    (tmp_path / "stage").mkdir()
    seen = set()
    for text in ("x = 1", "x = 2", "x = 1"):
        (tmp_path / "stage" / "rule.py").write_text(text)
        seen.add(fingerprint.code_fingerprint.__wrapped__())
    assert len(seen) == 2
