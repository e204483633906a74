# A model review: two models, slices, costs, gates and a card. The data are simulated.
title: Loan default model
description: Should the candidate replace the current model?
dataset:
  path: data/loans.csv
  target: outcome
  positive: default
  unit: loan
models:
  - {name: candidate, score: candidate}
  - {name: current, score: current}
thresholds: [0.2, {minimize: expected_cost}]
costs: {false_positive: 1, false_negative: 4}
slices:
  - channel
  - {column: age, bins: [30, 50]}
gates:
  - {metric: roc_auc, model: candidate, min: 0.8, bound: true}
  - {metric: expected_cost, model: candidate, versus: current, max: 0, bound: true}
  - {metric: recall, model: candidate, slice: age, min: 0.6}
card:
  owner: Credit risk team
  version: "2.0"
  date: 2027-01-02
  intended_use: Choosing which applications an underwriter looks at. It declines none by itself.
  limitations: It sees little of the risk in loans that come through brokers.
  data: Simulated loans.
