"""Textbook facts that more than one derivation cites."""

from symfm import Page


def first_step(d: Page) -> None:
    d.cite(
        "first-step-equations",
        "The mean passage times and the absorption chances of a finite chain satisfy the linear"
        " equations that come from conditioning on the first move.",
    )
