from hypothesis import given
from hypothesis import strategies as st

from analyst_ui.charts import line_chart


def test_a_chart_has_round_ticks():
    chart = line_chart("", "", ["May", "June"], {"used": [3.7, 0.2]})
    assert chart.ticks == [(100, "0"), (75, "1"), (50, "2"), (25, "3"), (0, "4")]
    assert [(point.x, point.y) for point in chart.lines[0].points] == [(25, 7.5), (75, 95)]


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=5))
def test_every_point_lies_inside_the_chart(values):
    chart = line_chart("", "", [""] * len(values), {"used": values})
    assert all(0 <= point.y <= 100 for point in chart.lines[0].points)
    assert 2 <= len(chart.ticks) <= 6
