"""Progress clocks. They have nothing to do with a deadline's clock."""
