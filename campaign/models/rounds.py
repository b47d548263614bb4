from django.db import models

from campaign.models.addresses import row_url
from campaign.models.base import GameRow


class Round(GameRow):
    number = models.PositiveIntegerField()
    first_day = models.DateField()
    last_day = models.DateField()
    pairs = models.JSONField(default=list, help_text="Warbands' keys. One alone has the bye.")
    order = models.JSONField(default=list, help_text="Warbands' keys, in their turn to challenge.")
    opened = models.PositiveIntegerField(help_text="The entry that started it.")
    closed = models.PositiveIntegerField(null=True, help_text="The entry that ended it.")

    def __str__(self) -> str:
        return f"round {self.number}"

    def get_absolute_url(self) -> str:
        return row_url("round", self.pk)

    @property
    def byes(self) -> list[int]:
        return [pair[0] for pair in self.pairs if len(pair) == 1]
