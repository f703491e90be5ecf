"""Reading English, French and Spanish: tokens, sentences, numbers, dates, tolls, places and word vectors."""
