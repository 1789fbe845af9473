"""A quick, seeded share of the generated queries. `make fuzz` runs as many as you like."""

import pytest

from generator.added_types import UnlikeSources, add_accounts, generate_account_case
from generator.campaign import Campaign
from generator.cases import Case, generate_case
from generator.choices import Choices, shrink
from generator.files import FileSources, add_awkward_files, generate_file_case
from generator.offload import generate_offloaded_case
from generator.sessions.replay import SessionCampaign
from generator.sessions.scripts import Kind, Step
from generator.sessions.world import Databases, Variant
from generator.smith import run_smith
from generator.stored import furnish, generate_stored_case
from generator.world import Sources
from harness import Postgres
from harness.versions import installed_versions


@pytest.fixture
def campaign(hub_server, source_server, watch, cleanup):
    watch(hub_server)
    watch(source_server)
    campaign = Campaign(hub_server, Sources(source_server), shrink_seconds=3)
    cleanup.callback(campaign.close)
    return campaign


def test_answers_are_those_of_local_tables(campaign):
    campaign.run(range(1, 21), 60, lambda: len(campaign.failures) < 3)
    assert not campaign.failures, "\n".join(map(str, campaign.failures))
    assert campaign.counts["with rows"] > 600


@pytest.mark.parametrize("in_engine, worlds", [(False, 6), (True, 2)])
def test_stored_results_change_no_answer(campaign, in_engine, worlds):
    campaign.generate, campaign.furnish = generate_stored_case, lambda world: furnish(world, in_engine)
    campaign.run(range(1, worlds + 1), 80, lambda: len(campaign.failures) < 3)
    assert not campaign.failures, "\n".join(map(str, campaign.failures))
    assert campaign.counts["with stored results"] > campaign.counts["compared"] / 4


def test_files_give_the_same_answers(campaign):
    campaign.sources.close()
    campaign.sources = FileSources()
    campaign.generate, campaign.furnish = generate_file_case, add_awkward_files
    campaign.run(range(1, 4), 100, lambda: len(campaign.failures) < 3)
    assert not campaign.failures, "\n".join(map(str, campaign.failures))
    assert campaign.counts["with rows"] > 120


def test_extension_types_change_no_answer(campaign, source_server):
    campaign.sources.close()
    campaign.sources = UnlikeSources(source_server)
    campaign.generate, campaign.furnish = generate_account_case, add_accounts
    campaign.run(range(1, 5), 80, lambda: len(campaign.failures) < 3)
    assert not campaign.failures, "\n".join(map(str, campaign.failures))
    assert campaign.counts["with rows"] > 150


def test_offload_changes_no_answer(campaign):
    campaign.generate = generate_offloaded_case
    campaign.run(range(1, 5), 60, lambda: len(campaign.failures) < 3)
    assert not campaign.failures, "\n".join(map(str, campaign.failures))
    assert campaign.counts["with rows"] > 100


def test_sqlsmith_finds_no_internal_error(campaign):
    run_smith(campaign, 1, 150)
    assert not campaign.failures, "\n".join(map(str, campaign.failures))
    assert campaign.counts["SQLsmith"] > 20


def test_a_lost_row_is_noticed(campaign):
    def add_to_twins(world):
        for schema in ("local", "mirror"):
            world.hub.execute(f"INSERT INTO {schema}.sales (id, day, item_id) VALUES (0, '2026-01-01', 1)")

    campaign.furnish = add_to_twins
    campaign.run([1], 60, lambda: not campaign.failures)
    assert [failure.difference.summary for failure in campaign.failures] == ["wrong rows"]


def test_a_union_with_a_pruned_arm_has_its_declared_type(campaign):
    campaign.enter(1)
    case = Case("SELECT category FROM item UNION ALL SELECT name::varchar(20) FROM customer WHERE false")
    assert campaign.judge.declared_columns(case)[0][2] == -1
    assert campaign.judge.reference(case) and not campaign.examine(case)


def test_shrinking_keeps_the_fault_and_little_else():
    def fails(case):
        return "FULL JOIN" in case.sql

    for seed in range(1000):
        choices = Choices(str(seed))
        case = generate_case(choices)
        if fails(case) and len(case.sql) > 1000:
            break
    smaller = shrink(choices.made, generate_case, fails, seconds=60)
    assert fails(smaller) and len(smaller.sql) < 300


@pytest.fixture
def sessions(hub_server, source_server, watch, cleanup):
    others = [bindir for major, bindir in installed_versions().items() if 15 <= major != source_server.major]
    sources = [source_server, *(cleanup.enter_context(Postgres("other", bindir=bindir)) for bindir in others[:1])]
    watch(hub_server)
    watch(source_server)
    return SessionCampaign(Databases(hub_server, sources), shrink_seconds=5)


def test_sessions_go_as_on_local_tables(sessions):
    for seed in range(1, 9):
        failure = sessions.run(seed, 6)
        assert not failure, str(failure)
    assert sessions.counts["steps"] > 800


@pytest.mark.parametrize("kind", ["files", "live"])
def test_sessions_go_alike_in_the_engine(kind, hub_server, new_postgres, watch):
    watch(hub_server)
    variant = Variant(is_live=True) if kind == "live" else Variant(stock_at=FileSources())
    sessions = SessionCampaign(Databases(hub_server, [new_postgres(wal_level="logical")], variant), shrink_seconds=5)
    failure = sessions.run(1, 6)
    assert not failure, str(failure)
    assert sessions.counts["steps"] > 80


def test_a_session_that_differs_is_noticed_and_shrunk(sessions):
    count = Step(Kind.READ, "SELECT count(*) FROM shop.journal")
    only_on_braid = Step(Kind.BRAID, "INSERT INTO shop.journal VALUES (1)")
    steps = [Step(Kind.CONNECT), count, only_on_braid, Step(Kind.EXACT, "SELECT 1"), count]
    failure = sessions.shrink(1, sessions.first_failure(1, steps))
    assert failure.difference.summary == "wrong rows"
    assert failure.steps == [Step(Kind.CONNECT), only_on_braid, count]
