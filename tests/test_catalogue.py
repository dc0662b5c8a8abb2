"""What is said of the tasks is true. `.ci/checks.py` checks more of them."""

import asyncio
from datetime import date

import pytest
from conftest import SOURCE

from efe import catalogue, dev, pages

SUITES = catalogue.suites()


@pytest.mark.parametrize("suite", [pytest.param(name, marks=pytest.mark.suite(name)) for name in SUITES])
def test_the_index_is_true(suite):
    built = asyncio.run(dev.index_text(SUITES[suite]))
    assert (catalogue.INDEX / f"{suite}.json").read_text() == built, f"run `python -m efe.dev index {suite}`"


def test_the_task_of_the_day_passes_its_checks(efe):
    tasks = SUITES["metaworld"].tasks
    (result,) = efe.json("check", tasks[date.today().toordinal() % len(tasks)].id, status=None)
    assert result["ok"], result


def test_all_of_meta_world_is_listed_with_references(efe):
    listed = efe.json("list", "metaworld")
    assert len(listed) == 50 and all(task["has_reference"] and task["stages"] for task in listed)


@pytest.mark.parametrize("name", [name for name, suite in SUITES.items() if suite.is_on_kit and suite.tasks])
def test_a_suites_page_is_the_catalogues(name):
    suite, docs = catalogue.suites()[name], SOURCE.parent / "docs/suites"
    assert (docs / f"{name}.md").read_text() == pages.text(suite)
    assert {path.stem for path in (docs / name).glob("*.jpg")} == {task.family for task in suite.tasks}


def test_the_readme_has_the_catalogues_counts():
    assert pages.counts() in (SOURCE.parent / "README.md").read_text(), "run `python -m efe.dev pages`"


def test_the_core_set_is_proven_and_a_quick_run_is_a_part_of_it(efe):
    core = {task["id"]: task for task in efe.json("list") if task["core"]}
    assert 150 <= len(core) <= 250 and all(task["has_reference"] for task in core.values())
    quick = efe.json("run", "--quick", "-a", "nop", "--dry-run")
    assert len({trial["task"] for trial in quick["trials"]} & core.keys()) == quick["to_run"] == 20
