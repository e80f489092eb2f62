class Evidence:
    """Tells a call to a model from one to an application's route that is named like one. Keep one for the process."""
