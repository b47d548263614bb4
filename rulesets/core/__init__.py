"""What every game is made of: dice, questions, effects, and the runner that drives them."""
