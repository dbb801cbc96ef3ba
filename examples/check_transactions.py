"""Stand in for an investigator: fill in sheets of transactions.csv with the made-up truth.

Run ``python examples/check_transactions.py SHEET...``.
"""

import sys

import pandas as pd
from make_transactions import past_payments

if __name__ == "__main__":
    fraud = past_payments().set_index("transaction_id")["fraud"].astype(int)
    for path in sys.argv[1:]:
        sheet = pd.read_csv(path, dtype=str)
        sheet.assign(outcome=sheet["transaction_id"].map(fraud)).to_csv(path, index=False)
