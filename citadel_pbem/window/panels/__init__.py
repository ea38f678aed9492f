"""This package holds the parts that screens are made of, such as the board, the orders and the story."""
