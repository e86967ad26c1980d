"""The leaderboard: every clock on each set's people, none of whom trained it here."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from bioclocks.evaluation import leaderboard
from bioclocks.evaluation.analysis import Analysis
from bioclocks.evaluation.leaderboard import ENOUGH, NEARLY_ALL
from bioclocks.evaluation.rounds import Judges, Round
from bioclocks.study.catalogue.context import Context
from bioclocks.study.catalogue.labels import labels
from bioclocks.study.catalogue.spec import Item, Panel, facets, forest
from bioclocks.study.catalogue.wording import listed
from bioclocks.study.leaderboard import Contest, Leaderboard

SECTION = "leaderboard"
_PAIRED = (
    "Harrell's C of each biological age minus that of the set's baseline clock, in the same people, with a "
    "paired 95% interval. Over several splits, counts, estimates and limits are means."
)
_WHO = (
    f"Clocks that score at least {NEARLY_ALL:.0%} of a set are all judged on the people whom they and the "
    "baseline all score. A clock that scores fewer is compared with the baseline on just those whom it "
    f"scores. One that scores under {ENOUGH:.0%} is listed, but not judged."
)
_ONLY_IN_CSV = ["title", "entry", "added_over_*", "c_over_age", "outcome", "cohort"]


def items(c: Context) -> Iterator[Item]:
    board = Leaderboard(c.plan)
    judges = [one for contest in board.contests for one in _judges(c, board, contest)]

    def ask(function: Callable[..., pd.DataFrame], **arguments: Any) -> Analysis:
        return c.ask(function, judges, outcomes=[c.outcome], together=True, **arguments)

    each_split = ask(leaderboard.standings, at=c.at)
    titles = {name: clock.title for name, clock in c.plan.clocks.items()}
    means = replace(each_split, finish=partial(leaderboard.over_splits, titles=titles))
    skipped = [
        c.ask(leaderboard.standings, [], otherwise=f"{needs}, for the set '{label}'")
        for label, needs in board.skipped.items()
    ]
    sets = " ".join(_described(c, board, contest) for contest in board.contests)
    drawing = forest(
        "Harrell's C minus the baseline's",
        x="entry",
        y="c_over_baseline",
        reference=0,
        text="{n:,.0f} people, {events:,.0f} events, against {baseline}",
    )
    panel = Panel("Paired difference in C", means, drawing | facets(col=["set"], wrap=1, own_order=True))
    caption = f"{_PAIRED} Each set has its own scale. {sets}"
    yield Item("figure_1", "Every clock against the baseline", caption, [panel], same_as="table_1")
    caption = (
        f"{_PAIRED} {_WHO} The gain ratio is how much a clock improves on the C of age alone, divided by "
        "how much the baseline does. C added is how much the clock improves a Cox model of age and sex, "
        "cross-fitted among the set's people, and does not depend on the clock's scale. Inputs counts the "
        "clock's markers, without age and sex."
    )
    yield Item("table_1", "Leaderboard", caption, [means, *skipped], hidden=_ONLY_IN_CSV)
    caption = f"{_WHO} Each row is a step that excludes people. {sets}"
    yield Item("table_2", "Who was judged", caption, [ask(leaderboard.flow, thin=True)])
    if repeated := [one for one in each_split.requests if one.keys["split"].startswith("seed")]:
        caption = "The rows of table 1, before their means are taken. The splits' people overlap."
        analysis = replace(each_split, requests=repeated)
        yield Item("table_3", "Each split", caption, [analysis], hidden=[*_ONLY_IN_CSV, "added"])


def _judges(c: Context, board: Leaderboard, contest: Contest) -> Iterator[Judges]:
    usual, entrants = c.people(contest.cohort, *contest.basis), contest.entrants
    rounds: list[Round | None] = [*contest.rounds] or [None]
    for round_ in rounds:
        yield Judges(
            contest.cohort,
            usual.clocks,
            rows="everyone",
            name=contest.label,
            clamped=usual.clamped,
            simulated=usual.simulated,
            basis=contest.basis,
            variables=contest.variables,
            include=contest.include,
            arguments={"entrants": entrants},
            keys={
                "baseline": entrants.titles.get(entrants.baseline, "Age"),
                "split": f"seed {round_.seed}" if round_ and contest.spec.seeds > 1 else "one",
            },
            stored_as={clock: board.stored_name(round_, clock) for clock in usual.clocks},
            round=round_ if contest.cohort == board.home else None,
            supplied=[clock for clock in usual.clocks if c.plan.clocks[clock].origin == "column"],
        )


def _described(c: Context, board: Leaderboard, contest: Contest) -> str:
    names, spec = labels(c.plan), contest.spec
    met = f" with {_quoted(spec.include)}" * bool(spec.include)
    judged = f"the people of {names[contest.cohort]}{met}"
    if not board.home:
        return f"{contest.label}: {judged}."
    trained = f"the training side of {names[board.home]}"
    if spec.train:
        trained = f"the people of {names[board.home]} with {_quoted(spec.train)}"
    elif spec.seeds > 1:
        trained += f", in each of {spec.seeds} seeded splits"
    elif (
        contest.cohort != board.home
        and c.study.gold
        and (c.study.gold.train_on == "all" or c.study.split.folds)
    ):
        trained = f"all of {names[board.home]}"
    if contest.cohort == board.home:
        judged = f"the rest{met}"
    return f"{contest.label}: trained on {trained}, and judged on {judged}."


def _quoted(conditions: list[str]) -> str:
    return listed(f"'{text}'" for text in conditions)
