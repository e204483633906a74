# A rare event, from counted rows, with the threshold set by how many alerts can be handled. The data are simulated.
title: Payment fraud alerts
dataset:
  path: data/payments.csv
  target: fraud
  names: {0: genuine, 1: fraud}
  count: payments
  unit: payment
model: {score: risk}
thresholds: [{alert_rate: 0.005}, 0.01, 0.5]
