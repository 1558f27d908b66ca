"""From the bytes of an email to what a person wrote. Pure: no database, web or clock."""
