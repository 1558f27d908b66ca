"""Maps on the site: their history, their pictures and a GM's editing of them."""
