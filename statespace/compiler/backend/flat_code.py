"""The flat rules of a class as object code, and how they are joined to the general ones."""

from collections.abc import Mapping

from attrs import frozen

from statespace.compiler.backend.machine_code import MachineCode


@frozen
class FlatCode:
    code: bytes
    rules: tuple[str, ...]
    calls: tuple[str, ...]  # the entries of the general form that the rules may call
    obstacles: dict[str, str]  # for each rule that has no flat form, the place and the reason
    too_costly: frozenset[str]  # those that might have one, if the general form were not better
    listing: str  # the IR, and why the other rules have none

    def link(self, general: Mapping[str, int]) -> tuple[dict[str, int], MachineCode | None]:
        """The address of each rule, flat if it can be; and the code, which must be kept alive."""
        if not self.rules:
            return dict(general), None
        code = MachineCode(self.code)
        for slot, name in enumerate((*self.calls, *self.rules)):
            code.function("link", 2)(slot, general.get(name, 0))
        return {**general, **{name: code.address(name) for name in self.rules}}, code
