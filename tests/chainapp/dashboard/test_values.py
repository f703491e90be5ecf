from chainapp.dashboard.insight import StateValue
from chainapp.dashboard.values import by_language


def test_a_state_is_reached_only_if_each_choice_on_the_way_leads_there():
    rules = [
        ("language", "en | words < 50", "gazetteer"),
        ("language", "en | words ≥ 50", "trained"),
        ("language", "fr", "translate"),
        ("language gate", "en", "trained"),
        ("language trained!", "en", "gazetteer"),
        ("language trained∅", "fr", "stop"),
        ("language gate trained", "en", "stop"),
    ]
    languages = by_language([StateValue(after, kind, 1, {best: 1}, best) for after, kind, best in rules])
    assert [state.after for state in languages["en"].reached] == ["language", "language", "language trained!"]
    assert [state.after for state in languages["en"].passed_over] == ["language gate", "language gate trained"]
    assert [state.after for state in languages["fr"].passed_over] == ["language trained∅"]
