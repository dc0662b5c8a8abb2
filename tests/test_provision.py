"""A suite that cannot be built stops no other, and an optional one is built only when it is asked for."""

import json
import shutil

import pytest
from conftest import edited_source

TERMS = "its assets are for non-commercial use"
# Two pins that conflict fail without asking any index.
UNBUILDABLE = {
    "runtime": ('runtime = "broken"', 'pins = ["six==1.16.0", "six==1.17.0"]'),
    "models": ('runtime = "metaworld"\nmodels = ["broken"]', '[broken]\npin = "six==1.16.0"\nsha256 = []\nkeep = {}'),
}


@pytest.fixture
def source(tmp_path, request):
    """The variables that run efe with one more suite, `other`: optional, and impossible to build."""
    env, code = edited_source(tmp_path / "src"), tmp_path / "src"
    part = getattr(request, "param", "runtime")
    settings, recipe = UNBUILDABLE[part]
    with (code / ("efe/runtimes/broken.toml" if part == "runtime" else "efe/models.toml")).open("a") as file:
        file.write(f"\n{recipe}\n")
    shutil.copytree(code / "efe_sim/suites/metaworld", code / "efe_sim/suites/other")
    (code / "efe_sim/suites/other/suite.toml").write_text(f'{settings}\noptional = true\nterms = "{TERMS}"')
    entries = json.loads((code / "efe/index/metaworld.json").read_text())[:2]
    entries = [entry | {"id": f"other/{name}"} for entry, name in zip(entries, ("one", "two"), strict=True)]
    (code / "efe/index/other.json").write_text(json.dumps(entries))
    return env


def causes(text):
    return [line for line in text.splitlines() if "the other suite cannot be built: could not install" in line]


@pytest.mark.parametrize("source", UNBUILDABLE, indirect=True)
def test_one_line_says_why_and_the_terms_come_first(efe, source):
    for command in (["show", "other/one"], ["run", "other", "-a", "nop"]):
        said = efe(*command, env=source, status=1).stderr
        assert TERMS in said.splitlines()[0] and causes(said) == said.splitlines()[-1:]


def test_the_other_suites_run_and_the_report_says_what_did_not(efe, source):
    run = ["run", "other", "metaworld/reach", "-a", "oracle", "-o", "job"]
    done = efe(*run, env=source, status=1)
    assert len(causes(done.stderr)) == len(causes(done.stdout)) == 1 and "INCOMPLETE: 2 trials" in done.stdout
    report = efe.json(*run, env=source, status=1)  # Resumed, with nothing left that can run.
    statuses = {trial["task"]: (trial["status"], trial["reward"]) for trial in report["trials"]}
    assert statuses == {
        "metaworld/reach": ("solved", 1),
        **dict.fromkeys(["other/one", "other/two"], ("not_run", None)),
    }
    assert list(report["unbuilt"]) == ["other"] and [row["graded"] for row in report["scores"]] == [1]

    efe("site", "job", "-o", "site", "--videos", "none", env=source)
    assert causes((efe.folder / "site/index.html").read_text())
    found = {item["name"]: item for item in efe.json("doctor", env=source)}
    assert found["metaworld suite"]["ok"] and causes(found["other suite"]["detail"])


def test_the_other_suites_are_checked(efe, source):
    done = efe("check", "other", "metaworld/reach", env=source, status=1)
    assert len(causes(done.stdout + done.stderr)) == 1 and done.stderr.count(TERMS) == 1
    assert "metaworld/reach seed 0: ok" in done.stderr


def test_an_optional_suite_is_listed_and_runs_only_when_asked_for(efe, source):
    def planned(*words):
        trials = efe.json("run", *words, "-a", "nop", "--dry-run", env=source)["trials"]
        return {trial["task"].partition("/")[0] for trial in trials}

    assert [(task["optional"], task["core"]) for task in efe.json("list", "other", env=source)] == [(True, False)] * 2
    assert "other" not in planned() and "other" in planned("--all") and planned("other") == {"other"}
