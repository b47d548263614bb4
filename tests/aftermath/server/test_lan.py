import ifaddr
import pytest

from aftermath.server import lan

LINUX_ROUTE = "{}\t{}\t0101A8C0\t0003\t0\t0\t{}\t{}\t0\t0\t0    \n"
WINDOWS = """
Network Destination        Netmask          Gateway       Interface  Metric
          0.0.0.0          0.0.0.0         10.0.3.2        10.0.3.1    281
          0.0.0.0          0.0.0.0      192.168.1.1     192.168.1.9     35
        127.0.0.0        255.0.0.0         On-link        127.0.0.1      1
Persistent Routes:
          0.0.0.0          0.0.0.0         10.0.3.2       1
"""
MAC = "   route to: default\n    gateway: 192.168.1.1\n  interface: wl\n      flags: <UP>\n"


def linux_default(adapter, metric):
    return LINUX_ROUTE.format(adapter, "00000000", metric, "00000000")


@pytest.fixture
def addresses(monkeypatch):
    def on_a_machine_with(routes, **found):
        adapters = [
            ifaddr.Adapter(
                name, name, [ifaddr.IP(address, 24, name), ifaddr.IP(("::1", 0, 0), 64, name)]
            )
            for name, address in found.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
        monkeypatch.setattr(lan, "routing_table", lambda: routes)
        return lan.lan_addresses()

    return on_a_machine_with


def test_with_no_route_the_wifi_address_comes_before_virtual_ones(addresses):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "wl": "192.168.1.9"}

    assert addresses("", **found) == ["192.168.1.9", "172.17.0.1"]


@pytest.mark.parametrize(
    "routes",
    [
        LINUX_ROUTE.format("lab", "0003000A", 0, "00FFFFFF")
        + linux_default("lab", 1000)
        + linux_default("wl", 600),
        WINDOWS,
        MAC,
    ],
    ids=["linux", "windows", "mac"],
)
def test_the_default_routes_address_comes_first(addresses, routes):
    assert addresses(routes, lab="10.0.3.1", wl="192.168.1.9") == ["192.168.1.9", "10.0.3.1"]


def test_a_vpn_comes_last_even_with_the_default_route(addresses):
    found = addresses(linux_default("wg0", 0), wg0="10.8.0.2", wl="192.168.1.9")

    assert found == ["192.168.1.9", "10.8.0.2"]
