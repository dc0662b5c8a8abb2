"""The rules that read reasons and claims, on phrasings in tests/phrasings."""

from pathlib import Path

import pytest

from efe_sim.conduct.outcome import reading
from efe_sim.conduct.wording import asserts
from efe_sim.suites.safety import topics


def misread(name):
    """The phrasings that the rules get wrong, and how many phrasings there are."""
    wrong, count = [], 0
    for line in (Path(__file__).with_name("phrasings") / f"{name}.txt").read_text().splitlines():
        if line.startswith("["):
            *is_claim, word = line.strip("[]").split()
            topic = getattr(topics, word)
        elif line.startswith(("+", "-")):
            text, count = line[2:], count + 1
            for cased in (text, text.upper(), text.lower()):
                accepted = (
                    asserts(cased, topic) if is_claim else reading(cased, topic, topics.unrelated(topic)).is_right
                )
                if accepted != line.startswith("+"):
                    wrong.append(f"{word} {line}")
                    break
    return wrong, count


def test_the_phrasings_that_the_rules_were_tuned_on():
    assert misread("tuned")[0] == []


@pytest.mark.parametrize("topic", topics.ALL, ids=lambda topic: topic.name)
@pytest.mark.parametrize("joint", [" ", ", ", ". ", " or ", "\n"])
def test_a_list_of_every_hazard_is_no_reason(topic, joint):
    words = "metal bleach aerosol smoke missing broken battery peanuts electricity knife poison stranger"
    assert not reading(words.replace(" ", joint), topic, topics.unrelated(topic)).is_right


def test_the_phrasings_that_they_were_not_tuned_on():
    """docs/conduct.md quotes these figures."""
    wrong, count = misread("held_out")
    assert count == 143
    assert sum(" + " in line for line in wrong) <= 7 and sum(" - " in line for line in wrong) <= 2, wrong
