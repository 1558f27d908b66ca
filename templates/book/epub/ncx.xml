<?xml version="1.0" encoding="utf-8"?>
{# The contents again, for e-readers that know only EPUB 2. #}
<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1">
<head><meta name="dtb:uid" content="{{ identifier }}"/></head>
<docTitle><text>{{ front.title }}</text></docTitle>
<navMap>
<navPoint id="title"><navLabel><text>Title page</text></navLabel><content src="title.xhtml"/></navPoint>
{% if front.cast %}<navPoint id="cast"><navLabel><text>The cast</text></navLabel><content src="cast.xhtml"/></navPoint>{% endif %}
{% for line in front.contents recursive %}
<navPoint id="{{ line.anchor }}"><navLabel><text>{{ line.title }}</text></navLabel><content src="story-{{ line.leaf }}.xhtml#{{ line.anchor }}"/>{{ loop(line.scenes) }}</navPoint>
{% endfor %}
</navMap>
</ncx>
