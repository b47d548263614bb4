"""Parts of a summary that only its template needs."""

from django import template

from recovery.battles.poster import poster_of

register = template.Library()
register.filter("poster", poster_of)
