"""Full-text search of posts, and finding notes and characters."""
