from chainapp.chain.policy.replay import End, Replayed
from chainapp.dashboard.routes import RecentReplay, routes
from learning.replay.decision_trees import Rule, Split
from learning.replay.tree import Fork

CHAINS = ("gazetteer geocode stop", "gate stop", "gate trained geocode stop")


def replay(language, relevance):
    gated = Fork("language gate", {"relevance": relevance}, {"stop": 1, "trained": 2}, "trained")
    tree = Fork("language", {}, {"gazetteer": 0, "gate": gated}, "gazetteer")
    ends = [End(f"normalise language {chain}", 0, 0, 0, 0) for chain in CHAINS]
    return RecentReplay(None, Replayed(language, tree, ends, [()], 0, 0))


def test_each_chain_is_named_with_the_documents_that_take_it():
    split = Split("relevance", 0.2, Rule({"stop": 1, "trained": 0}, 9), Rule({"stop": 0, "trained": 1}, 9))
    rules = {"language": {"en": Rule({"gate": 1, "gazetteer": 0}, 9)}, "language gate": {"en": Rule({}, 9, split)}}
    replays = [replay("en", 0.9), replay("en", 0.5), replay("en", 0.1), replay("fr", 0.1)]
    assert list(map(str, routes(rules, replays))) == [
        "English, with a chance of an event of 0.2 or more: gate → trained (50% of recent reviews)",
        "English, with a chance of an event under 0.2: gate → stop (25% of recent reviews)",
        "French: gazetteer (25% of recent reviews)",
    ]
