import ifaddr

from aftermath.server.lan import lan_addresses


def test_the_wifi_address_comes_before_virtual_ones(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "wl": "192.168.1.9"}
    adapters = [
        ifaddr.Adapter(
            name, name, [ifaddr.IP(address, 24, name), ifaddr.IP(("::1", 0, 0), 64, name)]
        )
        for name, address in found.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)

    assert lan_addresses() == ["192.168.1.9", "172.17.0.1"]
