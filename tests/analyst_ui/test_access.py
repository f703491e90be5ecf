"""Every route, present and future, has to be listed here with the role that it needs."""

import pytest
from django.test import Client

from analyst_ui.access import ADMIN, ANALYST, VIEWER
from analyst_ui.api.root import description
from chainapp.review.accounts import create_token
from tests.conftest import signed_in
from tests.routes import address, routes

PUBLIC = {"healthz", "login", "logout", "setup"}
# The least role that may GET or POST. A route that is not named needs an analyst.
ROLES = {
    VIEWER: """ask metrics queue document
        account add_token revoke_token api_docs openapi events search_documents suggest_filter save_filter
        suggest_field_filter forget_filter map map_marks timeline export actors actor complete_registered_actor
        incident incident_of doubtful_matches
        sources sources_live failed_documents document_state original""",
    ADMIN: """jobs retry_jobs retry_job delete_document sheets sheet failed_rows remove_sheet
        rules users user set_password add_type type change_type remove_type
        codebook download_codebook load_codebook codebook_field rename_choice arrange_fields
        policy policy_chains policy_values policy_versions older_versions freeze unfreeze restore policy_preferences""",
}
API_BODIES = {"/api/documents": {"text": "Words."}, "/api/feedback": {"action": "undo", "feedback": 0}}


def answers(client, url):
    return [response for response in (client.get(url), client.post(url)) if response.status_code != 405]


def least_role(url, clients):
    admitted = (role for role, client in clients.items() if any(r.status_code != 403 for r in answers(client, url)))
    return next(admitted, None)


@pytest.fixture
def clients(db):
    return {role: signed_in(role.label, role) for role in (VIEWER, ANALYST, ADMIN)}


def test_every_page_needs_a_login_and_its_role(clients):
    private = [(name, address(route)) for name, route in routes() if name not in PUBLIC]
    for name, url in private:
        for response in answers(Client(), url):
            assert response.status_code == 403 or response.get("Location", "").startswith("/login?"), name
            assert "default-src 'none'" in response["Content-Security-Policy"]
    listed = {name: role for role, names in ROLES.items() for name in names.split()}
    assert {name: least_role(url, clients) for name, url in private} == {
        name: listed.get(name, ANALYST) for name, _ in private
    }


def test_every_api_route_needs_a_token_and_only_analysts_write(clients):
    tokens = {role: create_token(client.user, "test") for role, client in clients.items()}
    for path, operations in description()["paths"].items():
        for method in operations:

            def status(token, client=clients[ADMIN], method=method, path=path):
                call, headers = getattr(client, method), {"Authorization": f"Bearer {token}"}
                body = API_BODIES[path] if method != "get" else None
                url = path.format(id=0) + ("?q=Who" if path == "/api/ask" else "")
                return call(url, body, content_type="application/json", headers=headers).status_code

            assert status("") == status("wrong") == 401, path  # though the client is signed in as an admin
            assert (status(tokens[VIEWER]) == 403) == (method != "get"), path
            assert status(tokens[ANALYST]) in (200, 201, 404), path
