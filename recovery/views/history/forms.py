from django import forms

from campaign.forms.fields import ReasonForm
from campaign.journal.verify import RECEIPT
from campaign.models.base import SPAN


class PageForm(forms.Form):
    before = forms.IntegerField(
        min_value=1, max_value=SPAN, required=False, widget=forms.HiddenInput
    )


class VoidForm(ReasonForm):
    fresh_dice = forms.BooleanField(
        label="Fresh dice for every roll listed",
        required=False,
        help_text="No dice are kept, and everyone in the campaign is told.",
    )
    expected = forms.IntegerField(min_value=1, widget=forms.HiddenInput)


class ReceiptForm(forms.Form):
    receipt = forms.RegexField(
        rf"\A{RECEIPT.pattern}\Z".replace(r"\d", "[0-9]"),
        label="Receipt (optional)",
        required=False,
        strip=True,
        help_text="From a summary that you kept, such as one in your group’s chat.",
        error_messages={"invalid": "A receipt looks like 214-9f86d081884c7d65."},
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )
