import secrets

from django.db import models
from django.utils import timezone


class CodedRow(models.Model):
    """A row of an imported spreadsheet. No constraint ties it to its event, so that an undo brings both back."""

    LONGEST_KEY = 200
    NO_ID = " "  # begins the key of a row that has none. An id is stripped, so it never does

    key = models.CharField(max_length=LONGEST_KEY, unique=True)  # its id, or a digest of its cells
    document = models.ForeignKey("Document", models.CASCADE, related_name="coded_rows")
    event = models.OneToOneField("EventRecord", models.DO_NOTHING, db_constraint=False, related_name="coded_row")
    cells = models.JSONField()  # as they were written, by heading
    imported = models.JSONField()  # the event that they gave, which tells a later change from an analyst's edit
    text_digest = models.CharField(max_length=64)  # of the text that they gave, likewise


class SavedMapping(models.Model):
    """What the columns of one kind of spreadsheet hold. The latest has the highest id."""

    data = models.JSONField()  # a chainapp.sheets.mapping.ColumnMapping


class SheetImport(models.Model):
    """An uploaded spreadsheet, and what has become of it."""

    class Status(models.TextChoices):
        DRAFT = "draft", "Not imported yet"
        IMPORTING = "importing"
        LEARNING = "learning"
        DONE = "done"
        FAILED = "failed"

    name = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    error = models.TextField(blank=True)
    content = models.BinaryField()  # emptied once it is imported
    survey = models.JSONField()  # a chainapp.sheets.survey.SheetSurvey, which loses its sample then too
    mapping = models.JSONField(null=True)  # as in SavedMapping, once it is started
    rows = models.PositiveIntegerField()
    position = models.PositiveIntegerField(default=0)  # how many of them have been dealt with
    counts = models.JSONField(default=dict)  # of rows, as in chainapp.sheets.importing.BatchResult
    notes = models.JSONField(default=list)  # sentences on what it added to the codebook

    @property
    def is_running(self) -> bool:
        return self.status in (self.Status.IMPORTING, self.Status.LEARNING)


class FailedRow(models.Model):
    sheet_import = models.ForeignKey(SheetImport, models.CASCADE, related_name="failed_rows")
    label = models.TextField()
    cells = models.JSONField()
    cause = models.TextField()


def draw_prefix() -> str:
    return "".join(secrets.choice("BCDFGHJKLMNPQRSTVWXZ") for _ in range(5))


class IdPrefix(models.Model):
    """One row. It begins the ids that this desk gives its incidents in exports, so that no other desk's are alike."""

    letters = models.CharField(max_length=10, default=draw_prefix)

    @classmethod
    def current(cls) -> str:
        return f"{cls.objects.get_or_create(pk=1)[0].letters}-"
