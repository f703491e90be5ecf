"""The form for one field of the codebook."""

from typing import Any

from django import forms

from chainapp.events import Codebook, Field
from chainapp.events.codebook_file import LONGEST_DESCRIPTION, LONGEST_NAME

KINDS = {
    "number": "Number: a figure that the text states",
    "choice": "Choice: from a list that you give",
    "names": "Names: words of the text",
    "actor": "Actor: a name in the register",
    "flag": "Flag: yes or no",
    "text": "Text: typed or imported, and never extracted",
}
_OF_A_BUILT_IN = ("label", "description", "types")


class FieldForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, help_text="Its key in exports and the API, such as homes_lost.")
    kind = forms.ChoiceField(choices=KINDS)
    description = forms.CharField(
        required=False,
        max_length=LONGEST_DESCRIPTION,
        widget=forms.Textarea({"rows": 2}),
        help_text="Use the words that reports use. Until it has been reviewed, the field is filled in from these.",
    )
    choices = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 6}),
        help_text="One a line. Events keep a choice that you take out.",
    )
    many = forms.BooleanField(required=False, label="An event can have several of the choices")
    unit = forms.CharField(required=False, max_length=LONGEST_NAME)
    label = forms.CharField(required=False, max_length=LONGEST_NAME, help_text="Pages show it in place of the name.")
    types = forms.MultipleChoiceField(
        required=False,
        label="Only for these types",
        widget=forms.CheckboxSelectMultiple,
        help_text="A type includes those below it. With none ticked, the field is for all.",
    )

    def __init__(self, data: Any, codebook: Codebook, field: Field | None) -> None:
        initial = {key: getattr(field, key) for key in self.base_fields} if field else {}
        super().__init__(data, initial=initial | {"choices": "\n".join(field.choices if field else ())})
        self.fields["types"].choices = [(entry.name, entry.name) for entry in codebook.types]  # type: ignore[attr-defined]
        if field and field.is_built_in:
            self.fields = {key: self.fields[key] for key in _OF_A_BUILT_IN}

    def changes(self) -> dict[str, Any]:
        """The values for a `Field`."""
        values: dict[str, Any] = self.cleaned_data | {"types": tuple(self.cleaned_data["types"])}
        if "kind" in values:
            is_choice = values["kind"] == "choice"
            lines = values["choices"].splitlines() if is_choice else ()
            values |= {"choices": tuple(filter(None, map(str.strip, lines))), "many": is_choice and values["many"]}
        return values
