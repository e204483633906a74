# A model's yearly review: its development sample against twelve later months. The data are simulated.
title: Credit scoring model
description: Does the model still hold, a year after it was built?
dataset:
  path: data/applications.csv
  target: defaulted
  names: {0: repaid, 1: default}
  unit: loan
  time: {column: granted, every: month}
split: {column: sample, test: oot}
reference: {value: dev, name: development}
model: {score: pd}
thresholds: [{recall: 0.7}]
headline: [gini, recall, precision, alert_rate, brier]
inspect: all
card:
  owner: Model validation
  version: "1.3"
  date: 2027-01-02
  intended_use: Choosing which applications an underwriter looks at.
  data: Simulated loans. The development sample was granted in 2024, and the other in 2025.
