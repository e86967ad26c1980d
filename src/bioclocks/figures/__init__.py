"""Tables to pictures, in one shared style. Nothing here fits a model or sees a person."""
