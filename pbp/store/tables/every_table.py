"""Every table. A test checks that these and the migrations give the same schema."""

from pbp.store.answers import KeptAnswer
from pbp.store.tables.accounts import Account, Session
from pbp.store.tables.bookmarks import Bookmark
from pbp.store.tables.bounces import ProviderId, SentNotice
from pbp.store.tables.cards_and_tables import StoredDeck, StoredSpread, StoredTable
from pbp.store.tables.channels import Contact, Delivery
from pbp.store.tables.chapters import Chapter
from pbp.store.tables.characters import Character
from pbp.store.tables.deletions import Deletion
from pbp.store.tables.discord import DiscordLink, DiscordPing, SharedPortrait
from pbp.store.tables.drafts import SavedDraft
from pbp.store.tables.games import Game, Member
from pbp.store.tables.images import Image, ImageUse
from pbp.store.tables.imports import Import, Imported, ImportPiece
from pbp.store.tables.join_requests import JoinRequest
from pbp.store.tables.links import Link
from pbp.store.tables.mail import Alias, Received, ReplyKey, Sent
from pbp.store.tables.maps import MapVersion
from pbp.store.tables.notes import Note
from pbp.store.tables.restores import RetiredSeal
from pbp.store.tables.schedule import Notice, Skip, Wait
from pbp.store.tables.search import SearchText
from pbp.store.tables.sheet_changes import SheetChange
from pbp.store.tables.sheet_layouts import SheetLayout
from pbp.store.tables.site import SiteValue, Tally
from pbp.store.tables.threads import Appearance, Draw, Post, Receipt, Record, Revision, Thread
from pbp.store.tables.webhooks import Announcement, RemoteMessage, RemoteThread, Webhook

TABLES = [
    *(SiteValue, Account, Session, Game, Member, Character, Link, Tally),
    *(Thread, Post, Record, Revision, Draw, Receipt, Appearance),
    *(Wait, Skip, Bookmark, Notice),
    *(Contact, Delivery),
    *(SavedDraft, KeptAnswer),
    *(Alias, Sent, ReplyKey, Received, ProviderId, SentNotice),
    *(Webhook, Announcement, RemoteThread, RemoteMessage),
    *(Image, ImageUse, Note, JoinRequest, SheetChange, SheetLayout, SearchText),
    *(StoredDeck, StoredSpread, StoredTable),
    *(DiscordLink, DiscordPing, SharedPortrait),
    RetiredSeal,
    Deletion,
    Chapter,
    *(Import, ImportPiece, Imported),
    MapVersion,
]
