"""Dates, times and timestamps, held as seconds since 1970 until they are written."""

import numpy as np
import polars as pl

from training.business.draws import Column, Draws
from training.fakes import CLOCKS, DAY_FIRST, MONTH_FIRST, PERIODS, STAMPS, YEAR_FIRST

DAY = 86_400


def date_format(draws: Draws) -> str:
    if draws.locale in ("zh_CN", "ja_JP"):
        return draws.pick(("%Y年%-m月%-d日", "%Y年%m月%d日", "%Y/%-m/%-d", "%Y-%m-%d"))
    if draws.chance(0.4):
        return draws.pick(YEAR_FIRST)
    return draws.pick(DAY_FIRST if draws.day_first else MONTH_FIRST)


def stamp_format(draws: Draws) -> str:
    return (
        draws.pick(STAMPS) if draws.chance(0.35) else f"{date_format(draws)} {draws.pick(CLOCKS)}"
    )


def write_moments(seconds: np.ndarray, layout: str) -> np.ndarray:
    instants = pl.Series(seconds.astype(np.int64) * 1000).cast(pl.Datetime("ms"))
    return instants.dt.strftime(layout).to_numpy()


def moments(draws: Draws, count: int) -> np.ndarray:
    span = draws.scale(10, 15_000)
    ages = (
        draws.rng.uniform(0, span, count)
        if draws.chance(0.7)
        else draws.rng.exponential(span / 6, count)
    )
    days = draws.between(16_000, 20_800) - ages.astype(int)
    if draws.chance(0.2):
        days -= np.maximum((days + 3) % 7 - 4, 0)  # weekdays only
    hours = (
        draws.rng.uniform(0, 24, count)
        if draws.chance(0.5)
        else draws.rng.normal(13, 3, count) % 24
    )
    step = draws.pick((1, 1, 1, 60, 300, 900, 3600))
    seconds = days * DAY + (hours * 3600).astype(int) // step * step
    return np.sort(seconds) if draws.chance(0.25) else seconds


def date(draws: Draws, count: int) -> Column:
    layout = draws.pick(PERIODS) if draws.chance(0.12) else date_format(draws)
    return draws.pick(("date", "created", "joined", "due")), write_moments(
        moments(draws, count), layout
    )


def timestamp(draws: Draws, count: int) -> Column:
    return "updated at", write_moments(moments(draws, count), stamp_format(draws))


def clock_time(draws: Draws, count: int) -> Column:
    written = write_moments(moments(draws, count), draws.pick(CLOCKS))
    if draws.chance(0.3):
        written = pl.Series(written).str.replace_many({"AM": "a.m.", "PM": "p.m."}).to_numpy()
    return "time", written
