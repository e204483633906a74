# The classic diabetes walk-through. data/README.md says where the predictions come from.
title: Diabetes screening
description: >-
  Logistic regression on pregnancies, insulin, BMI and age,
  tested on 192 patients of the Pima Indians Diabetes data.
dataset:
  path: data/pima_holdout.csv
  target: label
  names: {0: no diabetes, 1: diabetes}
model:
  name: logistic regression
  score: probability
thresholds: [0.5, 0.3]
cross_validation:
  path: data/pima_folds.csv
  fold: fold
examples: 25
