# A model fitted on two features, which gets a probability map.
title: Breast tumours from two measurements
description: Logistic regression on the size and texture of cell nuclei in the Wisconsin diagnostic data.
dataset:
  path: sklearn:breast_cancer
  target: target
  positive: malignant
  unit: tumour
  features: [mean radius, mean texture]
model:
  name: logistic regression
  estimator: logistic_regression
thresholds: [0.5, {recall: 0.95}]
cross_validation: {folds: 10}
examples: 10  # which also puts single tumours on the map
