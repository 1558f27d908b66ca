"""What people do, and what they may see."""
