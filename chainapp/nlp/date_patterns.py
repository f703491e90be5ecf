"""The ways of writing a date. Each is a pattern on folded text, with a function that gives the days it means."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date

from chainapp.nlp.numbers import number_at
from chainapp.nlp.periods import (
    DAY,
    MONTHS,
    ORDINALS,
    UNITS,
    WEEKDAYS,
    Period,
    full_year,
    latest_day,
    latest_weekday,
    units_ago,
    whole_month,
    whole_year,
)
from chainapp.nlp.tokens import Text


class UnknownDayError(ValueError):
    """The date is relative, and nothing says when the text was written."""


@dataclass(frozen=True)
class DateContext:
    text: Text
    own_day: date | None
    language: str | None
    last_named: date | None = None  # the day from which "the next day" counts

    @property
    def today(self) -> date:
        if self.own_day is None:
            raise UnknownDayError
        return self.own_day


Reader = Callable[[re.Match[str], DateContext], Period]
DIGITS = "0"  # the anchor of patterns that hang on a number and not on a word
# By the word that a pattern hangs on, in order of preference. Patterns compile on first use.
PATTERNS: dict[str, list[tuple[str, Reader]]] = {}


def _written(anchors: Iterable[str], *patterns: str) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        for anchor in anchors:
            PATTERNS.setdefault(anchor, []).extend((rf"\b(?:{p})\b".replace(" ", " +"), reader) for p in patterns)
        return reader

    return register


def _any(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


_MONTH = rf"(?P<month>{_any(MONTHS)})\b"
_WEEKDAY = _any(WEEKDAYS)
_NUMBER = r"(?:[12]\d|3[01]|0?[1-9])"
_ORDINAL = r"(?:st|nd|rd|th|er|ro|o|º|°)?"
_DAY = rf"(?P<day>{_NUMBER}|{_any(ORDINALS)}){_ORDINAL}"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_THEN_YEAR = rf"(?:\.?,? (?:of |del? )?{_YEAR}(?! (?:people|person|gmt|hours)))?"
_THEN_OFFSET = r"(?P<last_year>,? (?:(?:of )?last year|de l'an(?:nee)? derniere?|del ano pasado))?"
_TO = r"(?:\s*[-–]\s*| (?:and|to|through|au|et|al|y)(?: (?:le|el|the))? )"
_AHEAD = frozenset({"for", "para", "pour", "proximo"})  # "a strike called for 30 May"
_NOTICE = 60 * DAY
_NAMED = rf"(?:{_WEEKDAY}(?: (?:night|morning|afternoon|evening|soir|matin))?,? (?:the |\()?)?"


@_written([DIGITS], r"(?P<year>(?:19|20)\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:t\d\d)?")
def _year_first(match: re.Match[str], setting: DateContext) -> Period:
    day = date(int(match["year"]), int(match["month"]), int(match["day"]))
    return day, day


@_written([DIGITS], r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2((?:19|20)?\d\d)(?![./-]\d)")
def _in_figures(match: re.Match[str], setting: DateContext) -> Period:
    first, second, year = int(match[1]), int(match[3]), full_year(match[4], setting.own_day)
    orders = [(second, first), (first, second)]
    if setting.language == "en" and match[2] != ".":
        orders.reverse()
    days = [date(year, month, day) for month, day in orders if month <= 12]
    if not days:
        raise ValueError
    # English is written both ways, and a report does not tell of the future.
    past = [day for day in days if setting.language == "en" and setting.own_day and day <= setting.own_day + DAY]
    day = (past or days)[0]
    return day, day


@_written(
    [*MONTHS, *WEEKDAYS],
    rf"{_NAMED}(?:(?P<first>{_NUMBER}){_ORDINAL}{_TO}{_NAMED})?{_DAY}(?: of | de | |-){_MONTH}"
    rf"(?:[- ](?P<short_year>\d\d)(?=\s*(?:[-(\[–—]|[.,](?!\d)|$))"
    rf"|-(?P<dashed_year>\d{{4}})|{_THEN_YEAR}){_THEN_OFFSET}",
    rf"{_NAMED}{_MONTH}\.? (?:the )?(?:(?P<first>{_NUMBER}){_ORDINAL}{_TO})?{_DAY}\b(?![:.,]\d{{2,3}}\b)"
    rf"{_THEN_YEAR}{_THEN_OFFSET}",
)
def _day_of_month(match: re.Match[str], setting: DateContext) -> Period:
    parts = match.groupdict()
    month, day = MONTHS[parts["month"]], ORDINALS.get(parts["day"]) or int(parts["day"])
    if written := parts["year"] or parts.get("short_year") or parts.get("dashed_year"):
        end = date(full_year(written, setting.own_day), month, day)
    elif parts["last_year"]:
        end = date(setting.today.year - 1, month, day)
    else:
        is_planned = not _AHEAD.isdisjoint(setting.text.before(setting.text.token_at(match.start()), 2))
        end = latest_day(month, day, setting.today + _NOTICE * is_planned)
    return end.replace(day=min(int(parts["first"] or day), day)), end


@_written(
    MONTHS,
    rf"{_MONTH}\.?,? (?:of |del? )?{_YEAR}",
    r"(?P<cue>in|during|since|last|early|late|mid|this|(?:end|start|beginning|middle|month|week|half|days) of"
    r"|en|depuis|debut|fin|mi|mois d[e']|desde|durante|(?:mes|finales|principios|mediados) de|pasado)"
    rf"[ -]*{_MONTH}(?P<last> dernier| pasado)?{_THEN_OFFSET}",
)
def _month(match: re.Match[str], setting: DateContext) -> Period:
    parts = match.groupdict()
    month = MONTHS[parts["month"]]
    if parts.get("year"):
        return whole_month(int(parts["year"]), month)
    if parts["month"] in {"mar", "jan", "sept"} or (parts["month"], parts["cue"]) in _NOT_MONTHS:
        raise ValueError
    today, is_last = setting.today, parts["cue"] in {"last", "pasado"} or parts["last"]
    is_last_year = parts["last_year"] or month > today.month or (is_last and month == today.month)
    start, end = whole_month(today.year - bool(is_last_year), month)
    return start, min(end, today)


_NOT_MONTHS = {("march", "this"), ("may", "this")}


@_written(
    ["st", "nd", "rd", "th", "dia"],
    rf"(?:on|{_WEEKDAY}) the (?P<day>{_NUMBER})(?:st|nd|rd|th)(?=[.,;]| (?:in|at|near|when|and|after)\b|$)",
    rf"(?:el|pasado) dia (?P<day>{_NUMBER})(?! de\b)",
)
def _day_alone(match: re.Match[str], setting: DateContext) -> Period:
    today, number = setting.today, int(match["day"])
    day = (today if number <= today.day else today.replace(day=1) - DAY).replace(day=number)
    return day, day


@_written(WEEKDAYS, rf"(?P<name>{_WEEKDAY}) (?P<day>{_NUMBER})(?:st|nd|rd|th)?(?=[.,;](?!\d)| (?:en|in|at|a)\b|$)")
def _numbered_weekday(match: re.Match[str], setting: DateContext) -> Period:
    """A weekday with its number, as in "el lunes 6". A number that no recent such day has is something else."""
    latest = latest_weekday(WEEKDAYS[match["name"]], setting.today)
    recent = (latest - 7 * weeks * DAY for weeks in range(4))
    day = next((day for day in recent if day.day == int(match["day"])), latest)
    return day, day


@_written(
    WEEKDAYS,
    rf"({_WEEKDAY})(?: night)?(?:{_TO}| a | into )({_WEEKDAY})",
)
def _two_weekdays(match: re.Match[str], setting: DateContext) -> Period:
    end = latest_weekday(WEEKDAYS[match[2]], setting.today)
    return latest_weekday(WEEKDAYS[match[1]], end), end


@_written(
    WEEKDAYS,
    rf"(?P<before>(?:last|past|pasado|next|coming|proximo|santo) )?(?P<name>{_WEEKDAY})"
    r"(?P<after> (?:(?:of )?last week|de la semaine derniere|de la semana pasada|dernier|pasado|prochain|proximo))?",
)
def _weekday(match: re.Match[str], setting: DateContext) -> Period:
    weekday, qualifiers = WEEKDAYS[match["name"]], f"{match['before'] or ''}{match['after'] or ''}"
    if "santo" in qualifiers:
        raise ValueError
    if re.search("next|coming|pro", qualifiers):
        day = latest_weekday(weekday, setting.today) + 7 * DAY
    elif re.search("week|sema", qualifiers):
        day = units_ago(1, "week", setting.today)[0] + weekday * DAY
    else:
        day = latest_weekday(weekday, setting.today - DAY * bool(qualifiers))
    return day, day


def _days_back(first: int, last: int, anchors: str, pattern: str) -> None:
    _written(anchors.split(), pattern)(lambda _, setting: (setting.today - first * DAY, setting.today - last * DAY))


_days_back(2, 2, "yesterday hier ayer", "day before yesterday|avant-hier|antes de ayer")
_days_back(2, 2, "anteayer antier anteanoche", "anteayer|antier|anteanoche")
_days_back(1, 1, "yesterday hier ayer anoche night", "yesterday|hier|ayer|anoche|last night")
_days_back(1, 0, "overnight nuit noche", "overnight(?! (?:on|into))|cette nuit|la nuit derniere|pasada noche")
_days_back(0, 0, "today tonight now hui hoy", "today|tonight|(?:right|happening) now|aujourd'hui|hoy")
_days_back(0, 0, "morning afternoon evening", "this (?:morning|afternoon|evening)")
_days_back(0, 0, "matin midi soir", "ce matin|cet apres-midi|ce midi|ce soir")
_days_back(0, 0, "manana tarde noche madrugada", "esta (?:manana|tarde|noche|madrugada)")
_days_back(14, 14, "fortnight", "a fortnight ago")
_days_back(-1, -1, "tomorrow demain", "tomorrow|demain")


@_written(
    ["day", "previous", "before", "veille", "vispera", "anterior"],
    r"the previous (?:day|night|evening|afternoon|morning)|a day earlier",
    r"the (?:day|night|evening) before(?! (?:yesterday|the|an?|his|her|their)\b)",
    r"la veille|la vispera|dia anterior",
)
def _day_before(match: re.Match[str], setting: DateContext) -> Period:
    """The day before the weekday that the sentence has named, or else before today."""
    named = [word for word in setting.text.before(setting.text.token_at(match.start()), 40) if word in WEEKDAYS]
    day = (latest_weekday(WEEKDAYS[named[-1]], setting.today) if named else setting.today) - DAY
    return day, day


def _feast(month: int, day: int, anchors: str, pattern: str) -> None:
    _written(anchors.split(), pattern)(lambda _, setting: (latest_day(month, day, setting.today),) * 2)


_feast(12, 24, "christmas noel nochebuena", "christmas eve|(?:veille|reveillon) de noel|nochebuena")
_feast(12, 25, "christmas noel navidad", "christmas (?:day|morning|night)|jour de noel|dia de navidad")
_feast(12, 26, "boxing", "boxing day")
_feast(12, 31, "eve sylvestre nochevieja", "new year's eve|saint-sylvestre|nochevieja")
_feast(1, 1, "new", "new year's day")


@_written(["weekend", "week", "semana"], r"(?:last |pasado )?(?:week-?end|fin de semana)(?: dernier| pasado)?")
def _weekend(match: re.Match[str], setting: DateContext) -> Period:
    is_last = re.search("last|pasado|dernier", match[0])
    saturday = latest_weekday(5, setting.today - DAY * (2 if is_last else 0))
    return saturday, min(saturday + DAY, setting.today)


_UNIT = rf"(?P<unit>{_any(UNITS)})"
_COUNT = r"(?P<count>\w+(?:-\w+)?)"


@_written(UNITS, rf"{_COUNT} {_UNIT} ago", rf"(?:il y a|hace) {_COUNT} {_UNIT}")
def _ago(match: re.Match[str], setting: DateContext) -> Period:
    return units_ago(_count(match, setting), UNITS[match["unit"]], setting.today)


def _count(match: re.Match[str], setting: DateContext) -> int:
    number = number_at(setting.text, setting.text.token_at(match.start("count")))
    if not number and match["count"] not in {"a", "an"}:
        raise ValueError
    return number[0] if number else 1


@_written(
    [*UNITS, "lendemain"],
    r"the (?:next|following) day|le lendemain(?! d[eu']s?\b)|al dia siguiente(?! del?\b)",
    rf"{_COUNT} (?:days? later|jours? plus tard|dias? (?:mas tarde|despues(?! del?\b)))",
)
def _days_later(match: re.Match[str], setting: DateContext) -> Period:
    if not setting.last_named:
        raise UnknownDayError
    day = setting.last_named + DAY * (_count(match, setting) if match.groupdict() else 1)
    return day, day


@_written(
    UNITS,
    r"(?<!the\s)(?:last|pasad[oa]) (?P<unit>week|month|year|semana|mes|ano)(?! de\b)",
    r"(?P<unit>semaine|mois|an|annee|semana|mes|ano) (?:derniere?|passee?|pasad[oa])",
)
def _previous_unit(match: re.Match[str], setting: DateContext) -> Period:
    return units_ago(1, UNITS[match["unit"]], setting.today)


@_written(UNITS, r"(?:this|cette|ce|est[ae]) (?P<unit>week|month|year|semaine|mois|annee|semana|mes|ano)")
def _current_unit(match: re.Match[str], setting: DateContext) -> Period:
    return units_ago(0, UNITS[match["unit"]], setting.today)


@_written(
    [DIGITS],
    rf"(?:in|since|during|en|depuis|desde) {_YEAR}(?![-/.,]\d)",
    rf"(?:(?<=the\s)|(?<=\ba\s)){_YEAR}(?= [a-z])",
)
def _year(match: re.Match[str], setting: DateContext) -> Period:
    start, end = whole_year(int(match["year"]))
    return start, min(end, max(setting.own_day or end, start))
