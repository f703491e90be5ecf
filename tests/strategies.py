"""Hypothesis strategies for the product's values."""

from hypothesis import strategies as st

from chainapp.events import ROLES, DateRange, Event, Participant, Place, Span

texts = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"], include_characters="\r\n\t"), max_size=20)
spans = st.none() | st.builds(Span, st.integers(0, 99), st.integers(0, 99), texts)
ranges = st.lists(st.dates(), min_size=2, max_size=2).map(sorted)
dates = ranges.map(lambda ends: DateRange(*ends)) | st.builds(DateRange, st.none(), st.dates())
places = st.builds(Place, texts, within=st.lists(texts, max_size=2).map(tuple), lat=st.floats(-90, 90), span=spans)
participants = st.builds(Participant, st.sampled_from(ROLES), texts, span=spans)
tolls = st.none() | st.integers(0, 500)
events = st.builds(
    Event,
    st.sampled_from(["bombing", "natural disaster", "7"]),
    date=st.none() | dates,
    place=st.none() | places,
    participants=st.lists(participants, max_size=3).map(tuple),
    killed=tolls,
    wounded=tolls,
)
