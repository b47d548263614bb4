from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.html import format_html

from campaign import images
from campaign.forms.fields import EditForm, as_form_error, note_field
from campaign.picture_process import FORMATS
from campaign.schema.values import COLOURS

TOO_LARGE = f"That file is over {images.LARGEST_UPLOAD >> 20} MB. Pick a smaller one."
WHO_READS = "Everyone in the campaign can read it, and so can anyone with its public link."


class PictureForm(forms.Form):
    picture = forms.FileField(
        label="A new picture",
        required=False,
        help_text="A small copy is kept, without its location. Any public link shows it too.",
        widget=forms.FileInput(
            {
                "accept": ",".join(f"image/{kind.lower()}" for kind in FORMATS),
                "data-most-bytes": images.LARGEST_UPLOAD,
                "data-too-large": TOO_LARGE,
            }
        ),
    )

    def clean_picture(self) -> images.Encoded | None:
        file: UploadedFile | None = self.cleaned_data["picture"]
        if not (file and file.file):
            return None
        if (file.size or 0) > images.LARGEST_UPLOAD:
            raise forms.ValidationError(TOO_LARGE)
        with as_form_error():
            return images.from_upload(file.file)


class BiographyForm(EditForm):
    biography = note_field("Biography", rows=8, required=False, help_text=WHO_READS)


class ColoursForm(EditForm):
    colour = forms.ChoiceField(
        choices=[
            (
                colour,
                format_html('<span class="swatch hue-{}"></span>{}', colour, colour.capitalize()),
            )
            for colour in COLOURS
        ],
        widget=forms.RadioSelect({"class": "two"}),
    )
    story = note_field("Story", rows=8, required=False, help_text=WHO_READS)
