"""Checked by mypy, and never run. Under --strict, an `ignore` that hides no error is an error."""

from collections.abc import AsyncIterator, Iterator

from typing_extensions import assert_type

from gatehouse import AsyncClient, Client, Permit, as_url

gatehouse = Client()


@gatehouse.tool
def refund(order: str, amount: int = 0) -> int:
    return amount


@gatehouse.tool(action=as_url("url"), on_refusal="return")
async def fetch(url: str) -> bytes:
    return b""


class Shop:
    @gatehouse.tool(on_refusal="return")
    def orders(self, most: int) -> Iterator[int]:
        yield most

    @gatehouse.tool(server="shop", details={"agent": "clerk"})
    async def stock(self) -> AsyncIterator[int]:
        yield 1


async def main() -> None:
    assert_type(refund("a", amount=1), int)
    assert_type(await fetch("a"), bytes | str)
    assert_type(Shop().orders(1), Iterator[int | str])
    assert_type(Shop().stock(), AsyncIterator[int])
    async with AsyncClient() as client, client.perform({"action": {"kind": "command", "command": "ls"}}) as permit:
        assert_type(permit, Permit)

    refund(1)  # type: ignore[arg-type]
    await fetch(address="a")  # type: ignore[call-arg]
    gatehouse.tool(sever="shop")  # type: ignore[call-overload]
    gatehouse.decide({"action": {"kind": "command", "command": "ls"}, "sesion": "a"})  # type: ignore[typeddict-unknown-key]
