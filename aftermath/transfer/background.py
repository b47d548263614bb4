"""Exports and imports as jobs. Their files are in the database, where every process finds them."""

from collections.abc import Iterator
from io import BytesIO

from accounts.models import User
from aftermath.transfer.imports import UPLOAD, import_campaign
from aftermath.transfer.journals import export
from campaign.errors import Repeated
from campaign.journal.reading import Progress
from campaign.models import Campaign, Job, Piece
from campaign.schema.values import SPAN

PIECE = 2**18


def exported(job: Job, progress: Progress) -> int:
    """Export the job's campaign. Returns the file's size."""
    job.pieces.all().delete()
    size, waiting = 0, b""
    for chunk in export(Campaign.objects.get(pk=job.campaign_id or 0), progress):
        size, waiting = size + len(chunk), waiting + chunk
        if len(waiting) >= PIECE:
            job.pieces.create(data=waiting)
            waiting = b""
    job.pieces.create(data=waiting)
    return size


def imported(job: Job, progress: Progress, token: str) -> int:
    """Import the job's file. Returns the campaign's id. The token stops a retry from making two."""
    file, user = BytesIO(b"".join(file_of(job))), User.objects.get(pk=job.account_id or 0)
    try:
        member = import_campaign(
            user=user, file=file, limits=UPLOAD, token=token, progress=progress
        )
    except Repeated as first:
        return first.entry_id // SPAN
    return member.campaign_id


def file_of(job: Job) -> Iterator[bytes]:
    """The job's file, in chunks. They stop short if another job takes this one's place."""
    ids = list(job.pieces.order_by("pk").values_list("pk", flat=True))
    found = (Piece.objects.filter(pk=id_).first() for id_ in ids)
    return (bytes(piece.data) for piece in found if piece)
