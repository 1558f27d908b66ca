"""A scene, a chapter or a campaign as a book: an EPUB, or a page to print."""
