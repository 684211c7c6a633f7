"""The thresholds of the fraud signals. The least values keep them above the floors of int_watched_calls."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field

from reconciler.settings.types import Section

MOST = 10**9
Share = Annotated[Decimal, Field(gt=0, le=1)]
Factor = Annotated[Decimal, Field(ge=1, le=1000)]
Hours = Annotated[int, Field(ge=1, le=24)]


class Irsf(Section):
    minutes: Annotated[int, Field(ge=30, le=MOST)] = 120
    calls: Annotated[int, Field(ge=2, le=MOST)] = 8


class Wangiri(Section):
    numbers: Annotated[int, Field(ge=5, le=MOST)] = 20
    brief_share: Share = Decimal("0.8")


class TrafficPumping(Section):
    minutes: Annotated[int, Field(ge=60, le=MOST)] = 600
    hours: Hours = 8
    dear_hours: Hours = 4
    dear_factor: Factor = Decimal(3)


class Robocall(Section):
    numbers: Annotated[int, Field(ge=20, le=MOST)] = 100
    brief_share: Share = Decimal("0.8")


class Concurrency(Section):
    lines: Annotated[int, Field(ge=5, le=MOST)] = 10


class FalseAnswer(Section):
    calls: Annotated[int, Field(ge=10, le=MOST)] = 30
    excess_share: Share = Decimal("0.15")


class Fraud(Section):
    baseline_factor: Factor = Decimal(3)
    quiet_hours: Annotated[int, Field(ge=1, le=168)] = 24
    irsf: Irsf = Irsf()
    wangiri: Wangiri = Wangiri()
    traffic_pumping: TrafficPumping = TrafficPumping()
    robocall: Robocall = Robocall()
    concurrency: Concurrency = Concurrency()
    false_answer: FalseAnswer = FalseAnswer()
