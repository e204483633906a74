# A fitted model with ten classes.
title: Handwritten digits
description: Logistic regression on the 8 by 8 pixel images that come with scikit-learn.
dataset:
  path: sklearn:digits
  target: target
model:
  name: logistic regression
  estimator: logistic_regression
  params: {C: 0.05}
cross_validation: {folds: 5}
