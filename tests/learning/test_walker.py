import numpy as np

from benchmarks import link_embedding
from learning import walker
from learning.graph import Graph

PEOPLE, TOWNS, COUNTRIES = 40, 8, 4
LIVES_IN, LIES_IN, CITIZEN_OF, KNOWS = range(4)
CONFIG = walker.WalkerConfig(size=16, updates=80, queries=32)


def country_of(person):
    return PEOPLE + TOWNS + person % COUNTRIES


def world():
    """The first eight people's citizenship is missing, and follows from where they live."""
    triples = [(person, LIVES_IN, PEOPLE + person % TOWNS) for person in range(PEOPLE)]
    triples += [(PEOPLE + town, LIES_IN, country_of(town)) for town in range(TOWNS)]
    triples += [(person, KNOWS, (person * step + 1) % 37) for person in range(PEOPLE) for step in (7, 11)]
    triples += [(person, CITIZEN_OF, country_of(person)) for person in range(8, PEOPLE)]
    return Graph(np.array(triples), PEOPLE + TOWNS + COUNTRIES, 4)


def test_the_walker_learns_a_rule_of_two_hops_with_the_asked_edge_hidden():
    graph, rng = world(), np.random.default_rng(0)
    weights = walker.untrained(graph.relations, graph.entities, CONFIG, rng)
    walker.train(weights, graph, graph.triples[graph.triples[:, 1] == CITIZEN_OF], CONFIG, rng)
    for person in range(8):
        walks = walker.walk(weights, graph, person, CITIZEN_OF, CONFIG)
        assert walks.probabilities.argmax() == country_of(person)
        assert np.isclose(walks.probabilities.sum(), 1, atol=1e-4)
        assert walks.paths[country_of(person)] == ((LIVES_IN, PEOPLE + person % TOWNS), (LIES_IN, country_of(person)))


def test_every_path_runs_along_edges_and_reranking_keeps_to_entities_with_one():
    graph, rng = world(), np.random.default_rng(0)
    walks = walker.walk(walker.untrained(4, graph.entities, CONFIG, rng), graph, 0, CITIZEN_OF, CONFIG)
    edges = {tuple(triple) for triple in graph.triples.tolist()}
    for end, path in walks.paths.items():
        at = 0
        for relation, to in path:
            assert (at, relation, to) in edges or (to, relation - graph.relations, at) in edges
            at = to
        assert at == end
    config = link_embedding.ComplExConfig(rank=8, updates=150, batch=64, learning_rate=0.1)
    embedding = link_embedding.train(graph, config, rng)
    citizens = np.arange(8, PEOPLE)
    best = link_embedding.tail_scores(embedding, citizens, np.full_like(citizens, CITIZEN_OF)).argmax(axis=1)
    assert (best == country_of(citizens)).all()
    scores = link_embedding.rerank(embedding, 0, CITIZEN_OF, walks, config)
    assert set(np.flatnonzero(np.isfinite(scores))) == set(walks.paths)
