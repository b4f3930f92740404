"""Asks the dashboard for its pages as a browser would, without one."""

import json

from playlens.dashboard.app import create_app

TOKEN = "the-token"


def _walk(part):
    if isinstance(part, list):
        for each in part:
            yield from _walk(each)
    elif part is not None:
        yield part
        if isinstance(part, dict):
            yield from _walk(part["props"].get("children"))


class Page:
    """The components that the server answered with."""

    def __init__(self, tree):
        self._parts = list(_walk(tree))
        self.text = " ".join(part for part in self._parts if isinstance(part, str))

    def all(self, kind):
        return [part["props"] for part in self._parts if isinstance(part, dict) and part["type"] == kind]

    def rows(self, table):
        return next(grid["rowData"] for grid in self.all("AgGrid") if grid["id"]["table"] == table)

    def traces(self, chart):
        return next(graph["figure"]["data"] for graph in self.all("Graph") if graph["id"]["chart"] == chart)

    def button(self, label):
        return json.loads(next(each["value"] for each in self.all("Button") if each["children"] == label))


class Visitor:
    def __init__(self, study, language="en"):
        self.client = create_app(study, TOKEN).test_client()
        self.client.set_cookie("playlens-language", language)
        self.get(f"/?token={TOKEN}")
        self._callbacks = self.get("/_dash-dependencies").json

    def get(self, address, **options):
        response = self.client.get(address, buffered=True, **options)
        assert response.status_code < 400, response.text
        return response

    def _call(self, values):
        """Runs the callback that the first of the values, which are keyed by (id, property), sets off."""
        changed = dict(zip(("id", "property"), next(iter(values)), strict=True))
        callback = next(each for each in self._callbacks if changed in each["inputs"])
        names = [] if callback.get("no_output") else callback["output"].strip(".").split("...")
        request = {
            "output": callback["output"],
            "outputs": [dict(zip(("id", "property"), name.split("."), strict=True)) for name in names],
            "changedPropIds": [".".join(changed.values())],
        }
        for kind in ("inputs", "state"):
            request[kind] = [each | {"value": values.get((each["id"], each["property"]))} for each in callback[kind]]
        response = self.client.post("/_dash-update-component", json=request)
        assert response.status_code < 400, response.text
        return response.json

    def page(self, address):
        path, _, query = address.partition("?")
        answer = self._call({("location", "pathname"): path, ("location", "search"): f"?{query}"})
        return Page(answer["response"]["page"]["children"])

    def decide(self, decision):
        """What the page is told to change."""
        return self._call({("decision", "data"): decision}).get("sideUpdate", {})
