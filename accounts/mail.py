"""Mail that never holds up a request."""

import logging
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction

logger = logging.getLogger(__name__)

sender = ThreadPoolExecutor(max_workers=1, thread_name_prefix="mail")


def send_later(*, to: str, subject: str, body: str) -> None:
    """Send plain text once the transaction commits. A failure is logged and not retried."""
    if settings.MAIL_CONFIGURED and to:
        transaction.on_commit(lambda: sender.submit(_send, to, subject, body), robust=True)


def _send(to: str, subject: str, body: str) -> None:
    try:
        # A subject may quote a name, and a header cannot hold a line break.
        send_mail(" ".join(subject.split()), body, from_email=None, recipient_list=[to])
    except Exception:
        logger.exception("Could not send mail")
