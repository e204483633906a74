"""A model's answers: loaded from columns, fitted here, or from a saved model."""
