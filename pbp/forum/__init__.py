"""The forum round the fights: reading, searching, images, notes and exports."""
