"""Write made-up orders, several for each customer: ``python examples/make_orders.py FILE``.

A fifth of the customers are fraudsters. Half of those are known, with all their orders.
"""

import sys

import numpy as np
import pandas as pd

CUSTOMERS, HABITS = 1000, 6


def main(path: str) -> None:
    rng = np.random.default_rng(0)
    fraud = rng.random(CUSTOMERS) < 0.2
    known = fraud & (rng.random(CUSTOMERS) < 0.5)
    habits = rng.normal(size=(CUSTOMERS, HABITS)) + 1.5 * fraud[:, None]
    customer = np.repeat(np.arange(CUSTOMERS), rng.integers(3, 8, CUSTOMERS))
    values = habits[customer] + rng.normal(0, 0.05, (len(customer), HABITS))
    orders = pd.DataFrame(values.round(3)).add_prefix("habit_")
    orders.assign(customer=customer, known=known[customer] * 1).to_csv(path, index=False)
    print(f"Fraud among the unlabeled orders: {fraud[customer][~known[customer]].mean():.1%}")


if __name__ == "__main__":
    main(sys.argv[1])
