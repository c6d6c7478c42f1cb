"""Multinomial logistic regression over the candidates for each paste, by Newton's method."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import exp, log
from typing import NamedTuple

Vector = Mapping[str, float]

MOST_STEPS = 50
CONVERGED = 0.01  # The largest change of a weight, well below the one decimal that is kept.


class Choice(NamedTuple):
    """One paste. "No match" is a candidate too, with no features and so with log-odds of 0."""

    candidates: Sequence[Vector]
    is_right: Sequence[bool]
    importance: float = 1.0


def fit(choices: Sequence[Choice], prior: Vector, spreads: Vector) -> dict[str, float]:
    """The likeliest weights, where each is normally distributed about its prior before any paste is seen."""

    def loss(weights: Vector) -> float:
        total = sum(((weights[name] - prior[name]) / spreads[name]) ** 2 for name in prior) / 2
        for choice in choices:
            odds = _log_odds(choice, weights)
            right = [one for one, is_right in zip(odds, choice.is_right, strict=True) if is_right]
            total += choice.importance * (_log_sum_exp(odds) - _log_sum_exp(right))
        return total

    weights = dict(prior)
    for _ in range(MOST_STEPS):
        step, before = _newton_step(choices, weights, prior, spreads), loss(weights)
        while max(map(abs, step.values())) > CONVERGED:
            moved = {name: weights[name] - step[name] for name in weights}
            if loss(moved) < before:
                weights = moved
                break
            step = {name: change / 2 for name, change in step.items()}
        else:
            break
    return weights


def _log_odds(choice: Choice, weights: Vector) -> list[float]:
    return [sum([weights[name] * amount for name, amount in one.items()]) for one in choice.candidates]


def _log_sum_exp(numbers: Sequence[float]) -> float:
    top = max(numbers)
    return top + log(sum(exp(number - top) for number in numbers))


def _newton_step(
    choices: Sequence[Choice], weights: Vector, prior: Vector, spreads: Vector
) -> dict[str, float]:
    gradient = {name: (weights[name] - prior[name]) / spreads[name] ** 2 for name in weights}
    curvature = {name: dict.fromkeys(weights, 0.0) | {name: 1 / spreads[name] ** 2} for name in weights}
    for choice in choices:
        odds = _log_odds(choice, weights)
        of_all = _log_sum_exp(odds)
        of_right = _log_sum_exp(
            [one for one, is_right in zip(odds, choice.is_right, strict=True) if is_right]
        )
        mean: dict[str, float] = defaultdict(float)
        for features, one, is_right in zip(choice.candidates, odds, choice.is_right, strict=True):
            chance = exp(one - of_all)
            surplus = chance - (exp(one - of_right) if is_right else 0)
            for name, amount in features.items():
                gradient[name] += choice.importance * surplus * amount
                mean[name] += chance * amount
            _add_square(curvature, features, choice.importance * chance)
        _add_square(curvature, mean, -choice.importance)
    return _solve(curvature, gradient)


def _add_square(matrix: dict[str, dict[str, float]], vector: Vector, factor: float) -> None:
    for name, amount in vector.items():
        row = matrix[name]
        for other, other_amount in vector.items():
            row[other] += factor * amount * other_amount


def _solve(matrix: dict[str, dict[str, float]], vector: dict[str, float]) -> dict[str, float]:
    """Gauss-Jordan elimination. The matrix is positive definite, so no rows need swapping."""
    for pivot, pivot_row in matrix.items():
        for name, row in matrix.items():
            if name != pivot:
                factor = row[pivot] / pivot_row[pivot]
                vector[name] -= factor * vector[pivot]
                for column in row:
                    row[column] -= factor * pivot_row[column]
    return {name: vector[name] / matrix[name][name] for name in vector}
