"""Reading the record back: the rolls, the journal, and whether the dice are fair."""
