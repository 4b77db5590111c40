"""The vocabulary that learners are written in, and the places of a seat's fields."""
