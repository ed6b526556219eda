// Functions of released versions, as wrappers around the models and reports.
