"""Check the answer to a puzzle against a search that uses none of its promises."""

from math import inf

from statespace.core.protocols import P
from statespace.core.results import Route
from statespace.core.values import exceeds
from statespace.engines.route_count import count_routes
from statespace.engines.support.routes import finish
from statespace.solvers.plan.routes import ROUTES
from statespace.solvers.plan.rows import Task
from statespace.solvers.promises.route_audit import RouteAudit
from statespace.solvers.puzzle.replay import replay


def confirm_route(route: Route[P], audit: RouteAudit[P], unaided: Task) -> None:
    """Raise `BrokenPromise` if some route is cheaper than `route` allows, or if it miscounts."""
    task = unaided.from_state(audit.model.start)
    model, claimed = task.model, inf if route.lower is None else route.lower
    search = ROUTES.last_resort(task).build(task)(task, 0)
    if path := finish(search, until=lambda lower: not exceeds(claimed, lower)):
        found = replay(model, path)
        if exceeds(claimed, cost := sum(found.prices)):
            audit.check_states(path)  # a route that was missed shows which promise hid it
            audit.check_route(path, found.prices)
            raise audit.unexplained(f"it hid a route of cost {cost} from the state {model.start}")
    if route.routes and (routes := count_routes(model, task.budget, claimed)) != route.routes:
        evidence = f"{routes} cheapest routes leave the state {model.start}, not {route.routes}"
        raise audit.unexplained(evidence)
