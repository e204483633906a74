# Nothing here points at a fault: `inspect` has the report search every other column. The data are simulated.
title: Subscriber churn
description: Who should get a call before their plan renews?
dataset:
  path: data/subscribers.csv
  target: outcome
  positive: left
  unit: subscriber
model: {score: churn_risk}
thresholds: [0.3]
inspect: all
