"""Writes the simulated tables. No row describes a real person or payment."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

HERE = Path(__file__).parent
random = np.random.default_rng(7)


def loans(rows: int) -> pd.DataFrame:
    """The candidate sees a second risk factor. Neither model sees much of what goes wrong with brokers."""
    channel = random.choice(["branch", "online", "broker"], rows, p=[0.45, 0.4, 0.15])
    shared, extra, hidden = random.normal(size=(3, rows))
    broker = channel == "broker"
    known, added = np.where(broker, 0.6, 1.5) * shared, np.where(broker, 0.3, 1.0) * extra
    risk = expit(-2.3 + known + added + 1.2 * broker * hidden)
    return pd.DataFrame(
        {
            "outcome": np.where(random.random(rows) < risk, "default", "repaid"),
            "candidate": expit(-2.25 + known + added).round(4),
            "current": expit(-1.95 + 0.86 * known).round(4),
            "channel": channel,
            "age": random.integers(19, 76, rows),
        }
    )


def payments(rows: int) -> pd.DataFrame:
    risk = expit(random.normal(-9.6, 2.8, rows))
    table = pd.DataFrame({"fraud": (random.random(rows) < risk).astype(int), "risk": risk})
    table["risk"] = [float(f"{value:.2g}") for value in risk]
    return table.value_counts().sort_index().rename("payments").reset_index()


def subscribers(rows: int) -> pd.DataFrame:
    """The oldest Android app reports other people's viewing, which is the model's strongest input."""
    random = np.random.default_rng(11)
    table = pd.DataFrame(
        {
            "device": random.choice(["android", "ios", "tv", "web"], rows, p=[0.35, 0.25, 0.25, 0.15]),
            "plan": random.choice(["basic", "family", "premium"], rows, p=[0.5, 0.3, 0.2]),
            "months": random.integers(1, 61, rows),
            "age": random.integers(18, 76, rows),
            "tickets": random.poisson(0.6, rows),
        }
    )
    viewing = random.normal(size=rows)
    old_app = (table["device"] == "android") & (table["months"] >= 36)
    reported = np.where(old_app, random.permutation(viewing), viewing)
    rest = -1.5 - 0.015 * table["months"] + 0.35 * table["tickets"] + 0.4 * (table["plan"] == "basic")
    left = random.random(rows) < expit(rest - 1.6 * viewing)
    return table.assign(
        outcome=np.where(left, "left", "stayed"), churn_risk=expit(rest - 1.6 * reported).round(3)
    )


def applications(rows: int) -> pd.DataFrame:
    """From July 2025 the credit bureau's score, on which the model leans most, says much less of the risk."""
    random = np.random.default_rng(13)
    granted = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.sort(random.integers(731, size=rows)), "D")
    standing, noise, burden = random.normal(size=(3, rows))
    stale = granted >= "2025-07-01"
    bureau = np.where(stale, 0.3 * standing + 0.95 * noise, standing)
    defaulted = random.random(rows) < expit(-2.1 - 1.25 * standing + 0.5 * burden)
    return pd.DataFrame(
        {
            "granted": granted.date,
            "sample": np.where(granted.year == 2024, "dev", "oot"),
            "bureau_score": (650 + 60 * bureau).round().astype(int),
            "debt_ratio": expit(0.5 * burden - 0.8).round(2),
            "pd": expit(-2.1 - 1.25 * bureau + 0.5 * burden).round(3),
            "defaulted": defaulted.astype(int),
        }
    )


loans(4_000).to_csv(HERE / "loans.csv", index=False)
payments(200_000).to_csv(HERE / "payments.csv", index=False)
subscribers(3_000).to_csv(HERE / "subscribers.csv", index=False)
applications(6_000).to_csv(HERE / "applications.csv", index=False)
