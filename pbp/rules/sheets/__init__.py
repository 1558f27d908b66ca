"""Living sheets: the fields, conditions and XP that posts change, and that rolls use."""
