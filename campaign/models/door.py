"""Blocks every way of writing a campaign's rows but `campaign.journal.rows`."""

from typing import Any, ClassVar, NoReturn, TypeVar

from django.db import models

from campaign.errors import OutsideJournalError

Model = TypeVar("Model", bound=models.Model)


def _refuse(model: type[models.Model]) -> NoReturn:
    raise OutsideJournalError(
        f"{model.__name__} is written only inside `writing(actor)`, by an entry."
    )


class Guarded(models.QuerySet[Model]):
    def update(self, **values: Any) -> int:
        if not values.keys() <= getattr(self.model, "outside_journal", set()):
            _refuse(self.model)
        return super().update(**values)

    def bulk_create(self, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse(self.model)

    def delete(self) -> NoReturn:
        _refuse(self.model)


class GuardedManager(models.Manager[Model]):
    def get_queryset(self) -> models.QuerySet[Model]:
        return Guarded(self.model, using=self._db)


class Journalled(models.Model):
    outside_journal: ClassVar[set[str]] = set()
    """The fields that belong to this site, which a queryset may update."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse(type(self))

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse(type(self))
