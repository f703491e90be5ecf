"""The form that says what each column of a spreadsheet holds."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import QueryDict

from chainapp.events import Codebook
from chainapp.sheets.columns import FIELD, OF_THE_EVENT, OF_THE_ROW, OTHERS, Use
from chainapp.sheets.mapping import ColumnMapping, guess_mapping
from chainapp.sheets.survey import SheetSurvey

DATE_ORDERS = {"DMY": "The day first: 3 April", "MDY": "The month first: 4 March"}


class ColumnChoice(NamedTuple):
    name: str  # of its control. A heading may hold any text, so it is the column's position
    heading: str
    examples: list[str]
    use: str


class MappingForm:
    """Unbound, it has the guess. `check_mapping` judges what was posted."""

    date_orders = DATE_ORDERS

    def __init__(self, survey: SheetSurvey, codebook: Codebook, data: QueryDict | None) -> None:
        self._survey, self._codebook = survey, codebook
        self.types = [entry.name for entry in codebook.types]
        self.mapping = guess_mapping(survey, codebook) if data is None else self._posted(data)

    def _posted(self, data: QueryDict) -> ColumnMapping:
        uses = {heading: data.get(f"column{at}", "") for at, heading in enumerate(self._survey.headings)}
        usual_type = next((name for name in self.types if name == data.get("usual_type")), "")
        order: Any = data.get("date_order")
        return ColumnMapping(uses, usual_type, order if order in DATE_ORDERS else None)

    def columns(self) -> Iterator[ColumnChoice]:
        for at, heading in enumerate(self._survey.headings):
            examples = list(dict.fromkeys(self._survey.column(heading)))[:3] or [self._survey.examples.get(heading, "")]
            yield ColumnChoice(f"column{at}", heading, list(filter(None, examples)), self.mapping.uses[heading])

    def groups(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """The options of each column's menu."""

        def labelled(uses: dict[str, Use]) -> list[tuple[str, str]]:
            return [(key, use.label) for key, use in uses.items()]

        chosen = set(self.mapping.uses.values())
        retired = (field for field in self._codebook.retired_fields if FIELD + field.name in chosen)
        fields = (field for field in (*self._codebook.fields, *retired) if field.kind not in ("date", "place"))
        return [
            ("The report", labelled(OF_THE_ROW)),
            ("The event", labelled(OF_THE_EVENT)),
            ("The codebook's fields", [(FIELD + field.name, field.title) for field in fields]),
            ("Something else", labelled(OTHERS)),
        ]
