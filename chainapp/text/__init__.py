"""Reading text in English, French and Spanish: tokens, sentences, numbers, dates and tolls."""
