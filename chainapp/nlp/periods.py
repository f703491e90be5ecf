"""The days that calendar words stand for, counted from the writer's own day."""

import calendar
from datetime import date, timedelta

Period = tuple[date, date]

_MONTH_NAMES = (
    "january jan janvier janv enero ene",
    "february feb fevrier fevr fev febrero",
    "march mar mars marzo",
    "april apr avril avr abril abr",
    "may mai mayo",
    "june jun juin junio",
    "july jul juillet juil julio",
    "august aug aout agosto",
    "september sept sep septembre septiembre setiembre",
    "october oct octobre octubre",
    "november nov novembre noviembre",
    "december dec decembre diciembre dic",
)
_WEEKDAY_NAMES = (
    *("monday lundi lunes", "tuesday mardi martes", "wednesday mercredi miercoles", "thursday jeudi jueves"),
    *("friday vendredi viernes", "saturday samedi sabado", "sunday dimanche domingo"),
)
_UNIT_NAMES = {
    "hour": "hour hours heure heures hora horas",
    "day": "day days nights jour jours dia dias",
    "week": "week weeks semaine semaines semana semanas",
    "month": "month months mois mes meses",
    "year": "year years an ans annee annees ano anos",
}
_ORDINAL_NAMES = """
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
    sixteenth seventeenth eighteenth nineteenth twentieth twenty-first twenty-second twenty-third twenty-fourth
    twenty-fifth twenty-sixth twenty-seventh twenty-eighth twenty-ninth thirtieth thirty-first
"""
ORDINALS = {name: number for number, name in enumerate(_ORDINAL_NAMES.split(), 1)} | {"premier": 1, "primero": 1}
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
WEEKDAYS = {name: number for number, names in enumerate(_WEEKDAY_NAMES) for name in names.split()}
UNITS = {name: unit for unit, names in _UNIT_NAMES.items() for name in names.split()}
DAY = timedelta(days=1)


def whole_month(year: int, month: int) -> Period:
    return date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])


def whole_year(year: int) -> Period:
    return date(year, 1, 1), date(year, 12, 31)


def latest_weekday(weekday: int, today: date) -> date:
    """The latest date with this weekday. Today's own name means today."""
    return today - DAY * ((today.weekday() - weekday) % 7)


def latest_day(month: int, day: int, today: date) -> date:
    """The latest date with this month and day, up to tomorrow: the scene may be a time zone ahead."""
    limit = today + DAY
    year = limit.year - ((month, day) > (limit.month, limit.day))
    while (month, day) == (2, 29) and not calendar.isleap(year):
        year -= 1
    return date(year, month, day)


def units_ago(count: int, unit: str, today: date) -> Period:
    """The calendar day, week, month or year that lies `count` back. The current one stops at today."""
    if unit == "year":
        start, end = whole_year(today.year - count)
    elif unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 - count, 12)
        start, end = whole_month(year, month + 1)
    elif unit == "week":
        start = latest_weekday(0, today) - DAY * 7 * count
        end = start + DAY * 6
    else:
        start = end = today - DAY * (count if unit == "day" else count // 24)
    return start, min(end, today)


def full_year(digits: str, today: date | None) -> int:
    """Expand two digits to the latest such year that is not well ahead of today."""
    year, limit = int(digits), (today or date.today()).year + 1
    return year if len(digits) == 4 else limit - (limit - year) % 100
