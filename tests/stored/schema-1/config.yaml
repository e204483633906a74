title: Stored review
dataset:
  path: loans.csv
  target: outcome
  positive: default
  names: {repaid: paid back}
models:
  - {name: candidate, score: candidate}
  - {name: current, score: current, thresholds: [0.2]}
thresholds: [{recall: 0.8}, 0.5]
costs: {false_positive: 1, false_negative: 4}
slices: [{column: age, bins: [50]}]
gates:
  - {metric: roc_auc, min: 0.7}
  - {metric: accuracy, versus: baseline, min: 0, bound: true}
card: {owner: Credit risk team, version: "1.0", date: 2027-01-02}
examples: 2
