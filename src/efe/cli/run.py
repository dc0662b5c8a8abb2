"""`efe run` and `efe try`."""

import os
import shlex
import sys
from argparse import Namespace
from datetime import datetime
from pathlib import Path

from efe import agent as agents
from efe import catalogue, core_set, report, results
from efe.cli.output import emit
from efe.cli.results import emit_report
from efe.cli.tasks import chosen_test, require_sensors
from efe.errors import UsageError
from efe.gateway.ledger import Budget
from efe.gateway.usage import require_prices
from efe.terminal import say, table

_JOBS = Path("jobs")


def run(arguments: Namespace) -> int:
    a = arguments
    tasks = [task for task in catalogue.select(a.patterns) if a.patterns or a.all or task.core]
    if a.quick:
        if a.all:
            raise UsageError("--quick takes a part of the core set, so it does not go with --all")
        tasks = core_set.quick(tasks)
    own, budget = (a.agent_cmd, a.agent_setup, a.agent_dir, a.agent_env), Budget(a.max_tokens, a.max_trial_cost)
    agent = agents.choose(a.agent, a.model, a.effort, a.ak, *own, a.dry_run, a.allow_model, budget)
    require_prices(agent.providers, capped=bool(a.max_cost or a.max_trial_cost))
    wanted = [(task, setting) for task in tasks for setting in dict.fromkeys(a.setting or [task.default_setting])]
    offered = [(task, setting) for task, setting in wanted if setting in task.settings]
    require_sensors(a.ablations, [setting for _, setting in offered])
    tests = [(task, setting) for task, setting in offered if agent.can_sit(task)]
    if len(offered) < len(wanted):
        say(f"Skipping {len(wanted) - len(offered)} tests: their tasks lack the setting.")
    if len(tests) < len(offered):
        say(f"Skipping {len(offered) - len(tests)} tests: their tasks have no solution for `{agent.harness}` to run.")
    if not tests:
        raise UsageError("no test is left to run; `efe list --json` shows what each task has")

    from efe import forecast, jobs
    from efe.sandbox import container

    conditions = [*sorted(set(a.ablations)), a.minutes and f"{a.minutes:g}min", a.seed == "random" and a.seed]
    conditions += [word for word in container.isolation().split() if word not in ("local", "with")]
    folder = a.output or _JOBS / "-".join([agent.slug, *filter(None, conditions)])
    seeds = a.seeds or [jobs.random_seed(folder) if a.seed == "random" else a.seed]
    instances = [(task, task.test(setting, seed, a.minutes, a.ablations)) for task, setting in tests for seed in seeds]
    planned = jobs.plan(instances, a.attempts)
    if a.dry_run:
        trials = [results.blank(item.slot, item.test.digest, agent.label) | {"path": None} for item in planned]
        listed = table(["task", "setting", "seed", "attempt"], [item.slot for item in planned])
        found = forecast.of(planned, agent, folder)
        again = (word for word in sys.argv[1:] if word != "--dry-run")
        emit(a, {"trials": trials, **found}, lambda: f"{listed}\n\n{forecast.text(found, agent, folder)}", *again)
        return 0
    job = jobs.run(folder, agent, planned, a.at_once, a.minutes, a.max_cost, a.ablations, a.ray)
    return emit_report(a, [job], again=sys.argv[1:])


def attempt(arguments: Namespace) -> int:
    from efe import jobs

    task, test = chosen_test(arguments, arguments.minutes)
    if arguments.workspace and not arguments.workspace.exists():
        arguments.workspace.mkdir(parents=True)
    workspace = arguments.workspace and agents.shareable("--workspace", arguments.workspace)
    command = shlex.join(arguments.command) or "bash --norc"
    agent = agents.Agent("try", "", command=command, interactive=True, workspace=workspace)
    folder = arguments.output or _JOBS / f"try-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}"
    earlier = results.read(folder / results.JOB_FILE)["plan"] if (folder / results.JOB_FILE).exists() else []
    if not arguments.command:
        say("You are in the agent's sandbox. Start with `cat instruction.md`; `exit` has the attempt graded.")
    planned = [jobs.Planned(task, test, len(earlier) + 1)]
    job = jobs.run(folder, agent, planned, 1, arguments.minutes, ablations=arguments.ablations)
    trial = job.trials[-1]
    if arguments.json:
        print()  # The command may have left a line open.
    then = ["replay", trial["path"], "--video", "try.mp4"] if trial["status"] in results.GRADED else ["doctor"]
    emit(arguments, report.public(trial), lambda: f"{trial['status']} ({trial['end_reason']})", *then)
    return int(trial["status"] not in results.GRADED)
