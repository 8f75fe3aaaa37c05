"""How a study is going, counted by the database so that it stays quick at any size."""
