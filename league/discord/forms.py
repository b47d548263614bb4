from django import forms

from campaign.forms.fields import picks_field
from campaign.models import Webhook
from league.discord.api import secret_in

TOPICS = {
    Webhook.Topic.BATTLES.value: "Each finished battle, with its receipt",
    Webhook.Topic.FIXTURES.value: "The fixtures of each round",
    Webhook.Topic.DIGEST.value: "The digest, on Monday mornings, and the end of the season",
    Webhook.Topic.MOVES.value: "“It is your move”, never with the terms of an offer",
}


class WebhookForm(forms.Form):
    secret = forms.CharField(
        label="Webhook address",
        required=False,
        max_length=500,
        # It is never written back into the page, not even beside an error.
        widget=forms.PasswordInput({"autocomplete": "one-time-code"}),
        help_text="In Discord, open the channel’s settings, then Integrations, Webhooks, "
        "New Webhook and Copy Webhook URL. It is never shown again here.",
    )
    topics = picks_field("What is posted", TOPICS, required=False)
    shown = forms.CharField(required=False, widget=forms.HiddenInput)
    """The topics that were ticked when the page was drawn."""

    @property
    def untouched(self) -> list[str]:
        if "shown" not in self.data:
            return []
        before, after = self.cleaned_data["shown"].split(), self.cleaned_data["topics"]
        return [topic for topic in TOPICS if (topic in before) == (topic in after)]

    def clean_secret(self) -> str | None:
        address = self.cleaned_data["secret"]
        if address and not secret_in(address):
            raise forms.ValidationError(
                "That is not the address of a Discord webhook. "
                "One begins with https://discord.com/api/webhooks/"
            )
        return secret_in(address)
