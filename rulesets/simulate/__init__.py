"""`aftermath simulate`: one fighter's recovery, with no database."""
